"""Remap and convolution."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._call import AS_IMAGE, Call
from ._channels import any_channels
from ._options import as_array_of_numbers, as_integer, as_numbers, choice
from ._types import Array, DType, Like, Source, Stream

Interpolation = Literal["nearest", "floor", "bilinear", "bicubic"]
Border = Literal["constant", "replicate", "reflect101", "undefined", "reflect", "wrap"]
BorderValue = float | Sequence[float]
_MOST_TAPS = 31 * 31


def remap_options(
    op: str, interpolation: Interpolation, border: Border, value: BorderValue
) -> _native.RemapOptions:
    method = choice("remap", "interpolation", interpolation)
    return _native.RemapOptions(
        method, choice("remap", "border", border), as_numbers(op, "border_value", value)
    )


@any_channels
def remap(
    src: Source[Like],
    map_x: Array,
    map_y: Array | None = None,
    *,
    interpolation: Interpolation = "bilinear",
    border: Border = "constant",
    border_value: BorderValue = 0,
    out: Like | None = None,
    stream: Stream = None,
    threads: int = 0,
) -> Like:
    """out[y, x] = src[map_y[y, x], map_x[y, x]], for u8, u16, s16, f32, f64; by nearest, any type.

    Maps of another type are converted to float32. With no `map_y`, `map_x` holds (x, y) pairs.

    >>> sylvite.remap(np.uint8([[0, 100]]), np.float32([[0.25, 1]]), np.float32([[0, 0]]))
    array([[ 25, 100]], dtype=uint8)
    """
    options = remap_options("remap", interpolation, border, border_value)
    call = Call(src, stream, threads)
    x = call.read_map(map_x, "map_x")
    y = None if map_y is None else call.read_map(map_y, "map_y")
    written = call.output(out, (*x.shape[:2], *call.src.shape[2:]), apart=True)
    call.run(_native.remap, call.src, x, y, written, options)
    return call.out


class Remap:
    """Maps converted once, for many frames of the type, shape, strides and device of `src`.

    It can be pickled, for which it keeps a copy of the maps.

    >>> plan = sylvite.Remap(np.uint8([[0, 0]]), np.float32([[[1, 0], [0.5, 0]]]))
    >>> plan.run(np.uint8([[0, 100]]))
    array([[100,  50]], dtype=uint8)
    """

    def __init__(
        self,
        src: Array,
        map_x: Array,
        map_y: Array | None = None,
        *,
        interpolation: Interpolation = "bilinear",
        border: Border = "constant",
        border_value: BorderValue = 0,
        stream: Stream = None,
        threads: int = 0,
    ) -> None:
        self._options = (
            interpolation,
            border,
            tuple(as_numbers("Remap", "border_value", border_value)),
        )
        call = Call(src, stream, threads)
        call.skip_copies()  # Only the source's layout matters.
        self._layout = call.src.layout
        self._convert(call, [map_x] if map_y is None else [map_x, map_y])

    def _convert(self, call: Call[Like], maps: list[Array]) -> None:
        kept = [
            call.keep_map(array, name)
            for array, name in zip(maps, ("map_x", "map_y"), strict=False)
        ]
        self._maps = [copy for copy, _ in kept]
        x, y = kept[0][1], kept[1][1] if len(kept) > 1 else None
        self._plan = call.run(
            _native.plan_remap, self._layout, x, y, remap_options("Remap", *self._options)
        )
        self._sides = x.shape[:2]

    def __getstate__(self) -> dict[str, Any]:
        if any(copy is None for copy in self._maps):
            raise TypeError("a Remap can be pickled only if its CUDA maps were PyTorch's or CuPy's")
        return {name: value for name, value in vars(self).items() if name != "_plan"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._convert(Call(self._maps[0], None, 0), self._maps)

    def run(
        self, src: Source[Like], *, out: Like | None = None, stream: Stream = None, threads: int = 0
    ) -> Like:
        """Gives the same bits as `remap`."""
        call = Call(src, stream, threads)
        call.run(
            self._plan.run,
            call.src,
            call.output(out, (*self._sides, *call.src.shape[2:]), apart=True),
        )
        return call.out


def constants_view(given: Array, argument: str, dtype: Any) -> _native.View:
    """A copy of a NumPy array, which the view keeps."""
    view = _native.view(np.array(given, dtype, order="C"), argument, AS_IMAGE, False)
    assert view is not None  # A new NumPy array of numbers always has one.
    return view


def _taps_for(src: _native.View, taps: Any) -> _native.View:
    given = as_array_of_numbers("convolve", "taps", taps)
    if given.size > _MOST_TAPS:
        raise TypeError(f"taps has the shape {given.shape}; it must be 1x1 to 31x31")
    if src.dtype.startswith("float"):
        return constants_view(given, "taps", np.float64 if src.dtype == "float64" else np.float32)
    with np.errstate(invalid="ignore"):
        are_whole = (given.astype(np.int16) == given).all()
    return constants_view(given, "taps", np.int16 if are_whole else np.float64)


@any_channels
def convolve(
    src: Source[Like],
    taps: ArrayLike,
    *,
    scale: int = 1,
    rounding: Literal["toward_zero", "nearest_even"] = "toward_zero",
    border: Border = "reflect101",
    border_value: BorderValue = 0,
    dtype: DType = None,
    out: Like | None = None,
    stream: Stream = None,
    threads: int = 0,
) -> Like:
    """Correlates u8, u16, s16, f32 or f64 with up to 31x31 taps, and divides by `scale`.

    With taps that could all be int16, integer results are exact, and saturate. With others they
    are within 1 of the nearest. `dtype` is the source's, int16 or float32.

    >>> sylvite.convolve(np.uint8([[0, 0, 8, 0, 0]]), [[1, 2, 1]], scale=4)
    array([[0, 2, 4, 2, 0]], dtype=uint8)
    """
    call = Call(src, stream, threads)
    call.run(
        _native.convolve,
        call.src,
        _taps_for(call.src, taps),
        call.output(out, call.src.shape, dtype, apart=True),
        as_integer("convolve", "scale", scale),
        choice("convolve", "rounding", rounding),
        choice("convolve", "border", border),
        as_numbers("convolve", "border_value", border_value),
    )
    return call.out
