#!/usr/bin/python3
"""Writes cluster.json and cluster.variables.json, as Figma's REST API would, into FOLDER.

It also draws the pictures in FOLDER/images.

Usage: make_design.py [FOLDER]. The default is the example's own folder.
"""

import json
import sys
from pathlib import Path

from components import (CARD, ONE_LINE, ROW_HEIGHT, ROW_WIDTH, alerts, drive_modes, gears,
                        menu_rows, road_symbols)
from dials import DIGITS, rpm_dial, speed_dial
from figma import (Box, downward, frame, instance, layer, lines, outline, outward, rightward,
                   shape, solid, stack, text)
from icons import icon
from pictures import write_pictures
from theme import Json, rgba, variables_response

SCREEN = Box(0, 0, 1920, 720)
INDICATORS = {"low-beam": "green", "high-beam": "blue", "fog": "green", "cruise": "green"}
WARNINGS = {"low-fuel": "amber", "engine": "amber", "tyre-pressure": "amber", "abs": "amber",
            "brake": "red", "park-brake": "red", "seat-belt": "red", "airbag": "red",
            "door": "red", "battery": "red", "oil": "red", "coolant": "red"}


def shelf(name: str, box: Box, edge: str) -> list[Json]:
    """A dark band at the rim of the screen, on which telltales stand out."""
    light = rightward({0: "edge-clear", 0.5: "edge", 1: "edge-clear"})
    return [shape(name, box, edge + "Z", solid("shelf")),
            lines(f"{name} edge", box, edge, light, 2)]


def backdrop() -> list[Json]:
    return [
        layer("ELLIPSE", "haze", Box(260, 130, 1400, 760), outward({0: "haze", 1: "haze-clear"})),
        *shelf("top shelf", Box(480, 0, 960, 92),
               "M0 0C70 0 90 92 170 92L790 92C870 92 890 0 960 0"),
        *shelf("bottom shelf", Box(420, 636, 1080, 84),
               "M0 84C70 84 90 0 170 0L910 0C990 0 1010 84 1080 84"),
    ]


def telltale(symbol: str, box: Box, color: str) -> Json:
    return icon(f"telltale/{symbol}", symbol, box, color)


def telltale_row(name: str, colors: dict[str, str], top: float, gap: float) -> Json:
    size = 44
    width = len(colors) * (size + gap) - gap
    lamps = [telltale(symbol, Box(place * (size + gap), 0, size, size), color)
             for place, (symbol, color) in enumerate(colors.items())]
    return frame(name, Box(960 - width / 2, top, width, size), lamps, **stack("HORIZONTAL", gap))


def top_row() -> list[Json]:
    return [
        telltale("turn-left", Box(624, 20, 52, 52), "green"),
        text("#clock", Box(700, 26, 120, 40), "10:42", 28, "ink", **DIGITS),
        telltale_row("indicators", INDICATORS, 24, 20),
        text("#outside-temperature", Box(1100, 26, 120, 40), "18 °C", 28, "ink"),
        telltale("turn-right", Box(1244, 20, 52, 52), "green"),
    ]


def caption(name: str, box: Box, words: str) -> Json:
    return text(f"label/{name}", box, words, 16, "ink-faint", 600, "LEFT", letterSpacing=1.5,
                textCase="UPPER", **ONE_LINE)


def figure(name: str, left: float, width: float, sample: str) -> Json:
    digits = sum(8 if letter == "." else 18 for letter in sample)
    return frame(name, Box(left, 318, width, 66), [
        caption(name, Box(0, 0, width, 24), name.title()),
        # The unit follows the number, however many digits that has.
        frame("reading", Box(0, 26, width, 36), [
            text(f"#{name}", Box(0, 0, digits, 34), sample, 28,
                 "ink", 500, "LEFT", textAutoResize="WIDTH_AND_HEIGHT", **DIGITS),
            text(f"#{name}-unit", Box(digits + 6, 10, 28, 22),
                 "km", 18, "ink-faint", 500, "LEFT", textAutoResize="WIDTH_AND_HEIGHT"),
        ], **stack("HORIZONTAL", 6))])


def card(plain_row: Json, selected_row: Json) -> Json:
    samples = [("Consumption", "5.8 l/100 km"), ("Average speed", "74 km/h"),
               ("Lane assist", "On"), ("Display", "Auto")]
    rows = [instance("row", plain_row if place else selected_row, (0, place * ROW_HEIGHT),
                     {"#row-title": title, "#row-value": value})
            for place, (title, value) in enumerate(samples)]
    return frame("card", CARD, [
        caption("menu", Box(36, 22, 320, 24), "Vehicle"),
        frame("#road-status", Box(376, 19, 28, 28), []),
        layer("ELLIPSE", "#daylight", Box(418, 17, 32, 32), solid("amber")),
        frame("#menu-list", Box(16, 56, ROW_WIDTH, 4 * ROW_HEIGHT), rows, clipsContent=True,
              **stack("VERTICAL")),
        layer("RECTANGLE", "rule", Box(32, 300, 416, 1), solid("line")),
        figure("range", 36, 124, "412"),
        figure("trip", 168, 136, "86.4"),
        figure("odometer", 310, 160, "24816"),
    ], fill=downward({0: "card-top", 1: "card-bottom"}), cornerRadius=28,
        **outline(solid("line"), 1))


def document() -> Json:
    gear, mode, row = gears((0, 800)), drive_modes((280, 800)), menu_rows((780, 800))
    cluster = frame("#cluster", SCREEN, [
        *backdrop(),
        speed_dial((352, 360)),
        rpm_dial((1568, 360), instance("#gear", gear["children"][3], (190, 176))),
        card(*row["children"]),
        frame("#camera", CARD, [], visible=False, cornerRadius=28, clipsContent=True),
        frame("#alert-slot", CARD, [], **stack("VERTICAL")),
        instance("#drive-mode", mode["children"][1], (740, 560)),
        *top_row(),
        telltale_row("warnings", WARNINGS, 657, 16),
    ], fill=downward({0: "sky", 1: "ground"}), clipsContent=True)
    page = {"id": "0:1", "name": "Cluster", "type": "CANVAS", "backgroundColor": rgba("1e1e1e"),
            "children": [cluster, gear, mode, row, *alerts((280, 1100)),
                         *road_symbols((1300, 800))]}
    sets = (gear, mode, row)
    return {"name": "steadylight example cluster",
            "document": {"id": "0:0", "name": "Document", "type": "DOCUMENT", "children": [page]},
            "componentSets": {group["id"]: {"name": group["name"]} for group in sets},
            "components": {variant["id"]: {"name": variant["name"], "componentSetId": group["id"]}
                           for group in sets for variant in group["children"]}}


def main() -> None:
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent.parent
    for name, content in (("cluster", document()), ("cluster.variables", variables_response())):
        compact = json.dumps(content, separators=(",", ":"), ensure_ascii=False)
        (folder / f"{name}.json").write_text(compact + "\n", encoding="utf-8")
    write_pictures(folder / "images")


if __name__ == "__main__":
    main()
