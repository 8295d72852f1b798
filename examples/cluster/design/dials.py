"""The two dials, each with a small bar gauge in its opening."""

from typing import NamedTuple

from figma import (Box, downward, frame, layer, lines, matrix, meter, outline, outward, rightward,
                   ring, shape, solid, text)
from icons import icon
from paths import Point, line, polar, spoke
from theme import Json

RADIUS = 300
CENTRE = (RADIUS, RADIUS)
WHOLE = Box(0, 0, 2 * RADIUS, 2 * RADIUS)
START, SWEEP = 150, 240
SCALE_RADIUS = 284
HUB_RADIUS = 158
DIGITS: Json = {"opentypeFlags": {"TNUM": 1}}


class Scale(NamedTuple):
    labels: range
    ticks_per_label: int
    label_size: float
    sample: float
    """The value that the design shows, as a share of the scale."""
    red_from: float = 2


def disc(radius: float) -> Box:
    return Box.about(CENTRE, 2 * radius, 2 * radius)


def _marks(scale: Scale) -> list[Json]:
    count = (len(scale.labels) - 1) * scale.ticks_per_label
    ticks: dict[tuple[str, int], str] = {}
    numbers = []
    for step in range(count + 1):
        angle, is_red = START + SWEEP * step / count, step / count >= scale.red_from
        label, is_minor = divmod(step, scale.ticks_per_label)
        look = ("red" if is_red else "ink-faint" if is_minor else "ink", 2 if is_minor else 4)
        ticks[look] = ticks.get(look, "") + spoke(CENTRE, 260 if is_minor else 250, 271, angle)
        if not is_minor:
            number = str(scale.labels[label])
            numbers.append(text(number, Box.about(polar(CENTRE, 211, angle), 72, 44), number,
                                scale.label_size, "red" if is_red else "ink-soft"))
    return [lines("ticks", WHOLE, path, solid(color), weight, "NONE")
            for (color, weight), path in ticks.items()] + numbers


def _needle(name: str, share: float) -> Json:
    root, tip = RADIUS + HUB_RADIUS, RADIUS + SCALE_RADIUS + 5
    blade = line((root, RADIUS - 4.5), (tip, RADIUS - 2), (tip, RADIUS + 2), (root, RADIUS + 4.5))
    return shape(name, WHOLE, blade + "Z", rightward({0.76: "needle-clear", 0.92: "needle"}),
                 relativeTransform=matrix(WHOLE, START + SWEEP * share),
                 **meter("rotationData", start=-START, end=-START - SWEEP))


def dial(name: str, centre: Point, scale: Scale, content: list[Json]) -> Json:
    end, rim = START + SWEEP, 0.975
    # One gradient makes both the bright rim and the glow inside it, so nothing needs a blur.
    glow = outward({0.6: "accent-clear", 0.8: "accent-wash", rim - 0.004: "accent-glow",
                    rim: "accent"})
    layers = [
        layer("ELLIPSE", "face", WHOLE, outward({0.45: "face-centre", 1: "face-rim"}),
              **outline(downward({0: "bezel-lit", 0.9: "bezel-clear"}), 2)),
        ring("track", disc(SCALE_RADIUS), solid("line"), (START, end), rim),
        ring(f"#{name}-arc", disc(SCALE_RADIUS), glow, (START, START + SWEEP * scale.sample), 0.6,
             **meter("arcData", start=-START, end=-end, cornerRadius=0)),
    ]
    if scale.red_from < 1:
        layers.append(ring("red zone", disc(SCALE_RADIUS), solid("red"),
                           (START + SWEEP * scale.red_from, end), rim))
    layers += [
        *_marks(scale),
        _needle(f"#{name}-needle", scale.sample),
        layer("ELLIPSE", "hub", disc(HUB_RADIUS), downward({0: "hub-top", 1: "hub-bottom"}),
              **outline(downward({0: "edge", 0.85: "edge-clear"}), 2)),
    ]
    return frame(f"{name} dial", Box.about(centre, WHOLE.width, WHOLE.height), layers + content)


def gauge(name: str, symbol: str, ends: tuple[str, str], share: float, red_end: int) -> Json:
    """`red_end` is 0 if the low end is the dangerous one, and 1 if the high end is."""
    width, left = 200, 40
    level = layer("RECTANGLE", f"#{name}-bar", Box(0, 0, width * share, 8), solid("accent"),
                  cornerRadius=4, **meter("progressBarData", endX=width))
    quarters = "".join(line((x, 0), (x, 6)) for x in (50, 100, 150, (199, 1)[red_end]))
    return frame(f"{name} gauge", Box(RADIUS - 140, 492, 280, 76), [
        frame("track", Box(left, 14, width, 8), [level], fill=solid("line"), cornerRadius=4),
        lines("quarters", Box(left, 2, width, 6), quarters, solid("ink-faint"), 2, "NONE"),
        lines("limit", Box(left + (1, 199)[red_end], 2, 0, 6), "M0 0L0 6", solid("red"), 3, "NONE"),
        text("low", Box(0, 3, 36, 28), ends[0], 20, "ink-faint", 600),
        text("high", Box(left + width + 4, 3, 36, 28), ends[1], 20, "ink-faint", 600),
        icon("symbol", symbol, Box(124, 38, 32, 32), "ink-faint"),
    ])


def speed_dial(centre: Point) -> Json:
    return dial("speed", centre, Scale(range(0, 241, 20), 4, 26, 112 / 240), [
        text("#speed", Box(150, 200, 300, 170), "112", 136, "ink", 300, letterSpacing=-5, **DIGITS),
        text("#speed-unit", Box(220, 362, 160, 36), "km/h", 26, "ink-faint"),
        gauge("fuel", "low-fuel", ("E", "F"), 0.68, 0),
    ])


def rpm_dial(centre: Point, gear: Json) -> Json:
    return dial("rpm", centre, Scale(range(9), 5, 34, 3.1 / 8, 6.5 / 8), [
        gear,
        text("#rpm", Box(196, 378, 70, 36), "3.1", 28, "ink", 500, "RIGHT", **DIGITS),
        text("label/rpm", Box(275, 384, 130, 28), "×1000 rpm", 19, "ink-faint", 500, "LEFT"),
        gauge("coolant", "coolant", ("C", "H"), 0.5, 1),
    ])
