"""Draws the op reference's pictures with the installed wheel. Usage: op_pictures.py FOLDER"""

import sys
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import sylvite as sv
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

Pixels: TypeAlias = NDArray[Any]
WIDTH, HEIGHT, CAPTION, GAP, COLUMNS = 160, 120, 18, 8, 5


def chart() -> Pixels:
    """A ramp, three colours, letters, thin lines and specks."""
    ramp = np.broadcast_to(np.linspace(60, 190, WIDTH)[:, None], (HEIGHT, WIDTH, 3))
    picture = Image.fromarray(ramp.astype(np.uint8))
    pen = ImageDraw.Draw(picture)
    pen.ellipse((10, 10, 60, 60), (220, 40, 40))
    pen.rectangle((14, 74, 54, 108), (40, 90, 220))
    pen.polygon([(110, 110), (150, 110), (130, 70)], (40, 190, 80))
    pen.text((78, 4), "Sv", "white", ImageFont.load_default(52))
    for x in range(66, 102, 6):
        pen.line((x, 74, x, 108), "black")
    pen.point([(i * 37 % WIDTH, i * 53 % HEIGHT) for i in range(40)], "white")
    return np.asarray(picture)


def signed(values: Pixels, scale: float) -> Pixels:
    return sv.convert(values, "u8", scale, 128)


def pointwise(rgb: Pixels) -> dict[str, Pixels]:
    gray, red = sv.to_gray(rgb), sv.in_range(rgb, (150, 0, 0), (255, 60, 60))
    return {
        "to_gray": gray,
        "mix_channels": sv.mix_channels(rgb, [2, 1, 0]),
        "bitwise_not": sv.bitwise_not(rgb),
        "add_weighted, with a flip": sv.add_weighted(rgb, 0.5, sv.flip(rgb, True), 0.5),
        "in_range": red,
        "select, by that": sv.select(red, rgb, 0),
        "threshold, binary": sv.threshold(gray, 128),
        "threshold, truncate": sv.threshold(gray, 128, "truncate"),
        "lookup": sv.lookup(rgb, (np.arange(256) // 64 * 85).astype(np.uint8)),
    }


def geometry(rgb: Pixels) -> dict[str, Pixels]:
    x, y = np.meshgrid(np.arange(WIDTH), np.arange(HEIGHT))
    small: Pixels = sv.resize(rgb, 64, 48, "area")
    detail = rgb[10:25, 80:100]
    return {
        "remap": sv.remap(rgb, x + 4 * np.sin(y / 8), y),
        "warp_affine": sv.warp_affine(rgb, [[0.8, 0.3, 0], [-0.3, 0.8, 36]]),
        "warp_perspective": sv.warp_perspective(rgb, [[1, 0.4, 0], [0, 1.3, 0], [0, 0.005, 1]]),
        "rotate, 180": sv.rotate(rgb, 180),
        "resize, nearest": sv.resize(detail, WIDTH, HEIGHT, "nearest"),
        "resize, bicubic": sv.resize(detail, WIDTH, HEIGHT, "bicubic"),
        "pad, replicate": sv.pad(small, 36, 36, 48, 48, "replicate"),
        "pad, reflect101": sv.pad(small, 36, 36, 48, 48, "reflect101"),
        "pad, wrap": sv.pad(small, 36, 36, 48, 48, "wrap"),
    }


def filters(rgb: Pixels) -> dict[str, Pixels]:
    gray = sv.to_gray(rgb)
    return {
        "gaussian_blur": sv.gaussian_blur(rgb, sigma=2),
        "box_blur": sv.box_blur(rgb, 9),
        "median_blur": sv.median_blur(rgb, 5),
        "sobel, dx = 1": signed(sv.sobel(gray, 1, 0), 0.25),
        "laplacian": signed(sv.laplacian(gray), 0.5),
        "erode": sv.erode(gray, 3),
        "dilate": sv.dilate(gray, 3),
        "morphology, open": sv.morphology(gray, "open", 3),
        "morphology, close": sv.morphology(gray, "close", 3),
        "morphology, gradient": sv.morphology(gray, "gradient", 3),
        "morphology, top_hat": sv.morphology(gray, "top_hat", 9),
        "adaptive_threshold": sv.adaptive_threshold(gray, 15, 10),
        "threshold at otsu_level": sv.threshold(gray, sv.otsu_level(gray)),
        "equalize": sv.equalize(gray),
    }


def sheet_of(pictures: dict[str, Pixels]) -> Image.Image:
    across, down = WIDTH + GAP, HEIGHT + CAPTION + GAP
    sheet = Image.new("RGB", (COLUMNS * across, -(-len(pictures) // COLUMNS) * down), "white")
    for i, (caption, pixels) in enumerate(pictures.items()):
        left, top = i % COLUMNS * across + GAP // 2, i // COLUMNS * down + GAP // 2
        ImageDraw.Draw(sheet).text((left, top), caption, "black", ImageFont.load_default(13))
        sheet.paste(Image.fromarray(pixels), (left, top + CAPTION))
    return sheet


if __name__ == "__main__":
    source = chart()
    for family in (pointwise, geometry, filters):
        sheet = sheet_of({"the source": source, **family(source)})
        sheet.save(Path(sys.argv[1]) / f"{family.__name__}.png", optimize=True)
