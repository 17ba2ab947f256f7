"""Classifies the photographs in a folder, with sylvite.preprocess in place of torchvision.

It needs `pip install timm`, and gets its model from the Hugging Face hub.
"""

import argparse
import timeit
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import sylvite
import timm
import torch
from PIL import Image

MODEL = "resnet18.a1_in1k"
# Sylvite and Pillow are each within 1.5 levels of the real value. Both clip a cubic's overshoot
# between their two passes, which run in opposite orders, so at a hard edge they differ by more.
MOST_LEVELS = 3


@dataclass
class Comparison:
    top_classes: tuple[int, int]  # From Sylvite's tensor, and from torchvision's.
    microseconds: tuple[float, float]
    levels: torch.Tensor  # How far apart the tensors are, in 255ths.


class Classifier:
    def __init__(self) -> None:
        self._model = timm.create_model(MODEL, pretrained=True).eval()
        self._config = timm.data.resolve_model_data_config(self._model)
        self._by_torchvision = timm.data.create_transform(**self._config)

    def _by_sylvite(self, pixels: np.ndarray) -> torch.Tensor:
        config = self._config
        side = config["input_size"][-1]
        batch = sylvite.preprocess(
            pixels,
            width=side,
            height=side,
            fit="crop",
            shorter_side=int(side / config["crop_pct"]),
            interpolation=config["interpolation"],
            antialias=True,
            scale=1 / 255,
            mean=config["mean"],
            std=config["std"],
            threads=1,
        )
        return torch.from_numpy(batch[0])

    def compare(self, picture: Image.Image) -> Comparison:
        pixels = np.asarray(picture)
        ways = (lambda: self._by_sylvite(pixels), lambda: self._by_torchvision(picture))
        both = torch.stack([way() for way in ways])
        with torch.no_grad():
            ours, theirs = self._model(both).argmax(1).tolist()
        levels = (both[0] - both[1]).abs() * 255 * torch.tensor(self._config["std"])[:, None, None]
        return Comparison((ours, theirs), (_time(ways[0]), _time(ways[1])), levels)


def _time(call: Callable[[], object]) -> float:
    return min(timeit.repeat(call, number=1, repeat=20)) * 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="of PNG and JPEG files")
    folder = parser.parse_args().folder
    paths = sorted(p for p in folder.glob("*") if p.suffix.lower() in (".png", ".jpg", ".jpeg"))
    if not paths:
        parser.error(f"{folder} is not a folder with a PNG or JPEG file in it")
    torch.set_num_threads(1)
    classifier = Classifier()
    describe = timm.data.ImageNetInfo().index_to_description
    for path in paths:
        try:
            picture = Image.open(path)
            if picture.mode == "I;16":  # Pillow would clip it to 8 bits, and not scale it.
                picture = Image.fromarray(sylvite.convert(np.asarray(picture), np.uint8, 1 / 257))
            found = classifier.compare(picture.convert("RGB"))
        except OSError as error:
            print(f"{path.name}: cannot be read: {error}")
            continue
        ours, theirs = found.top_classes
        print(
            f"{path.name} ({picture.width}x{picture.height}): {describe(ours)}\n"
            f"  torchvision's tensor gives {'the same' if ours == theirs else describe(theirs)}\n"
            f"  {(found.levels > MOST_LEVELS).sum()} of {found.levels.numel()} differ by over "
            f"{MOST_LEVELS} levels, and none by over {found.levels.max():.1f}\n"
            f"  {found.microseconds[0]:.0f} us, against {found.microseconds[1]:.0f} us"
        )


if __name__ == "__main__":
    main()
