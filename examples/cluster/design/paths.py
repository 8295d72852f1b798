"""SVG path text. Angles are degrees, clockwise from 3 o'clock."""

import math

Point = tuple[float, float]


def polar(centre: Point, radius: float, degrees: float) -> Point:
    angle = math.radians(degrees)
    return centre[0] + radius * math.cos(angle), centre[1] + radius * math.sin(angle)


def coordinates(*points: Point) -> str:
    return " ".join(f"{round(x, 2):g} {round(y, 2):g}" for x, y in points)


def line(first: Point, *rest: Point) -> str:
    return "M" + coordinates(first) + "".join("L" + coordinates(point) for point in rest)


def arc(centre: Point, radius: float, start: float, end: float) -> str:
    pieces = math.ceil(abs(end - start) / 90)
    step = (end - start) / pieces
    handle = radius * 4 / 3 * math.tan(math.radians(step) / 4)
    path = "M" + coordinates(polar(centre, radius, start))
    for piece in range(pieces):
        angle = start + piece * step
        first, last = polar(centre, radius, angle), polar(centre, radius, angle + step)
        path += "C" + coordinates(polar(first, handle, angle + 90),
                                  polar(last, handle, angle + step - 90), last)
    return path


def circle(centre: Point, radius: float) -> str:
    return arc(centre, radius, 0, 360) + "Z"


def spoke(centre: Point, inner: float, outer: float, degrees: float) -> str:
    return line(polar(centre, inner, degrees), polar(centre, outer, degrees))
