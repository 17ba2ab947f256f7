"""resize, the warps, and the ops that only move pixels."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._call import Call
from ._channels import any_channels
from ._filters import Border, BorderValue, Interpolation, remap_options
from ._messages import in_python_terms
from ._native import View
from ._options import as_array_of_numbers, as_numbers, as_whole, check_sides, choice, sides_of
from ._types import Array, Like, Source, Stream

ResizeMethod = Literal["nearest", "floor", "bilinear", "bicubic", "lanczos", "area"]


def _output(call: Call[Like], out: Array | None, sides: Sequence[int]) -> View:
    return call.output(out, (*sides, *call.src.shape[2:]), apart=True)


def _sized_output(
    op: str,
    call: Call[Like],
    out: Array | None,
    width: Any,
    height: Any,
    preset: Sequence[int] | None = None,
) -> View:
    if out is None:
        return _output(call, None, sides_of(op, width, height, preset))
    written = call.write(out, apart=True)
    check_sides(op, width, height, written.shape[:2])
    return written


@any_channels
def resize(
    src: Source[Like],
    width: int | None = None,
    height: int | None = None,
    interpolation: ResizeMethod = "bilinear",
    antialias: bool = False,
    *,
    out: Like | None = None,
    stream: Stream = None,
    threads: int = 0,
) -> Like:
    """Resamples u8, u16, s16 or f32 to this size, or to that of `out`.

    Without `antialias`, bilinear and bicubic are OpenCV's; with it, Pillow's. OpenCV's nearest is
    "floor".

    >>> sylvite.resize(np.uint8([[0, 100]]), width=4, height=1)
    array([[  0,  25,  75, 100]], dtype=uint8)
    """
    method = choice("resize", "interpolation", interpolation)
    call = Call(src, stream, threads)
    written = _sized_output("resize", call, out, width, height)
    call.run(_native.resize, call.src, written, method, bool(antialias))
    return call.out


class Resize:
    """The weights, for many frames of the type, shape and device of `src`. It can be pickled.

    >>> plan = sylvite.Resize(np.uint8([[0, 0]]), width=4, height=1)
    >>> plan.run(np.uint8([[0, 100]]))
    array([[  0,  25,  75, 100]], dtype=uint8)
    """

    def __init__(
        self,
        src: Array,
        width: int,
        height: int,
        interpolation: ResizeMethod = "bilinear",
        antialias: bool = False,
    ) -> None:
        method = choice("resize", "interpolation", interpolation)
        height, width = sides_of("Resize", width, height, None)
        self.__setstate__((Call(src, None, 0).src.layout, width, height, method, bool(antialias)))

    def __getstate__(self) -> tuple[Any, ...]:
        return self._arguments

    def __setstate__(self, arguments: tuple[Any, ...]) -> None:
        self._arguments = arguments
        self._plan = in_python_terms(_native.plan_resize, *arguments)

    def run(
        self, src: Source[Like], *, out: Like | None = None, stream: Stream = None, threads: int = 0
    ) -> Like:
        """Gives the same bits as `resize`."""
        width, height = self._arguments[1:3]
        call = Call(src, stream, threads)
        call.run(self._plan.run, call.src, _output(call, out, (height, width)))
        return call.out


def _warp(
    op: str,
    call: Call[Like],
    matrix: ArrayLike,
    size: tuple[Any, Any],
    inverse: bool,
    sampling: _native.RemapOptions,
    out: Like | None,
) -> Like:
    rows = as_array_of_numbers(op, "matrix", matrix).astype(np.float64)
    wanted = (2 if op == "warp_affine" else 3, 3)
    if rows.shape != wanted:
        raise ValueError(f"{op}: matrix has the shape {rows.shape}; it must be {wanted}")
    written = _sized_output(op, call, out, *size, call.src.shape)
    call.run(_native.warp, call.src, rows.tolist(), written, bool(inverse), sampling)
    return call.out


@any_channels
def warp_affine(
    src: Source[Like],
    matrix: ArrayLike,
    width: int | None = None,
    height: int | None = None,
    inverse: bool = False,
    interpolation: Interpolation = "bilinear",
    border: Border = "constant",
    border_value: BorderValue = 0,
    *,
    out: Like | None = None,
    stream: Stream = None,
    threads: int = 0,
) -> Like:
    """`remap` by a 2x3 matrix from the source to the output, or with `inverse` the other way.

    The size is by default that of `out`, or else the source's.

    >>> sylvite.warp_affine(np.uint8([[1, 2, 3]]), [[1, 0, 1], [0, 1, 0]])
    array([[0, 1, 2]], dtype=uint8)
    """
    sampling = remap_options("warp_affine", interpolation, border, border_value)
    call = Call(src, stream, threads)
    return _warp("warp_affine", call, matrix, (width, height), inverse, sampling, out)


@any_channels
def warp_perspective(
    src: Source[Like],
    matrix: ArrayLike,
    width: int | None = None,
    height: int | None = None,
    inverse: bool = False,
    interpolation: Interpolation = "bilinear",
    border: Border = "constant",
    border_value: BorderValue = 0,
    *,
    out: Like | None = None,
    stream: Stream = None,
    threads: int = 0,
) -> Like:
    """As `warp_affine`, by a 3x3 matrix. What lies past the horizon takes the border value.

    >>> sylvite.warp_perspective(np.uint8([[0, 100]]), np.diag([2, 1, 1]), width=3)
    array([[  0,  50, 100]], dtype=uint8)
    """
    sampling = remap_options("warp_perspective", interpolation, border, border_value)
    call = Call(src, stream, threads)
    return _warp("warp_perspective", call, matrix, (width, height), inverse, sampling, out)


@any_channels
def flip(
    src: Source[Like],
    horizontal: bool = False,
    vertical: bool = False,
    *,
    out: Like | None = None,
    stream: Stream = None,
    threads: int = 0,
) -> Like:
    """With `horizontal`, left becomes right. This and the next three take any type.

    >>> sylvite.flip(np.uint8([[1, 2, 3]]), horizontal=True)
    array([[3, 2, 1]], dtype=uint8)
    """
    call = Call(src, stream, threads)
    written = call.output(out, call.src.shape, apart=True)
    call.run(_native.flip, call.src, written, bool(horizontal), bool(vertical))
    return call.out


@any_channels
def transpose(
    src: Source[Like], *, out: Like | None = None, stream: Stream = None, threads: int = 0
) -> Like:
    """out[y, x] = src[x, y].

    >>> sylvite.transpose(np.uint8([[1, 2, 3]]))
    array([[1],
           [2],
           [3]], dtype=uint8)
    """
    call = Call(src, stream, threads)
    call.run(_native.transpose, call.src, _output(call, out, call.src.shape[1::-1]))
    return call.out


@any_channels
def rotate(
    src: Source[Like],
    degrees: int,
    *,
    out: Like | None = None,
    stream: Stream = None,
    threads: int = 0,
) -> Like:
    """Clockwise, by a multiple of 90.

    >>> sylvite.rotate(np.uint8([[1, 2], [3, 4]]), 90)
    array([[3, 1],
           [4, 2]], dtype=uint8)
    """
    degrees = as_whole("rotate", "degrees", degrees)
    call = Call(src, stream, threads)
    sides = call.src.shape[:2] if degrees % 180 == 0 else call.src.shape[1::-1]
    call.run(_native.rotate, call.src, _output(call, out, sides), degrees)
    return call.out


@any_channels
def pad(
    src: Source[Like],
    top: int = 0,
    bottom: int = 0,
    left: int = 0,
    right: int = 0,
    border: Border = "constant",
    border_value: BorderValue = 0,
    *,
    out: Like | None = None,
    stream: Stream = None,
    threads: int = 0,
) -> Like:
    """Adds this many pixels on each side.

    >>> sylvite.pad(np.uint8([[1, 2, 3]]), left=2, border="reflect101")
    array([[3, 2, 1, 2, 3]], dtype=uint8)
    """
    named = {"top": top, "bottom": bottom, "left": left, "right": right}
    margins = [as_whole("pad", side, pixels, 0) for side, pixels in named.items()]
    rule = choice("pad", "border", border), as_numbers("pad", "border_value", border_value)
    call = Call(src, stream, threads)
    height, width = call.src.shape[:2]
    sides = sides_of("pad", width + sum(margins[2:]), height + sum(margins[:2]), None)
    call.run(_native.pad, call.src, _output(call, out, sides), margins, *rule)
    return call.out
