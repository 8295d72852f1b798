#!/usr/bin/python3
"""Writes scene.json as a Figma REST file, design.json, and its signals as drive.csv."""

import itertools
import json
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Json = dict[str, Any]
Box = tuple[float, float, float, float]

HERE = Path(__file__).resolve().parent
ROBOTO_ASCENT = 1900 / 2048
ROBOTO_HEIGHT = 2400 / 2048
TEXT_WIDTH = 400
DIAL_SWEEP = 270
IDS = itertools.count(1)


def color(text: str) -> Json:
    channels = bytes.fromhex((text + "ff")[1:9])
    return {name: round(level / 255, 5) for name, level in zip("rgba", channels)}


def paint(source: str | Json, box: Box) -> Json:
    if isinstance(source, str):
        return {"type": "SOLID", "color": color(source)}
    if "linear" in source:
        x0, y0, x1, y1 = source["linear"]
    else:
        x0, y0, radius = source["radial"]
        x1, y1 = x0 + radius, y0
    left, top, width, height = box
    handles = [(x0, y0), (x1, y1), (x0 - (y1 - y0), y0 + (x1 - x0))]
    return {
        "type": "GRADIENT_LINEAR" if "linear" in source else "GRADIENT_RADIAL",
        "gradientHandlePositions": [
            {"x": (x - left) / width, "y": (y - top) / height} for x, y in handles
        ],
        "gradientStops": [{"position": at, "color": color(c)} for at, c in source["stops"]],
    }


def node(kind: str, name: str, box: Box, **fields: Any) -> Json:
    left, top, width, height = (round(number, 3) for number in box)
    return {
        "id": f"1:{next(IDS)}",
        "type": kind,
        "name": name,
        "relativeTransform": [[1, 0, left], [0, 1, top]],
        "size": {"x": width, "y": height},
        **fields,
    }


def frame(name: str, box: Box, children: list[Json], **fields: Any) -> Json:
    """The children come in the scene's coordinates."""
    for child in children:
        for row, origin in zip(child["relativeTransform"], box):
            row[2] = round(row[2] - origin, 3)
    return node("FRAME", name, box, children=children, **fields)


def meter(kind: str, **fields: Any) -> Json:
    data = {kind: {"enabled": True, "discrete": False, "discreteValue": 1, **fields}}
    return {"designcompose": {"vsw-meter-data": json.dumps(data)}}


def painted(item: Json, box: Box) -> Json:
    if "stroke" not in item:
        return {"fills": [paint(item["paint"], box)]}
    return {
        "strokes": [paint(item["paint"], box)],
        "strokeWeight": item["stroke"],
        "strokeAlign": "CENTER",
        "strokeJoin": "ROUND",
        "strokeCap": "ROUND" if item["cap"] == "round" else "NONE",
    }


def path_box(path: str) -> Box:
    numbers = [float(word) for word in path.split() if not word.isalpha()]
    xs, ys = numbers[0::2], numbers[1::2]
    return min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys)


def geometry(path: str, box: Box) -> list[Json]:
    origin = itertools.cycle(box[:2])
    words = [w if w.isalpha() else f"{round(float(w) - next(origin), 3):g}" for w in path.split()]
    return [{"path": " ".join(words), "windingRule": "NONZERO"}]


def vector(name: str, item: Json) -> Json:
    box = path_box(item["d"])
    return node("VECTOR", name, box, fillGeometry=geometry(item["d"], box), **painted(item, box))


def text(name: str, item: Json) -> Json:
    (x, y), size = item["at"], item["size"]
    left, top = x - item["align"] * TEXT_WIDTH, y - ROBOTO_ASCENT * size
    box = (left, top, TEXT_WIDTH, ROBOTO_HEIGHT * size)
    style = {
        "fontFamily": "Roboto",
        "fontWeight": {"regular": 400, "medium": 500}[item["font"]],
        "fontSize": size,
        "lineHeightUnit": "PIXELS",
        "lineHeightPx": ROBOTO_HEIGHT * size,
        "textAlignHorizontal": {0: "LEFT", 0.5: "CENTER", 1: "RIGHT"}[item["align"]],
        "opentypeFlags": {"KERN": 0, "LIGA": 0},
    }
    return node("TEXT", name, box, characters=item["text"], style=style, **painted(item, box))


def square_about(centre: list[float], radius: float) -> Box:
    return centre[0] - radius, centre[1] - radius, 2 * radius, 2 * radius


def arc(name: str, item: Json) -> Json:
    box, start = square_about(item["at"], item["radius"]), item["start"]
    angles = {"startingAngle": math.radians(start), "endingAngle": math.radians(start + DIAL_SWEEP)}
    data = meter("arcData", start=-start, end=-start - DIAL_SWEEP, cornerRadius=0)
    shape: Json = {**angles, "innerRadius": 1}
    return node("ELLIPSE", name, box, arcData=shape, sharedPluginData=data, **painted(item, box))


def needle(name: str, item: Json) -> Json:
    left, _, width, _ = path_box(item["d"])
    box, start = square_about(item["at"], left + width - item["at"][0]), item["value"][2]
    data = meter("rotationData", start=-start, end=-start - DIAL_SWEEP)
    return frame(name, box, [vector("blade", item)], sharedPluginData=data)


def bar(name: str, item: Json) -> Json:
    """The meter clips a gradient, which thus stays where it is."""
    box = item["box"]
    fill = node("RECTANGLE", "fill", box, **painted(item, box))
    data = meter("progressBarData", endX=box[2])
    window = frame(
        name, box, [fill], clipsContent=True, cornerRadius=box[3] / 2, sharedPluginData=data
    )
    return frame("bar", box, [window])


def nodes(items: Iterator[Json]) -> Iterator[Json]:
    """Converts items up to the next `end`."""
    for item in items:
        op, motion = item["op"], item.get("motion")
        # A name that starts with "telltale" would mark a placeholder.
        name = item["part"].replace("telltales", "icons")
        if motion:
            name = f"#{item['value'][0]}-{'gear' if item.get('text') == 'D{}' else motion}"
        if op == "end":
            return
        if op == "clip":
            box = path_box(item["d"])
            radius = box[0] + box[2] - float(item["d"].split()[1])
            yield frame(name, box, list(nodes(items)), clipsContent=True, cornerRadius=radius)
        elif op == "group":
            yield frame(name, item["box"], list(nodes(items)), opacity=item["opacity"])
        elif motion == "rotate":
            yield needle(name, item)
        else:
            yield {"path": vector, "text": text, "arc": arc, "bar": bar}[op](name, item)


def signal_rows(scene: Json) -> Iterator[str]:
    yield "time,signal,value"
    for f in range(scene["frames"]):
        time = f"{math.floor(f / 60 * 1e4) / 1e4:g}"
        for name, s in scene["signals"].items():
            wave = s["amp"] * math.sin(2 * math.pi * f / s["period"] + s["phase"])
            yield f"{time},{name},{s['base'] + s['rate'] * f + wave:.8g}"
        yield f"{time},zoom,{1 + scene['zoom_per_frame'] * (f + 1):.8g}"


def main() -> None:
    scene = json.loads((HERE / "scene.json").read_text("utf-8"))
    box = (0, 0, scene["width"], scene["height"])
    root = frame("cluster", box, [frame("scene", box, list(nodes(iter(scene["items"]))))])
    page = {"id": "0:1", "type": "CANVAS", "name": "Benchmark", "children": [root]}
    file = {"name": "Benchmark", "document": {"id": "0:0", "type": "DOCUMENT", "children": [page]}}
    (HERE / "design.json").write_text(json.dumps(file, separators=(",", ":")) + "\n", "utf-8")
    (HERE / "drive.csv").write_text("\n".join(signal_rows(scene)) + "\n", "utf-8")


if __name__ == "__main__":
    main()
