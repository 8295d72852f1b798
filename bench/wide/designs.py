"""The generated designs. Each shows one feature, in an amount that its argument gives."""

import json
import math
import random
from pathlib import Path
from typing import Any, Callable

from PIL import Image, ImageDraw  # type: ignore[import]

from layers import Box, Design, Json, color, frame, gradient, image, layer, solid, stack, text

SCREEN = (0, 0, 1920, 720)
IMAGE_SIZES = {"icon": (96, 96), "photo": (1280, 720), "screen": (1920, 720), "huge": (4096, 2304)}
LATIN = "Check the tyre pressure at the next stop, and drive on with care. "
SCRIPTS = "تحقق من ضغط الإطارات 32 टायर का दबाव जाँचें ตรวจสอบแรงดันลมยาง 请检查轮胎气压 בדוק לחץ "


def write_images(folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    pick = random.Random(1)
    for name, (width, height) in IMAGE_SIZES.items():
        if (folder / f"{name}.png").exists():
            continue
        picture = Image.new("RGBA" if name == "icon" else "RGB", (width, height))
        pen = ImageDraw.Draw(picture)
        for _ in range(12 if name == "icon" else 300):
            x, y, radius = pick.randrange(width), pick.randrange(height), pick.randrange(width // 6)
            pen.ellipse((x - radius, y - radius, x + radius, y + radius), tuple(pick.randbytes(3)))
        picture.save(folder / f"{name}.png", compress_level=1)


def grid(count: int, make: Callable[[int, Box], Json]) -> list[Json]:
    """Fills the screen with `count` layers."""
    rows = max(round(math.sqrt(count / 2.67)), 1)
    columns = math.ceil(count / rows)
    width, height = 1920 / columns, 720 / rows
    return [make(i, ((i % columns + 0.06) * width, (i // columns + 0.06) * height,
                     width * 0.88, height * 0.88)) for i in range(count)]


def card(seed: int, box: Box, **members: Any) -> Json:
    _, _, width, height = box
    side = height * 0.6
    disc = layer("ELLIPSE", (width * 0.1, height * 0.2, side, side), solid(seed + 9))
    return frame(box, [disc], solid(seed + 5), cornerRadius=height / 8, **members)


def backdrop() -> Json:
    return layer("RECTANGLE", SCREEN, image("screen"))


def shapes(count: int) -> Design:
    edge = {"strokes": [solid(1)], "strokeWeight": 1.5, "strokeAlign": "INSIDE"}
    return Design(grid(count, lambda i, box: card(i, box, **edge)))


def gradients(count: int) -> Design:
    return Design(grid(count, lambda i, box: layer(
        "RECTANGLE", box, gradient(("LINEAR", "RADIAL")[i % 2], i), cornerRadius=8)))


def path(segments: int, stroked: bool = False) -> Design:
    """Wavy rings of 100 curves each, as on a map."""
    def ring(seed: int, box: Box) -> Json:
        def point(step: float) -> str:
            angle, reach = step * math.tau / 100, 0.42 + 0.07 * math.sin(step * 1.9 + seed)
            return (f"{box[2] * (0.5 + reach * math.cos(angle)):.2f} "
                    f"{box[3] * (0.5 + reach * math.sin(angle)):.2f}")
        curves = "".join(f"C{point(i + 0.33)} {point(i + 0.67)} {point(i + 1)}" for i in range(100))
        paint: Json = ({"strokes": [solid(seed)], "strokeWeight": 2, "strokeAlign": "CENTER"}
                       if stroked else {"fills": [solid(seed)]})
        return layer("VECTOR", box, fillGeometry=[{"path": f"M{point(0)}{curves}Z"}], **paint)
    return Design(grid(segments // 100, ring))


def page(glyphs: int, sentence: str = LATIN) -> Design:
    words = (sentence * glyphs)[:glyphs]
    return Design([text((10, 10, 1900, 700), words, 14)])


def blend(mode: str, count: int) -> Design:
    return Design([backdrop(), *grid(count, lambda i, box: layer(
        "RECTANGLE", box, solid(i + 1, 0.9), cornerRadius=12, blendMode=mode))])


def faded(count: int) -> Design:
    return Design(grid(count, lambda i, box: card(i, box, opacity=0.6)))


def clipped(count: int) -> Design:
    return Design(grid(count, lambda i, box: frame(
        box, [card(i, (-9, -9, box[2] + 18, box[3] + 18))], cornerRadius=box[3] / 3,
        clipsContent=True)))


def masked(count: int, kind: str = "ALPHA") -> Design:
    def one(seed: int, box: Box) -> Json:
        inner = (0, 0, box[2], box[3])
        mask = layer("ELLIPSE", inner, gradient("LINEAR", seed, 0), isMask=True, maskType=kind)
        return frame(box, [mask, card(seed, inner)])
    return Design(grid(count, one))


def picture(name: str, box: Box, degrees: float = 0, mode: str = "FILL") -> Design:
    return Design([layer("RECTANGLE", box, image(name, mode), degrees)])


def icons(count: int, degrees: float) -> Design:
    return Design(grid(count, lambda i, box: layer(
        "RECTANGLE", (box[0], box[1], 110, 110), image("icon"), degrees * (i + 1))))


def effect(kind: str, count: int, radius: float) -> Design:
    effects = [{"type": kind, "radius": radius, "color": {"r": 0, "g": 0, "b": 0, "a": 0.6},
                "offset": {"x": 0, "y": radius / 3}}]
    if kind == "BACKGROUND_BLUR":
        return Design([backdrop(), *grid(count, lambda i, box: layer(
            "RECTANGLE", box, solid(i, 0.2), cornerRadius=16, effects=effects))])
    return Design(grid(count, lambda i, box: card(i, box, effects=effects)))


def glowing_text(count: int) -> Design:
    glow = [{"type": "DROP_SHADOW", "radius": 16, "color": color(2), "offset": {"x": 0, "y": 0}}]
    return Design(grid(count, lambda i, box: text(box, str(88 + i), 120, effects=glow)))


def row(number: int) -> Json:
    return stack((0, 0, 600, 44), "HORIZONTAL", [
        layer("ELLIPSE", (0, 0, 40, 40), solid(number)),
        text((0, 0, 200, 24), f"Track {number}: {LATIN[:number % 30]}", resize="WIDTH_AND_HEIGHT")],
        fills=[solid(7)], cornerRadius=8)


def scrolling(count: int) -> Design:
    rows = stack((660, 0, 600, 720), "VERTICAL", [row(i) for i in range(count)], name="list",
                 clipsContent=True)
    return Design([rows], toml='[[bind]]\nnode = "list"\nscroll = "n * 7.5"\n')


def relayout(count: int) -> Design:
    """The first of `count` wrapping boxes changes its height, which moves all the others."""
    side = math.sqrt(1920 * 700 / count) - 4
    boxes = [layer("RECTANGLE", (0, 0, side * (0.6 + i % 5 * 0.15), side), solid(i),
                   name=f"box {i}") for i in range(count)]
    return Design([stack(SCREEN, "HORIZONTAL", boxes, wraps=True)],
                  toml=f'[[bind]]\nnode = "box 0"\nheight = "{side} + n % 20"\n')


def changing_text(glyphs: int, sentence: str = LATIN) -> Design:
    """A number at its start changes, so that all of it is shaped, wrapped and drawn anew."""
    template = json.dumps("{:.0f} " + (sentence * glyphs)[:glyphs], ensure_ascii=False)
    return Design([text((10, 10, 1900, 700), "", 14, name="page")],
                  toml=f'[[bind]]\nnode = "page"\nsignal = "n * 37"\ntext = {template}\n')


def theme(count: int) -> Design:
    """Each frame switches the mode of every colour."""
    def themed(seed: int, box: Box) -> Json:
        alias = {"color": {"type": "VARIABLE_ALIAS", "id": f"V{seed % 20}"}}
        return frame(box, [text((2, 2, box[2], box[3]), str(seed), box[3] / 3)],
                     solid(seed) | {"boundVariables": alias}, cornerRadius=6)
    variables = {f"V{i}": {"id": f"V{i}", "name": f"color {i}", "resolvedType": "COLOR",
                           "variableCollectionId": "C",
                           "valuesByMode": {"0": color(i), "1": color(i + 40)}} for i in range(20)}
    modes = [{"modeId": "0", "name": "Night"}, {"modeId": "1", "name": "Day"}]
    collections = {"C": {"id": "C", "name": "theme", "defaultModeId": "0", "modes": modes}}
    return Design(grid(count, themed),
                  variables={"meta": {"variables": variables, "variableCollections": collections}},
                  toml='[modes]\ntheme = { by = "n % 2", map = { 0 = "Night", 1 = "Day" } }\n')


def variant_animation(count: int) -> Design:
    """Each of `count` cards moves and changes its colour, and turns back before it arrives."""
    def variant(shift: int) -> Json:
        cards = grid(count, lambda i, box: card(
            i + shift, (box[0] + shift, box[1], box[2], box[3] - shift / 20), name=f"card {i}"))
        return layer("COMPONENT", SCREEN, name=f"side={shift}", children=cards)
    variants = [variant(0), variant(60)]
    instance = variants[0] | {"id": "2:1", "type": "INSTANCE", "name": "cards",
                              "componentId": variants[0]["id"]}
    return Design([instance], components=[layer("COMPONENT_SET", SCREEN, children=variants)],
                  toml='[[bind]]\nnode = "cards"\nsignal = "(n + 14) % 30 < 15"\n'
                       'variant = { map = { true = "60", false = "0" } }\n')


def camera(pixel_format: str) -> Design:
    caps = f"video/x-raw,format={pixel_format},width=1280,height=720,framerate=30/1"
    return Design([layer("RECTANGLE", (420, 56, 1080, 608), solid(1), name="#camera")],
                  toml=f'[[surface]]\nnode = "#camera"\n'
                       f'pipeline = "videotestsrc is-live=true pattern=ball ! {caps}"\n')
