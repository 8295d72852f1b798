"""The tables of drawing features and of real designs, with Cairo beside them."""

import json
import statistics
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Callable

import designs
from layers import Design
from measure import ROOT, Bench, spread

FRAMES = 100
CAIRO_FRAMES = 3
LEAST_LEAD = 4
# Cairo snaps glyphs to whole pixels, which a page of small text shows most.
MEAN_ERROR_LIMIT = 1.5
TEXT_ERROR_LIMIT = 12
PICTURES_DIFFER = "the pictures differ"
SHARED = ROOT.parent / "shared/designs"
COLUMNS = ("median", "p99", "worst", "command", "Cairo", "lead", "error")


@dataclass
class Feature:
    make: Callable[[], Design]
    # Options of time_api. Without `slide`, each frame has a new scale.
    options: dict[str, object] = field(default_factory=dict)
    error_limit: float = MEAN_ERROR_LIMIT


def features() -> dict[str, Feature]:
    slide: dict[str, object] = {"slide": 1}
    small, whole = (760, 210, 400, 300), designs.SCREEN
    found = {
        "shapes-20": Feature(partial(designs.shapes, 20)),
        "shapes-2000": Feature(partial(designs.shapes, 2000), error_limit=3),
        "shapes-4k": Feature(partial(designs.shapes, 20), {"scale": 2}),
        "gradients-20": Feature(partial(designs.gradients, 20)),
        "gradients-4k": Feature(partial(designs.gradients, 20), {"scale": 2}),
        "fill-1000": Feature(partial(designs.path, 1000)),
        "fill-10000": Feature(partial(designs.path, 10_000)),
        "stroke-1000": Feature(partial(designs.path, 1000, True)),
        "stroke-10000": Feature(partial(designs.path, 10_000, True)),
        "glyphs-1000": Feature(partial(designs.page, 1000), {}, TEXT_ERROR_LIMIT),
        "glyphs-10000": Feature(partial(designs.page, 10_000), {}, TEXT_ERROR_LIMIT),
        "glyphs-cached": Feature(partial(designs.page, 10_000), slide, TEXT_ERROR_LIMIT),
        "image-copied": Feature(partial(designs.picture, "screen", whole), slide),
        "image-small": Feature(partial(designs.picture, "photo", (660, 160, 700, 400))),
        "image-enlarged": Feature(partial(designs.picture, "photo", whole)),
        "image-4k": Feature(partial(designs.picture, "photo", whole), {"scale": 2}),
        "image-reduced": Feature(partial(designs.picture, "huge", whole)),
        "image-tiled": Feature(partial(designs.picture, "icon", whole, 0, "TILE")),
        "image-rotated": Feature(partial(designs.picture, "photo", (160, -90, 1600, 900), 17)),
        "icons-scaled": Feature(partial(designs.icons, 60, 0)),
        "icons-rotated": Feature(partial(designs.icons, 60, 7)),
        "mask-luminance": Feature(partial(designs.masked, 6, "LUMINANCE")),
        "shadow-moved": Feature(partial(designs.effect, "DROP_SHADOW", 24, 8), slide),
        "glow-text": Feature(partial(designs.glowing_text, 6)),
    }
    for count in (2, 200):
        found |= {f"opacity-{count}": Feature(partial(designs.faded, count)),
                  f"clip-{count}": Feature(partial(designs.clipped, count)),
                  f"mask-{count}": Feature(partial(designs.masked, count)),
                  f"blend-multiply-{count}": Feature(
                      partial(designs.blend, "MULTIPLY", count), slide)}
    for mode in ("screen", "darken", "overlay", "difference", "color_dodge", "soft_light", "hue"):
        found[f"blend-{mode}"] = Feature(partial(designs.blend, mode.upper(), 6), slide)
    for name, kind in (("blur", "LAYER_BLUR"), ("blur-backdrop", "BACKGROUND_BLUR"),
                       ("shadow", "DROP_SHADOW"), ("shadow-inner", "INNER_SHADOW")):
        found |= {f"{name}-narrow": Feature(partial(designs.effect, kind, 24, 8)),
                  f"{name}-wide": Feature(partial(designs.effect, kind, 2, 60))}
    for video in ("nv12", "yuyv"):
        for name, photo, box in (("copied", "screen", whole), ("enlarged", "photo", whole),
                                 ("small", "photo", small)):
            found[f"{video}-{name}"] = Feature(partial(designs.picture, photo, box),
                                               slide | {"video": video})
    return dict(sorted(found.items()))


def redraw_row(bench: Bench, name: str, design: Path, options: dict[str, object],
               command: float | str, error_limit: float) -> None:
    times = bench.api("redraw", design, cairo=CAIRO_FRAMES, **options)
    ours = spread(times["ours"])
    if times["lacks"]:
        return bench.row(name, *ours, command, "-", "-", "-", note=f"no {times['lacks']} in Cairo")
    cairo = statistics.median(times["cairo"])
    miss = (PICTURES_DIFFER if times["error"] > error_limit else
            f"under {LEAST_LEAD} times Cairo" if cairo / ours[0] < LEAST_LEAD else "")
    bench.row(name, *ours, command, cairo, cairo / ours[0], f"{times['error']:.2f}", miss=miss)


def moving(design: Design, slides: bool) -> Design:
    """Makes the app move as time_api does."""
    motion = 'move_x = "-(n % 7)"' if slides else 'scale = "1 + 0.0004 * n"'
    return replace(design, toml=f'[[bind]]\nnode = "stage"\n{motion}\n')


def drawing(bench: Bench) -> None:
    bench.table("drawing", "µs for a frame in which every pixel is drawn anew", *COLUMNS)
    for name, feature in features().items():
        if not bench.wants(name):
            continue
        app = moving(feature.make(), "slide" in feature.options).write(bench.folder / name, FRAMES)
        mode = ["--mode", "3840x1440@60"] if "scale" in feature.options else []
        command: float | str = ("-" if "video" in feature.options else
                                bench.command_frame(app, 40, *mode))
        options = {"root": "root", "images": bench.folder / "images", "frames": FRAMES}
        redraw_row(bench, name, app.with_suffix(".json"), options | feature.options, command,
                   feature.error_limit)


def real_designs(bench: Bench) -> None:
    """The first case of each design file that is not tiny."""
    bench.table("designs", f"the same for those in {SHARED}", *COLUMNS)
    seen = set()
    for case_file in sorted(SHARED.glob("cases/*.json"), key=lambda file: file.stem):
        case = json.loads(case_file.read_text())
        design = SHARED / case["design"]
        if design in seen or design.stat().st_size < 30_000 or not bench.wants(case_file.stem):
            continue
        seen.add(design)
        options = {"root": case["root"], "fonts": SHARED / "fonts", "frames": 30}
        redraw_row(bench, case_file.stem, design, options, "-", TEXT_ERROR_LIMIT)
