"""Pooling. A tensor's shape is (N, C, [D,] H, W), (N, [D,] H, W, C) or (N, C / 4, [D,] H, W, 4)."""

from collections.abc import Sequence
from typing import Literal

from . import _native
from ._arrays import Array, as_array, empty_like
from ._options import Stream, choice, one_or_many, run_on

Order = Literal["channels_first", "channels_last", "nc4hw4"]
PerAxis = int | Sequence[int]
_ORDERS = ("channels_first", "channels_last", "nc4hw4")
_FIRST, _LAST, _BLOCKS = range(3)


def _shape(order: int, batch: int, channels: int, sides: Sequence[int]) -> tuple[int, ...]:
    if order == _BLOCKS:
        return (batch, (channels + 3) // 4, *sides, 4)
    return (batch, *sides, channels) if order == _LAST else (batch, channels, *sides)


def _channels(order: int, shape: Sequence[int]) -> int:
    return (shape[1], shape[-1], 4 * shape[1])[order]


def pool(
    src: Array,
    kind: Literal["max", "average", "l2"],
    window: PerAxis,
    *,
    stride: PerAxis = (),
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

    A window of -1 is the whole axis. `padding` is on both sides, unless `pad_after` is given.
    """
    layout = choice("order", order, _ORDERS)
    mode = 1 + choice("padding", padding, ("same", "same_lower")) if isinstance(padding, str) else 0
    before = 0 if mode else padding
    after = before if pad_after is None else pad_after
    counted = [int(flag) for flag in one_or_many(count_padding)]
    axes = [one_or_many(value) for value in (window, stride, dilation, before, after, counted)]

    def make_out(sides: tuple[int, ...]) -> Array:
        if out is not None:
            return out
        like = as_array(src, "src")
        return empty_like(like, _shape(layout, like.shape[0], _channels(layout, like.shape), sides))

    which = choice("kind", kind, ("max", "average", "l2"))
    return _native.pool(
        src, make_out, layout, which, mode, bool(ceil), zero_point, axes, run_on(stream, threads)
    )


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
    """Converts to nc4hw4, or from it. Then `channels` says how many are real; by default, all."""
    layout, wanted = choice("order", order, _ORDERS), choice("to", to, _ORDERS)
    src = as_array(src, "src")
    if len(src.shape) < 4:
        raise ValueError(f"src has {len(src.shape)} axes; a tensor has at least four")
    if channels is None or layout != _BLOCKS:
        channels = _channels(layout, src.shape)
    if out is None:
        sides = (src.shape[2:], src.shape[1:-1], src.shape[2:-1])[layout]
        out = empty_like(src, _shape(wanted, src.shape[0], channels, sides))
    return _native.reorder(src, layout, out, wanted, channels, run_on(stream, threads))
