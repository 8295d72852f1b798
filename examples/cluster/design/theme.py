"""The colours, as Figma variables with a Night and a Day mode."""

from typing import Any

Json = dict[str, Any]

COLLECTION = "VariableCollectionId:9:0"
NIGHT, DAY = "9:1", "9:2"

# Each name has its night and day colour, as RRGGBB or RRGGBBAA.
COLORS = {
    "sky": ("04060b", "f4f6f9"),
    "ground": ("0a111e", "d9e0e9"),
    "haze": ("1c5fb84d", "ffffffcc"),
    "haze-clear": ("1c5fb800", "ffffff00"),
    "shelf": ("020307b3", "ffffffb3"),
    "edge": ("4d86c9", "8496ad"),
    "edge-clear": ("4d86c900", "8496ad00"),
    "face-centre": ("111c2f", "ffffff"),
    "face-rim": ("05080f", "e9eef4"),
    "hub-top": ("131d2e", "ffffff"),
    "hub-bottom": ("060a12", "edf1f6"),
    "bezel-lit": ("61799c", "8c9bb0"),
    "bezel-clear": ("61799c00", "8c9bb000"),
    "card-top": ("131d2f", "ffffff"),
    "card-bottom": ("0b121f", "f5f7fa"),
    "line": ("22314a", "cbd4df"),
    "ink": ("f3f7fd", "101826"),
    "ink-soft": ("b4c2d6", "354358"),
    "ink-faint": ("7486a1", "5f6e84"),
    "ink-on-color": ("04101c", "ffffff"),
    "accent": ("3fc1ff", "0a6fd8"),
    "accent-glow": ("1f8fff8c", "0a7cf04d"),
    "accent-wash": ("1f8fff2e", "0a7cf01f"),
    "accent-clear": ("1f8fff00", "0a7cf000"),
    "needle": ("ffffff", "e0281e"),
    "needle-clear": ("ffffff26", "e0281e40"),
    "red": ("ff453a", "d91e18"),
    "amber": ("ffb21e", "c26e00"),
    "green": ("33dd78", "0b9146"),
    "blue": ("3d8bff", "1257e0"),
}


def variable_id(name: str) -> str:
    return f"VariableID:9:{list(COLORS).index(name) + 3}"


def rgba(code: str) -> Json:
    channels = bytes.fromhex(code.ljust(8, "f"))
    return {name: round(level / 255, 3) for name, level in zip("rgba", channels)}


def bound(name: str) -> Json:
    """The members that give a paint or a gradient's stop this colour."""
    return {"color": rgba(COLORS[name][0]),
            "boundVariables": {"color": {"type": "VARIABLE_ALIAS", "id": variable_id(name)}}}


def variables_response() -> Json:
    """What Figma answers to GET /v1/files/KEY/variables/local."""
    variables = {
        variable_id(name): {"id": variable_id(name), "name": name, "resolvedType": "COLOR",
                            "variableCollectionId": COLLECTION,
                            "valuesByMode": {NIGHT: rgba(night), DAY: rgba(day)}}
        for name, (night, day) in COLORS.items()}
    collection = {"id": COLLECTION, "name": "theme", "defaultModeId": NIGHT,
                  "modes": [{"modeId": NIGHT, "name": "Night"}, {"modeId": DAY, "name": "Day"}]}
    return {"status": 200, "error": False,
            "meta": {"variables": variables, "variableCollections": {COLLECTION: collection}}}
