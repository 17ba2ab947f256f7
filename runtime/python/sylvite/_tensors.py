"""Pooling. A tensor's shape is (N, C, [D,] H, W), (N, [D,] H, W, C) or (N, C / 4, [D,] H, W, 4)."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np

from . import _native
from ._call import Call
from ._libraries import Array, Stream
from ._messages import in_python_terms
from ._options import as_integer, as_whole, choice, one_or_many

Order = Literal["channels_first", "channels_last", "nc4hw4"]
PerAxis = int | Sequence[int]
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


def pool(
    src: Array,
    kind: Literal["max", "average", "avg", "l2"],
    window: PerAxis,
    *,
    stride: PerAxis | None = None,
    dilation: PerAxis = 1,
    padding: PerAxis | Literal["same", "same_lower"] = 0,
    pad_after: PerAxis | None = None,
    ceil: bool = False,
    count_padding: bool | Sequence[bool] = True,
    zero_point: int = 0,
    order: Order = "channels_first",
    out: Array = None,
    stream: Stream = None,
    threads: int = 0,
) -> Array:
    """Pools f32, f16, s8, u8, s16 or u16 over two or three axes, with PyTorch's defaults.

    A window of -1 is the whole axis, and the stride is by default the window. `padding`
    is on both sides, unless `pad_after` is given.

    >>> sylvite.pool(np.float32([[[[1, 2, 3, 4], [5, 6, 7, 8]]]]), "max", 2)
    array([[[[6., 8.]]]], dtype=float32)
    """
    layout = choice("pool", "order", order)
    mode = choice("pool", "padding", padding, first=1) if isinstance(padding, str) else 0
    before = 0 if mode else padding
    after = before if pad_after is None else pad_after
    named = {
        "window": window,
        "stride": () if stride is None else stride,
        "dilation": dilation,
        "padding": before,
        "pad_after": after,
        "count_padding": count_padding,
    }
    axes = [_per_axis(argument, given) for argument, given in named.items()]
    zero_point = as_integer("pool", "zero_point", zero_point)
    which = choice("pool", "kind", kind)
    call = Call(src, stream, threads, layout)
    plan = in_python_terms(_native.plan_pool, call.src, which, mode, bool(ceil), zero_point, axes)
    given = call.src.shape
    shape = _shape(layout, given[0], _channels(layout, given), plan.output_sides)
    call.run(plan.run, call.src, call.output(out, shape, axes=layout))
    return call.out


def reorder(
    src: Array,
    order: Order,
    to: Order,
    *,
    channels: int | None = None,
    out: Array = None,
    stream: Stream = None,
    threads: int = 0,
) -> Array:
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
