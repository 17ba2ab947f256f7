"""Blurs, derivatives and morphology. A `size` or a `sigma` is one value, or (rows, columns)."""

from collections.abc import Callable, Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._call import Call
from ._channels import any_channels
from ._filters import Border, BorderValue, constants_view
from ._options import as_array_of_numbers, as_numbers, as_real, as_whole, choice, one_or_many
from ._types import DType, Like, Source, Stream

Size = int | Sequence[int]


def _both(op: str, argument: str, given: Any) -> list[Any]:
    values = list(one_or_many(given))
    if len(values) not in (1, 2):
        raise ValueError(f"{op}: {argument} is {given!r}; it must be one value, or (rows, columns)")
    return [values[0], values[-1]]


def _size(op: str, given: Any) -> list[int]:
    return [as_whole(op, "size", side) for side in _both(op, "size", given)]


def _outside(op: str, border: Border, value: BorderValue) -> tuple[int, list[float]]:
    return choice(op, "border", border), as_numbers(op, "border_value", value)


def _run(
    op: Callable[..., None], call: Call[Like], out: Like | None, dtype: DType, *options: Any
) -> Like:
    call.run(op, call.src, call.output(out, call.src.shape, dtype, apart=True), *options)
    return call.out


def _derivative_type(call: Call[Like], dtype: DType, out: Like | None) -> Any:
    if dtype is not None or out is not None:
        return dtype
    return {"uint8": "int16", "bool": "int16", "float64": "float64"}.get(call.src.dtype, "float32")


@any_channels
def gaussian_blur(
    src: Source[Like],
    size: Size = 0,
    sigma: float | Sequence[float] = 0,
    *,
    border: Border = "reflect101",
    border_value: BorderValue = 0,
    out: Like | None = None,
    stream: Stream = None,
    threads: int = 0,
) -> Like:
    """An odd `size` up to 255, or `sigma`, or both. uint8 up to 31x31 gives OpenCV's bits.

    >>> sylvite.gaussian_blur(np.uint8([[0, 0, 100, 0, 0]]), 3)
    array([[ 0, 25, 50, 25,  0]], dtype=uint8)
    """
    op = "gaussian_blur"
    sigmas = [as_real(op, "sigma", one) for one in _both(op, "sigma", sigma)]
    options = _size(op, size), sigmas, _outside(op, border, border_value)
    return _run(_native.gaussian_blur, Call(src, stream, threads), out, None, *options)


@any_channels
def box_blur(
    src: Source[Like],
    size: Size,
    *,
    border: Border = "reflect101",
    border_value: BorderValue = 0,
    out: Like | None = None,
    stream: Stream = None,
    threads: int = 0,
) -> Like:
    """The mean of a window of up to 4095 a side, which for integers is exact.

    >>> sylvite.box_blur(np.uint8([[0, 0, 90, 0, 0]]), (1, 3))
    array([[ 0, 30, 30, 30,  0]], dtype=uint8)
    """
    options = _size("box_blur", size), _outside("box_blur", border, border_value)
    return _run(_native.box_blur, Call(src, stream, threads), out, None, *options)


@any_channels
def sobel(
    src: Source[Like],
    dx: int,
    dy: int,
    size: int = 3,
    *,
    border: Border = "reflect101",
    border_value: BorderValue = 0,
    dtype: DType = None,
    out: Like | None = None,
    stream: Stream = None,
    threads: int = 0,
) -> Like:
    """An unscaled derivative of these orders.

    By default uint8 gives int16, float64 stays as it is, and the rest give float32.

    >>> sylvite.sobel(np.uint8([[0, 0, 10, 10]]), 1, 0)
    array([[ 0, 40, 40,  0]], dtype=int16)
    """
    call = Call(src, stream, threads)
    orders = [as_whole("sobel", *given) for given in (("dx", dx), ("dy", dy), ("size", size))]
    outside = _outside("sobel", border, border_value)
    return _run(_native.sobel, call, out, _derivative_type(call, dtype, out), *orders, outside)


@any_channels
def scharr(
    src: Source[Like],
    dx: int,
    dy: int,
    *,
    border: Border = "reflect101",
    border_value: BorderValue = 0,
    dtype: DType = None,
    out: Like | None = None,
    stream: Stream = None,
    threads: int = 0,
) -> Like:
    """As `sobel`, for one first derivative, by 3x3 taps that favour no direction.

    >>> sylvite.scharr(np.uint8([[0, 0, 10, 10]]), 1, 0)
    array([[  0, 160, 160,   0]], dtype=int16)
    """
    call = Call(src, stream, threads)
    orders = as_whole("scharr", "dx", dx), as_whole("scharr", "dy", dy)
    outside = _outside("scharr", border, border_value)
    return _run(_native.scharr, call, out, _derivative_type(call, dtype, out), *orders, outside)


@any_channels
def laplacian(
    src: Source[Like],
    size: int = 1,
    *,
    border: Border = "reflect101",
    border_value: BorderValue = 0,
    dtype: DType = None,
    out: Like | None = None,
    stream: Stream = None,
    threads: int = 0,
) -> Like:
    """The four neighbours less four times the pixel; from size 3, two second derivatives' sum.

    >>> sylvite.laplacian(np.uint8([[0, 0, 10, 0, 0]]))
    array([[  0,  10, -20,  10,   0]], dtype=int16)
    """
    call = Call(src, stream, threads)
    options = as_whole("laplacian", "size", size), _outside("laplacian", border, border_value)
    return _run(_native.laplacian, call, out, _derivative_type(call, dtype, out), *options)


def _line(argument: str, taps: Any) -> _native.View:
    given = as_array_of_numbers("convolve_separable", argument, taps)
    if given.size != max(given.shape, default=0):
        raise TypeError(f"convolve_separable: {argument} must be a list of 1 to 255 numbers")
    return constants_view(given.reshape(1, -1), argument, np.float64)


@any_channels
def convolve_separable(
    src: Source[Like],
    row_taps: ArrayLike,
    column_taps: ArrayLike,
    *,
    border: Border = "reflect101",
    border_value: BorderValue = 0,
    dtype: DType = None,
    out: Like | None = None,
    stream: Stream = None,
    threads: int = 0,
) -> Like:
    """Correlates each row, and each column, with up to 255 real taps; within 1.

    `dtype` is the source's, int16 or float32.

    >>> sylvite.convolve_separable(np.float32([[0, 0, 8, 0, 0]]), [0.25, 0.5, 0.25], [1])
    array([[0., 2., 4., 2., 0.]], dtype=float32)
    """
    call = Call(src, stream, threads)
    taps = _line("row_taps", row_taps), _line("column_taps", column_taps)
    outside = _outside("convolve_separable", border, border_value)
    call.run(
        _native.convolve_separable,
        call.src,
        *taps,
        call.output(out, call.src.shape, dtype, apart=True),
        outside,
    )
    return call.out


@any_channels
def median_blur(
    src: Source[Like],
    size: int,
    *,
    out: Like | None = None,
    stream: Stream = None,
    threads: int = 0,
) -> Like:
    """The median of 3x3 or 5x5, with a replicated border. A window with a NaN gives NaN.

    >>> sylvite.median_blur(np.uint8([[5, 5, 255, 5, 5]]), 3)
    array([[5, 5, 5, 5, 5]], dtype=uint8)
    """
    side = as_whole("median_blur", "size", size)
    return _run(_native.median_blur, Call(src, stream, threads), out, None, side)


@any_channels
def adaptive_threshold(
    src: Source[Like],
    size: Size,
    offset: float = 0,
    inverted: bool = False,
    *,
    out: Like | None = None,
    stream: Stream = None,
    threads: int = 0,
) -> Like:
    """uint8: 255 where `src > box_blur(src, size, border="replicate") - offset`, and else 0.

    >>> sylvite.adaptive_threshold(np.uint8([[10, 10, 40, 10, 10]]), 3)
    array([[  0,   0, 255,   0,   0]], dtype=uint8)
    """
    op = "adaptive_threshold"
    options = _size(op, size), as_real(op, "offset", offset), bool(inverted)
    return _run(_native.adaptive_threshold, Call(src, stream, threads), out, np.uint8, *options)


def _window(op: str, size: Size | None, element: Any) -> tuple[list[int], list[_native.View]]:
    if (size is None) == (element is None):
        raise TypeError(f"{op}: give one of size and element")
    if element is None:
        return [as_whole(op, "size", side, 1) for side in _both(op, "size", size)], []
    given = as_array_of_numbers(op, "element", element)
    if given.ndim != 2:
        raise TypeError(f"{op}: element must be rows of numbers, 1x1 to 31x31")
    return [0, 0], [constants_view(given != 0, "element", np.uint8)]


@any_channels
def erode(
    src: Source[Like],
    size: Size | None = None,
    element: ArrayLike | None = None,
    *,
    out: Like | None = None,
    stream: Stream = None,
    threads: int = 0,
) -> Like:
    """The least of a rectangle up to 4095 a side, or of an element's cells that are not zero.

    >>> sylvite.erode(np.uint8([[0, 9, 9, 9, 0]]), 3)
    array([[0, 0, 9, 0, 0]], dtype=uint8)
    """
    window = _window("erode", size, element)
    return _run(_native.erode, Call(src, stream, threads), out, None, *window)


@any_channels
def dilate(
    src: Source[Like],
    size: Size | None = None,
    element: ArrayLike | None = None,
    *,
    out: Like | None = None,
    stream: Stream = None,
    threads: int = 0,
) -> Like:
    """As `erode`, but the greatest. The element is not flipped.

    >>> sylvite.dilate(np.uint8([[0, 0, 9, 0, 0]]), 3)
    array([[0, 9, 9, 9, 0]], dtype=uint8)
    """
    window = _window("dilate", size, element)
    return _run(_native.dilate, Call(src, stream, threads), out, None, *window)


@any_channels
def morphology(
    src: Source[Like],
    op: Literal["open", "close", "gradient", "top_hat", "black_hat"],
    size: Size | None = None,
    element: ArrayLike | None = None,
    *,
    out: Like | None = None,
    stream: Stream = None,
    threads: int = 0,
) -> Like:
    """Opening and closing flip the element for their second step, so that no shape moves.

    >>> sylvite.morphology(np.uint8([[0, 9, 0, 9, 9, 9]]), "open", 3)
    array([[0, 0, 0, 9, 9, 9]], dtype=uint8)
    """
    options = choice("morphology", "op", op), *_window("morphology", size, element)
    return _run(_native.morphology, Call(src, stream, threads), out, None, *options)
