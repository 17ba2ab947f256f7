"""Remap and convolution."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np

from . import _native
from ._arrays import Array, empty_like, image_like, is_real
from ._options import Stream, choice, one_or_many, run_on

Interpolation = Literal["nearest", "floor", "bilinear"]
Border = Literal["constant", "replicate", "reflect101", "undefined"]
BorderValue = float | Sequence[float]
_BORDERS = ("constant", "replicate", "reflect101", "undefined")


def _remap_options(
    interpolation: Interpolation, border: Border, value: BorderValue
) -> _native.RemapOptions:
    method = choice("interpolation", interpolation, ("nearest", "floor", "bilinear"))
    return _native.RemapOptions(method, choice("border", border, _BORDERS), one_or_many(value))


def remap(
    src: Array,
    map_x: Array,
    map_y: Array = None,
    *,
    interpolation: Interpolation = "bilinear",
    border: Border = "constant",
    border_value: BorderValue = 0,
    out: Array = None,
    stream: Stream = None,
    threads: int = 0,
) -> Array:
    """out[y, x] = src[map_y[y, x], map_x[y, x]], for u8, u16 or f32.

    The maps are float32. With no `map_y`, `map_x` holds (x, y) pairs.
    """
    if out is None:
        src = image_like(src)
        out = empty_like(src, (*image_like(map_x, "map_x").shape[:2], *src.shape[2:]))
    options = _remap_options(interpolation, border, border_value)
    return _native.remap(src, map_x, map_y, out, options, run_on(stream, threads))


class Remap:
    """Maps converted once, for many frames of the type, shape, strides and device of `src`."""

    def __init__(
        self,
        src: Array,
        map_x: Array,
        map_y: Array = None,
        *,
        interpolation: Interpolation = "bilinear",
        border: Border = "constant",
        border_value: BorderValue = 0,
        stream: Stream = None,
        threads: int = 0,
    ) -> None:
        options = _remap_options(interpolation, border, border_value)
        self._plan = _native.Remap(src, map_x, map_y, options, run_on(stream, threads))
        self._sides = tuple(map_x.shape[:2])

    def run(
        self, src: Array, *, out: Array = None, stream: Stream = None, threads: int = 0
    ) -> Array:
        """Gives the same bits as `remap`."""
        if out is None:
            src = image_like(src)
            out = empty_like(src, (*self._sides, *src.shape[2:]))
        return self._plan.run(src, out, run_on(stream, threads))


def _taps_for(src: Array, taps: Any) -> Array:
    given = np.asarray(taps)
    wanted = np.float32 if is_real(src) else np.int16
    if given.dtype == wanted:
        return given
    with np.errstate(invalid="ignore"):
        converted = given.astype(wanted)
    if wanted is np.int16 and (converted != given).any():
        raise ValueError(
            "an integer image's taps must be whole numbers from -32768 to 32767; divide with scale="
        )
    return converted


def convolve(
    src: Array,
    taps: Any,
    *,
    scale: int = 1,
    rounding: Literal["toward_zero", "nearest_even"] = "toward_zero",
    border: Border = "reflect101",
    border_value: BorderValue = 0,
    dtype: Any = None,
    out: Array = None,
    stream: Stream = None,
    threads: int = 0,
) -> Array:
    """Correlates u8, u16, s16 or f32 with up to 31x31 taps in host memory, and divides by `scale`.

    Integer results are exact, and saturate. `dtype` is the source's, or for uint8 also int16.
    """
    src = image_like(src)
    if out is None:
        out = empty_like(src, tuple(src.shape), dtype)
    return _native.convolve(
        src,
        _taps_for(src, taps),
        out,
        scale,
        choice("rounding", rounding, ("toward_zero", "nearest_even")),
        choice("border", border, _BORDERS),
        one_or_many(border_value),
        run_on(stream, threads),
    )
