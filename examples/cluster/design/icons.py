"""Telltale symbols in the manner of ISO 2575, on a grid of 48 by 48."""

from typing import NamedTuple

from figma import Box, frame, lines, shape, solid
from paths import arc, circle, line, polar, spoke
from theme import Json

GRID = 48
MIDDLE = (24, 24)


class Icon(NamedTuple):
    drawn: str = ""
    filled: str = ""
    fine: str = ""
    bold: str = ""


def _snowflake() -> str:
    path = ""
    for angle in range(30, 390, 60):
        fork = polar(MIDDLE, 12, angle)
        path += spoke(MIDDLE, 0, 21, angle)
        path += line(polar(fork, 7, angle - 50), fork, polar(fork, 7, angle + 50))
    return path


LAMP = "M26 11C38 11 45 17 45 24C45 31 38 37 26 37C23 30 23 18 26 11Z"
DRUM = circle(MIDDLE, 15.5) + arc(MIDDLE, 21.5, -42, 42) + arc(MIDDLE, 21.5, 138, 222)

ICONS = {
    "turn-left": Icon(filled="M2 24L22 6L22 16L45 16L45 32L22 32L22 42Z"),
    "turn-right": Icon(filled="M46 24L26 6L26 16L3 16L3 32L26 32L26 42Z"),
    "high-beam": Icon(LAMP + "".join(line((3, y), (18, y)) for y in range(12, 37, 6))),
    "low-beam": Icon(LAMP + "".join(line((3, y + 5), (18, y)) for y in range(12, 34, 7))),
    "fog": Icon(LAMP + "".join(line((3, y + 4), (18, y)) for y in (14, 22, 30)),
                fine="M12 9C7 15 9 20 11 24C13 29 14 34 9 40"),
    "cruise": Icon(arc((26, 27), 17, 135, 405) + "M26 27L19 18M3 4L8 9",
                   circle((26, 27), 3.5) + "M12 13L4 12L11 5Z",
                   "".join(spoke((26, 27), 12, 17, angle) for angle in (180, 270, 315, 360))),
    "low-fuel": Icon("M30 24L32 24Q35 24 35 27L35 34Q35 38 38.5 38Q42 38 42 34L42 16L35 9",
                     "M9 8Q9 5 12 5L27 5Q30 5 30 8L30 39L33 39L33 43L6 43L6 39L9 39Z"
                     "M13 9L26 9L26 20L13 20Z", "M38 12L38 19L42 21"),
    "engine": Icon("M9 19L14 19L17 15L31 15L31 19L35 19L37 23L40 23L40 20L44 20Q46.5 28 44 36"
                   "L40 36L40 33L37 33L33 39L20 39L15 34L9 34Z"
                   "M3 21L3 32M3 26.5L9 26.5M18 9.5L30 9.5M24 9.5L24 15"),
    "battery": Icon("M4 15L44 15L44 39L4 39ZM10 26L18 26M30 26L38 26M34 22L34 30",
                    "M10 9L18 9L18 14L10 14ZM30 9L38 9L38 14L30 14Z"),
    "oil": Icon("M10 22L24 22L28 26L43 18L30 36L10 36ZM10 23L2.5 19.5L2.5 26L10 29.5"
                "M17 22L17 16M13 16L21 16",
                "M44 24C45 27 47 29 47 31C47 35 41 35 41 31C41 29 43 27 44 24Z"),
    "coolant": Icon("M24 9L33 9M24 15L33 15M24 21L33 21M4 33Q7 36 10 33Q12 31 15 33"
                    "M33 33Q36 31 38 33Q41 36 44 33"
                    "M6 42Q9 39 12 42Q15 45 18 42Q21 39 24 42Q27 45 30 42Q33 39 36 42Q39 45 42 42",
                    circle((24, 31), 5) + "M22 5Q24 2 26 5L26 26L22 26Z"),
    "brake": Icon(DRUM + "M24 15.5L24 26", circle((24, 32), 2.1)),
    "park-brake": Icon(DRUM + "M20 32L20 16L25 16C31.5 16 31.5 25.5 25 25.5L20 25.5"),
    "abs": Icon(DRUM, fine="M12.5 28.5L15.7 19.5L18.9 28.5M13.7 26L17.7 26"
                "M22 19.5L22 28.5L24.5 28.5C28 28.5 28 23.7 24.5 23.7"
                "C27.4 23.7 27.4 19.5 24.3 19.5Z"
                "M22 23.7L24.5 23.7M35 20.5C33 18.4 30 19.6 30.1 21.6C30.3 24.4 35.2 23.2 35.2 26.3"
                "C35.2 28.8 31.5 29.3 29.8 27.3"),
    "seat-belt": Icon("M37 11L11 36L37 36",
                      circle((23, 7.5), 5.2) + "M13 20Q13 15 18 15L28 15L13 29.4Z"
                      "M34 18.7L34 32.5L19.6 32.5ZM13 39.5L35 39.5L36 46L28 46L27 43L21 43L20 46"
                      "L12 46Z"),
    "airbag": Icon("M43 19L36 39L22 39", circle((13, 17), 9) + circle((36, 7.5), 4.8),
                   bold="M34 17.5L29.5 31.5L17 31.5L10 42"),
    "tyre-pressure": Icon("M13 7C13 14 5.5 16 5.5 26C5.5 32 8 36 11 39L37 39C40 36 42.5 32 42.5 26"
                          "C42.5 16 35 14 35 7M24 14L24 26"
                          + "".join(line((x, 39), (x, 42.5)) for x in range(12, 37, 6)),
                          circle((24, 32), 2.1)),
    "door": Icon("M15 18L5 29M33 18L43 29",
                 "M15 10Q15 3 24 3Q33 3 33 10L33 40Q33 45 24 45Q15 45 15 40Z"
                 "M17.5 16Q24 12.5 30.5 16L29 22Q24 20.5 19 22Z"
                 "M19 34Q24 35.5 29 34L30 39Q24 41 18 39Z"),
    "ice": Icon(_snowflake()),
    "lane": Icon("M24 7L24 12M24 20L24 27M24 35L24 42", bold="M14 8L5 41M34 8L43 41"),
}


def icon(name: str, symbol: str, box: Box, color: str) -> Json:
    """The symbol, scaled to the box's width."""
    grid, paint, parts = Box(0, 0, GRID, GRID), solid(color), ICONS[symbol]
    layers = [lines("lines", grid, path, paint, weight)
              for path, weight in ((parts.drawn, 3), (parts.fine, 2), (parts.bold, 6.5)) if path]
    if parts.filled:
        layers.append(shape("solids", grid, parts.filled, paint))
    scale = round(box.width / GRID, 5)
    for part in layers:
        part["relativeTransform"] = [[scale, 0, 0], [0, scale, 0]]
    return frame(name, box, layers)
