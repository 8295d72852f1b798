"""The sun and the moon, as PNG files for an `image` binding."""

import math
import struct
import zlib
from pathlib import Path
from typing import Callable

SIZE = 64

Depth = Callable[[float, float], float]
"""How many pixels a point, measured from the centre, lies inside a shape."""


def _sun(x: float, y: float) -> float:
    radius = math.hypot(x, y)
    turn = math.remainder(math.atan2(y, x), math.pi / 4)
    along, across = radius * math.cos(turn), radius * math.sin(turn)
    ray = 2.5 - math.hypot(along - min(max(along, 20), 26), across)
    return max(13 - radius, ray)


def _moon(x: float, y: float) -> float:
    return min(23 - math.hypot(x, y), math.hypot(x - 13, y + 10) - 19)


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def _png(depth: Depth, top: str, bottom: str) -> bytes:
    rows = b""
    for y in range(SIZE):
        color = [round(first + (last - first) * y / SIZE)
                 for first, last in zip(bytes.fromhex(top), bytes.fromhex(bottom))]
        rows += b"\0"
        for x in range(SIZE):
            cover = depth(x + 0.5 - SIZE / 2, y + 0.5 - SIZE / 2) + 0.5
            rows += bytes([*color, round(255 * min(max(cover, 0), 1))])
    header = struct.pack(">IIBBBBB", SIZE, SIZE, 8, 6, 0, 0, 0)
    return (b"\x89PNG\r\n\x1a\n" + _chunk(b"IHDR", header) + _chunk(b"IDAT", zlib.compress(rows))
            + _chunk(b"IEND", b""))


def write_pictures(folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    (folder / "sun.png").write_bytes(_png(_sun, "ffc93c", "f07f13"))
    (folder / "moon.png").write_bytes(_png(_moon, "b9cdf0", "6683b8"))
