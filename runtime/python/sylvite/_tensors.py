"""Pooling. A tensor's shape is (N, C, [D,] H, W), (N, [D,] H, W, C) or (N, C / 4, [D,] H, W, 4)."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np

from . import _native
from ._call import Call
from ._messages import in_python_terms
from ._native import View
from ._options import as_integer, as_real, as_whole, choice, one_or_many
from ._owned import Owned
from ._types import Like, Source, Stream

Order = Literal["channels_first", "channels_last", "nc4hw4"]
PerAxis = int | Sequence[int]
Padding = PerAxis | Literal["same", "same_lower"]
_FIRST, _LAST, _BLOCKS = range(3)


def _shape(order: int, batch: int, channels: int, sides: Sequence[int]) -> tuple[int, ...]:
    if order == _BLOCKS:
        return (batch, (channels + 3) // 4, *sides, 4)
    return (batch, *sides, channels) if order == _LAST else (batch, channels, *sides)


def _channels(order: int, shape: Sequence[int]) -> int:
    return (shape[1], shape[-1], 4 * shape[1])[order]


def _per_axis(argument: str, given: Any) -> list[int]:
    values = [int(one) if isinstance(one, np.bool_) else one for one in one_or_many(given)]
    return [as_integer("pool", argument, one) for one in values]


def _options(kind: str, **given: Any) -> _native.PoolOptions:
    padding = given["padding"]
    mode = choice("pool", "padding", padding, first=1) if isinstance(padding, str) else 0
    given["padding"] = 0 if mode else padding
    if given["pad_after"] is None:
        given["pad_after"] = given["padding"]
    if given["stride"] is None:
        given["stride"] = ()
    by_axis = ("window", "stride", "dilation", "padding", "pad_after", "count_padding")
    axes = [_per_axis(argument, given.get(argument, True)) for argument in by_axis]
    zero_point = as_integer("pool", "zero_point", given.get("zero_point", 0))
    p = as_real("pool", "p", given.get("p", 2))
    which = choice("pool", "kind", kind)
    return _native.PoolOptions(which, mode, bool(given["ceil"]), zero_point, p, axes)


def _planned(
    src: View, order: int, options: _native.PoolOptions
) -> tuple[_native.Pool, tuple[int, ...]]:
    """The plan, and its result's shape."""
    plan = in_python_terms(_native.plan_pool, src, options)
    return plan, _shape(order, src.shape[0], _channels(order, src.shape), plan.output_sides)


def pool(
    src: Source[Like],
    kind: Literal["max", "average", "avg", "l2", "min", "lp"],
    window: PerAxis,
    *,
    stride: PerAxis | None = None,
    dilation: PerAxis = 1,
    padding: Padding = 0,
    pad_after: PerAxis | None = None,
    ceil: bool = False,
    count_padding: bool | Sequence[bool] = True,
    zero_point: int = 0,
    p: float = 2,
    order: Order = "channels_first",
    out: Like | None = None,
    stream: Stream = None,
    threads: int = 0,
) -> Like:
    """Pools f32, f16, s8, u8, s16 or u16 over two or three axes, with PyTorch's defaults.

    A window of -1 is the whole axis, and the stride is by default the window. `padding`
    is on both sides, unless `pad_after` is given. "lp" is the p-th root of the sum of |x|^p, and
    "l2" the root of the mean square.

    >>> sylvite.pool(np.float32([[[[1, 2, 3, 4], [5, 6, 7, 8]]]]), "max", 2)
    array([[[[6., 8.]]]], dtype=float32)
    """
    layout = choice("pool", "order", order)
    options = _options(
        kind,
        window=window,
        stride=stride,
        dilation=dilation,
        padding=padding,
        pad_after=pad_after,
        ceil=ceil,
        count_padding=count_padding,
        zero_point=zero_point,
        p=p,
    )
    call = Call(src, stream, threads, layout)
    plan, shape = _planned(call.src, layout, options)
    call.run(plan.run, call.src, call.output(out, shape, axes=layout))
    return call.out


def pool_with_indices(
    src: Source[Like],
    kind: Literal["max", "min"],
    window: PerAxis,
    *,
    stride: PerAxis | None = None,
    dilation: PerAxis = 1,
    padding: Padding = 0,
    pad_after: PerAxis | None = None,
    ceil: bool = False,
    indexing: Literal["in_plane", "in_tensor", "in_tensor_by_columns"] = "in_plane",
    order: Order = "channels_first",
    out: Like | None = None,
    stream: Stream = None,
    threads: int = 0,
) -> tuple[Like, Like]:
    """`pool`'s result, and as int64 the place in `src` of each of its values.

    "in_plane" counts as PyTorch does. The other two are ONNX's `storage_order` 0 and 1.

    >>> sylvite.pool_with_indices(np.uint8([[[[1, 9, 3, 4], [5, 6, 7, 8]]]]), "max", 2)
    (array([[[[9, 8]]]], dtype=uint8), array([[[[1, 7]]]]))
    """
    if str(kind).lower() not in ("max", "min"):
        raise ValueError(f"kind is {kind!r}; it must be one of max, min")
    layout, counting = choice("pool", "order", order), choice("pool", "indexing", indexing)
    options = _options(
        kind,
        window=window,
        stride=stride,
        dilation=dilation,
        padding=padding,
        pad_after=pad_after,
        ceil=ceil,
    )
    call = Call(src, stream, threads, layout)
    _, shape = _planned(call.src, layout, options)
    indices = call.new(shape, "int32", layout)
    narrow = Owned(call.out, "indices", stream)
    written = call.output(out, shape, axes=layout)
    call.run(_native.pool_with_indices, call.src, written, indices, options, counting)
    wide = narrow.empty(shape, "int64")
    narrow.copy(wide, narrow.array)
    return call.out, wide


def reorder(
    src: Source[Like],
    order: Order,
    to: Order,
    *,
    channels: int | None = None,
    out: Like | None = None,
    stream: Stream = None,
    threads: int = 0,
) -> Like:
    """Changes the order. From nc4hw4, `channels` says how many are real; by default, all.

    >>> sylvite.reorder(np.zeros((1, 3, 4, 5), np.uint8), "channels_first", "channels_last").shape
    (1, 4, 5, 3)
    """
    layout, wanted = choice("reorder", "order", order), choice("reorder", "to", to)
    call = Call(src, stream, threads, layout)
    given = call.src.shape
    if channels is None or layout != _BLOCKS:
        channels = _channels(layout, given)
    channels = as_whole("reorder", "channels", channels, 0)
    shape = _shape(wanted, given[0], channels, (given[2:], given[1:-1], given[2:-1])[layout])
    call.run(_native.reorder, call.src, call.output(out, shape, axes=wanted), channels)
    return call.out
