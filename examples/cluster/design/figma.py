"""Layers and paints in the form of Figma's REST API."""

import itertools
import json
import math
from typing import Any, NamedTuple

from paths import Point
from theme import Json, bound

_numbers = itertools.count(1)


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @staticmethod
    def about(centre: Point, width: float, height: float) -> "Box":
        return Box(centre[0] - width / 2, centre[1] - height / 2, width, height)


def solid(color: str) -> Json:
    return {"type": "SOLID", **bound(color)}


def _gradient(kind: str, handles: list[Point], stops: dict[float, str]) -> Json:
    return {"type": kind, "gradientHandlePositions": [{"x": x, "y": y} for x, y in handles],
            "gradientStops": [{"position": at, **bound(color)} for at, color in stops.items()]}


def downward(stops: dict[float, str]) -> Json:
    return _gradient("GRADIENT_LINEAR", [(0.5, 0), (0.5, 1), (0, 0)], stops)


def rightward(stops: dict[float, str]) -> Json:
    return _gradient("GRADIENT_LINEAR", [(0, 0.5), (1, 0.5), (0, 1)], stops)


def outward(stops: dict[float, str]) -> Json:
    return _gradient("GRADIENT_RADIAL", [(0.5, 0.5), (1, 0.5), (0.5, 1)], stops)


def matrix(box: Box, degrees: float = 0) -> list[list[float]]:
    """Places the box, turned clockwise about its centre."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    x, y = box.width / 2, box.height / 2
    rows = [[cos, -sin, box.x + x - cos * x + sin * y], [sin, cos, box.y + y - sin * x - cos * y]]
    return [[round(value, 5) + 0.0 for value in row] for row in rows]


def layer(kind: str, name: str, box: Box, fill: Json | None = None, **members: Any) -> Json:
    return {"id": f"1:{next(_numbers)}", "name": name, "type": kind,
            "relativeTransform": matrix(box), "size": {"x": box.width, "y": box.height},
            "fills": [fill] if fill else [], **members}


def frame(name: str, box: Box, children: list[Json], **members: Any) -> Json:
    return layer("FRAME", name, box, children=children, **members)


def outline(paint: Json, weight: float) -> Json:
    return {"strokes": [paint], "strokeWeight": weight, "strokeAlign": "INSIDE"}


def shape(name: str, box: Box, path: str, fill: Json | None, **members: Any) -> Json:
    return layer("VECTOR", name, box, fill,
                 fillGeometry=[{"path": path, "windingRule": "EVENODD"}], **members)


def lines(name: str, box: Box, path: str, paint: Json, weight: float, cap: str = "ROUND") -> Json:
    return shape(name, box, path, None, strokes=[paint], strokeWeight=weight,
                 strokeAlign="CENTER", strokeCap=cap, strokeJoin="ROUND")


def ring(name: str, box: Box, fill: Json, angles: tuple[float, float], hole: float,
         **members: Any) -> Json:
    start, end = (round(math.radians(angle), 5) for angle in angles)
    return layer("ELLIPSE", name, box, fill, **members,
                 arcData={"startingAngle": start, "endingAngle": end, "innerRadius": hole})


def text(name: str, box: Box, characters: str, size: float, color: str, weight: int = 500,
         align: str = "CENTER", **style: Any) -> Json:
    return layer("TEXT", name, box, solid(color), characters=characters, style={
        "fontFamily": "Inter", "fontWeight": weight, "fontSize": size,
        "textAlignHorizontal": align, "textAlignVertical": "CENTER",
        "lineHeightUnit": "INTRINSIC_%", **style})


def meter(kind: str, **data: float) -> Json:
    """DesignCompose's plug-in data. Its angles run anticlockwise."""
    common: Json = {"enabled": True, "discrete": False, "discreteValue": 1}
    settings = {kind: common | data}
    return {"sharedPluginData": {"designcompose": {"vsw-meter-data": json.dumps(settings)}}}


def stack(direction: str, gap: float = 0, **members: Any) -> Json:
    return {"layoutMode": direction, "itemSpacing": gap, "primaryAxisSizingMode": "FIXED",
            "counterAxisSizingMode": "FIXED", **members}


def component_set(name: str, at: Point, variants: list[Json], transition: Json) -> Json:
    """Lays the variants out in a column, and links each to the others."""
    width, height = variants[0]["size"]["x"], variants[0]["size"]["y"]
    for row, variant in enumerate(variants):
        variant["relativeTransform"] = matrix(Box(0, row * (height + 20), width, height))
        variant["interactions"] = [
            {"trigger": {"type": "ON_CLICK"},
             "actions": [{"type": "NODE", "navigation": "CHANGE_TO", "destinationId": other["id"],
                          "transition": transition}]}
            for other in variants if other is not variant]
    return layer("COMPONENT_SET", name, Box(*at, width, len(variants) * (height + 20)),
                 children=variants)


def instance(name: str, component: Json, at: Point, texts: dict[str, str] | None = None) -> Json:
    """A copy of the component, with other content in the named texts."""
    own = layer("INSTANCE", name, Box(*at, component["size"]["x"], component["size"]["y"]))

    def copy(source: Json) -> Json:
        result: Json = {**source, "id": f"I{own['id']};{source['id']}"}
        if "children" in source:
            result["children"] = [copy(child) for child in source["children"]]
        if texts and source["name"] in texts:
            result["characters"] = texts[source["name"]]
        return result

    return {**copy(component), **own, "fills": component["fills"], "componentId": component["id"]}
