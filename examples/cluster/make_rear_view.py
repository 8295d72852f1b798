#!/usr/bin/python3
"""Writes rear-view.ogv: a made-up camera that backs out of a parking bay. Needs gst-launch-1.0."""

import subprocess
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

WIDTH, HEIGHT, RATE, FRAMES = 480, 400, 30, 90
HORIZON, FOCAL, CAMERA_HEIGHT = 84.0, 250.0, 1.0
BAY_WIDTH, ROW_PITCH = 2.6, 6.0
Plane = NDArray[np.float64]


def band(distance: Plane, half_width: float, pixel: Plane) -> Plane:
    """How much of each pixel lies within half_width of a line."""
    return np.clip((half_width - np.abs(distance)) / pixel + 0.5, 0, 1)


def nearest(value: Plane, pitch: float) -> Plane:
    return (value + pitch / 2) % pitch - pitch / 2


def frame(travelled: float) -> bytes:
    rows, columns = np.mgrid[:HEIGHT, :WIDTH] + 0.5
    depth = FOCAL * CAMERA_HEIGHT / np.maximum(rows - HORIZON, 1)
    side = (columns - WIDTH / 2) * depth / FOCAL
    across, along = depth / FOCAL * (1 + np.abs(side)), depth * depth / FOCAL
    ahead = nearest(depth + travelled, ROW_PITCH)
    picture = np.full((HEIGHT, WIDTH, 3), (62.0, 65.0, 70.0))

    def paint(share: Plane, color: tuple[int, int, int]) -> None:
        picture[:] += share[..., None] * (np.array(color) - picture)

    bays = band(nearest(side + BAY_WIDTH / 2, BAY_WIDTH), 0.06, across) * band(ahead, 2, along)
    paint(bays, (225, 225, 220))
    paint(np.clip(depth / 22, 0, 1), (120, 128, 142))
    paint(np.clip((HORIZON - rows) / HORIZON, 0, 1), (58, 84, 130))
    for far, color in ((1.3, (235, 60, 50)), (2.0, (245, 190, 40)), (3.2, (60, 210, 110)))[::-1]:
        rails = band(np.abs(side) - 0.8, 0.02, across) * (depth < far)
        rung = band(depth - far, 0.012 * far, along) * band(np.abs(side) - 0.65, 0.17, across)
        paint(np.maximum(rails, rung), color)
    return picture.astype(np.uint8).tobytes()


def main() -> None:
    pipeline = (f"fdsrc ! rawvideoparse format=rgb width={WIDTH} height={HEIGHT} framerate={RATE}/1"
                " ! videoconvert ! video/x-raw,format=I420,colorimetry=bt601"
                " ! theoraenc quality=36 keyframe-force=128 ! oggmux ! filesink")
    frames = b"".join(frame(ROW_PITCH * index / FRAMES) for index in range(FRAMES))
    target = Path(__file__).with_name("rear-view.ogv")
    subprocess.run(["gst-launch-1.0", "-q", *pipeline.split(), f"location={target}"], input=frames,
                   check=True)


if __name__ == "__main__":
    main()
