"""Layers in the form of Figma's REST API, and the files of an app that shows them."""

import itertools
import json
import math
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Json = dict[str, Any]
Box = tuple[float, float, float, float]

INTER = "/usr/share/fonts/opentype/inter"
GAP = 4
_numbers = itertools.count(1)


def color(seed: int, alpha: float = 1) -> Json:
    return {"r": seed * 37 % 97 / 96, "g": seed * 53 % 89 / 88, "b": seed * 71 % 83 / 82,
            "a": alpha}


def solid(seed: int, alpha: float = 1) -> Json:
    return {"type": "SOLID", "color": color(seed, alpha)}


def gradient(kind: str, seed: int, end_alpha: float = 1) -> Json:
    handles = ([(0.0, 0.0), (1, 1), (-1, 1)] if kind == "LINEAR" else
               [(0.5, 0.5), (1, 0.5), (0.5, 1)])
    return {"type": f"GRADIENT_{kind}",
            "gradientHandlePositions": [{"x": x, "y": y} for x, y in handles],
            "gradientStops": [{"position": 0, "color": color(seed)},
                              {"position": 1, "color": color(seed + 1, end_alpha)}]}


def image(name: str, mode: str = "FILL") -> Json:
    return {"type": "IMAGE", "imageRef": name, "scaleMode": mode}


def layer(kind: str, box: Box, fill: Json | None = None, degrees: float = 0,
          **members: Any) -> Json:
    """It is turned about its centre."""
    x, y, width, height = box
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    matrix = [[cos, -sin, x + (width - cos * width + sin * height) / 2],
              [sin, cos, y + (height - sin * width - cos * height) / 2]]
    return {"id": f"1:{next(_numbers)}", "name": kind.lower(), "type": kind,
            "relativeTransform": matrix, "size": {"x": width, "y": height},
            "fills": [fill] if fill else [], **members}


def frame(box: Box, children: list[Json], fill: Json | None = None, **members: Any) -> Json:
    return layer("FRAME", box, fill, children=children, **members)


def stack(box: Box, direction: str, children: list[Json], wraps: bool = False,
          **members: Any) -> Json:
    """Places the children too, as Figma would have."""
    x = y = 0.0
    for child in children:
        width, height = child["size"]["x"], child["size"]["y"]
        if wraps and x + width > box[2]:
            x, y = 0, y + height + GAP
        child["relativeTransform"] = [[1, 0, x], [0, 1, y]]
        x, y = (x + width + GAP, y) if direction == "HORIZONTAL" else (x, y + height + GAP)
    return frame(box, children, layoutMode=direction, layoutWrap="WRAP" if wraps else "NO_WRAP",
                 itemSpacing=GAP, counterAxisSpacing=GAP, primaryAxisSizingMode="FIXED",
                 counterAxisSizingMode="FIXED", **members)


def text(box: Box, characters: str, size: float = 20, resize: str = "NONE",
         **members: Any) -> Json:
    white = {"type": "SOLID", "color": {"r": 1, "g": 1, "b": 1, "a": 1}}
    style = {"fontFamily": "Inter", "fontWeight": 400, "fontSize": size, "textAutoResize": resize}
    return layer("TEXT", box, white, characters=characters, style=style, **members)


@dataclass
class Design:
    """The frame "root" holds the frame "stage", which holds `layers`."""

    layers: list[Json]
    size: tuple[int, int] = (1920, 720)
    # More top-level layers, and Figma's answer about variables.
    components: list[Json] = field(default_factory=list)
    variables: Json | None = None
    # The rest of the app's TOML. The signal `n` counts the frames.
    toml: str = ""

    def write(self, stem: Path, frames: int) -> Path:
        """Writes STEM.json and the app STEM.toml, which it returns."""
        box = (0, 0, *self.size)
        stage = frame(box, self.layers, name="stage")
        root = frame(box, [stage], solid(3), name="root", clipsContent=True)
        page = {"id": "0:1", "type": "CANVAS", "children": [root, *self.components]}
        document = {"document": {"id": "0:0", "type": "DOCUMENT", "children": [page]}}
        stem.with_suffix(".json").write_text(json.dumps(document))
        if self.variables:
            stem.with_suffix(".variables.json").write_text(json.dumps(self.variables))
        rows = "".join(f"{max(n - 0.5, 0) / 60:.5f},n,{n}\n" for n in range(frames + 1))
        stem.with_suffix(".csv").write_text("time,signal,value\n" + rows)
        app = stem.with_suffix(".toml")
        app.write_text(f'[design]\nfile = "{stem.name}.json"\nroot = "root"\nfonts = "{INTER}"\n'
                       f'images = "images"\n[[source]]\nreplay = "{stem.name}.csv"\n{self.toml}')
        return app
