"""examples/classify.py, on the photographs that SYLVITE_PHOTOGRAPHS names, or else a drawn one."""

import os
import runpy
from pathlib import Path

import numpy as np
import pytest
import sylvite

EXAMPLE = Path(__file__).parents[2] / "examples" / "classify.py"


def gap_between_orders(picture):
    """In f64: what it changes to clip after one pass, and not after the other."""
    import torch

    def resized(pixels, size):
        return torch.nn.functional.interpolate(pixels, size, mode="bicubic", antialias=True).clamp(
            0, 255
        )

    x, y, width, height = sylvite.preprocess_placement(*picture.size, 224, 224, "crop", 235)
    pixels = torch.tensor(np.asarray(picture)).permute(2, 0, 1)[None].double()
    halfway = [(height, picture.width), (picture.height, width)]
    down, across = (resized(resized(pixels, size), (height, width)) for size in halfway)
    return (down - across).abs()[0, :, -y : 224 - y, -x : 224 - x]


def test_a_network_sees_what_torchvision_would_give_it():
    pytest.importorskip("timm")
    from PIL import Image

    example = runpy.run_path(EXAMPLE)
    try:
        classifier = example["Classifier"]()
    except OSError as error:
        pytest.skip(f"{example['MODEL']} cannot be downloaded: {error}")
    y, x = np.mgrid[:375, :500]
    rings = 128 + 100 * np.sin(np.hypot(x - 200, y - 150)[..., None] / [5, 9, 17])
    pictures = [Image.fromarray(rings.astype(np.uint8))]
    if folder := os.environ.get("SYLVITE_PHOTOGRAPHS"):
        pictures = [Image.open(path).convert("RGB") for path in Path(folder).glob("*.[pj][np]g")]
    assert pictures
    for picture in pictures:
        found = classifier.compare(picture)
        assert (found.levels - gap_between_orders(picture)).max() <= example["MOST_LEVELS"]
        assert found.top_classes[0] == found.top_classes[1]
