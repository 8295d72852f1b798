"""What the cluster shows in variants, lists and alerts."""

from figma import Box, component_set, downward, layer, outline, rightward, solid, text
from icons import icon
from paths import Point
from theme import Json

CARD = Box(720, 128, 480, 404)
ROW_WIDTH, ROW_HEIGHT = 448, 58
ONE_LINE: Json = {"textTruncation": "ENDING", "maxLines": 1}


def _eased(seconds: float) -> Json:
    return {"type": "SMART_ANIMATE", "easing": {"type": "EASE_OUT"}, "duration": seconds}


def gears(at: Point) -> Json:
    def variant(gear: str) -> Json:
        strip = [text(other, Box(26 + 42 * place, 148, 42, 32), other, 23,
                      "accent" if other == gear else "ink-faint", 600)
                 for place, other in enumerate("PRND")]
        mark = Box(37 + 42 * "PRND".index(gear), 181, 20, 3)
        return layer("COMPONENT", f"gear={gear}", Box(0, 0, 220, 186), children=[
            text("engaged", Box(0, 0, 220, 156), gear, 128, "ink", 300), *strip,
            layer("RECTANGLE", "mark", mark, solid("accent"), cornerRadius=1.5)])

    return component_set("#gear", at, [variant(gear) for gear in "PRND"], _eased(0.15))


def drive_modes(at: Point) -> Json:
    colors = {"eco": "green", "comfort": "accent", "sport": "red"}

    def variant(mode: str) -> Json:
        cells = {name: Box(4 + 144 * place, 4, 144, 40) for place, name in enumerate(colors)}
        labels = [text(f"label/{name}", cell, name.upper(), 18,
                       "ink-on-color" if name == mode else "ink-faint", 700, letterSpacing=1.5,
                       **ONE_LINE) for name, cell in cells.items()]
        pill = layer("RECTANGLE", "pill", cells[mode], solid(colors[mode]), cornerRadius=20)
        return layer("COMPONENT", f"mode={mode}", Box(0, 0, 440, 48), solid("card-bottom"),
                     cornerRadius=24, children=[pill, *labels], **outline(solid("line"), 1))

    return component_set("#drive-mode", at, [variant(mode) for mode in colors], _eased(0.35))


def menu_rows(at: Point) -> Json:
    def variant(selected: bool) -> Json:
        box, opacity = Box(0, 0, ROW_WIDTH, ROW_HEIGHT), float(selected)
        return layer("COMPONENT", f"selected={'yes' if selected else 'no'}", box, children=[
            layer("RECTANGLE", "highlight", box, rightward({0: "accent-wash", 1: "accent-clear"}),
                  cornerRadius=12, opacity=opacity),
            layer("RECTANGLE", "mark", Box(0, 15, 4, 28), solid("accent"), cornerRadius=2,
                  opacity=opacity),
            text("#row-title", Box(20, 0, 250, ROW_HEIGHT), "Title", 24,
                 "ink" if selected else "ink-soft", 500, "LEFT", **ONE_LINE),
            text("#row-value", Box(274, 0, 158, ROW_HEIGHT), "Value", 24,
                 "accent" if selected else "ink-faint", 500, "RIGHT", **ONE_LINE)])

    return component_set("#menu-row", at, [variant(False), variant(True)], _eased(0.15))


def road_symbols(at: Point) -> list[Json]:
    """Each can stand in the place of "#road-status"."""
    return [layer("COMPONENT", f"#symbol-{name}", Box(at[0] + 60 * place, at[1], 28, 28),
                  children=[icon("symbol", name, Box(0, 0, 28, 28), color)])
            for place, (name, color) in enumerate({"ice": "amber", "lane": "green"}.items())]


def alerts(at: Point) -> list[Json]:
    """Each covers the card, and so neither the speed nor a telltale."""
    kinds = [("low-fuel", "low-fuel", "amber", "Fuel is low", "Refuel soon"),
             ("door-open", "door", "red", "Door open", "Stop safely and close the door"),
             ("ice", "ice", "amber", "Risk of ice", "Drive with care")]
    return [
        layer("COMPONENT", f"#alert-{name}", Box(at[0] + 520 * place, at[1], *CARD[2:]),
              downward({0: "card-top", 1: "card-bottom"}), cornerRadius=28,
              **outline(solid(color), 2), children=[
                  icon("symbol", symbol, Box(180, 62, 120, 120), color),
                  text("#alert-title", Box(24, 212, 432, 52), title, 36, "ink", 600, **ONE_LINE),
                  text("#alert-detail", Box(32, 272, 416, 100), detail, 24, "ink-soft", 400,
                       textAlignVertical="TOP")])
        for place, (name, symbol, color, title, detail) in enumerate(kinds)]
