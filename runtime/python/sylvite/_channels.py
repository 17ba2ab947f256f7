"""Images of over four channels, which the kernels take in blocks of four."""

from collections.abc import Callable
from functools import wraps
from inspect import signature
from typing import Any, TypeVar, cast

from ._libraries import Held
from ._options import one_or_many
from ._owned import Owned
from ._tensors import reorder

Op = TypeVar("Op", bound=Callable[..., Any])


def any_channels(op: Op) -> Op:
    """For an op that treats each channel of `src` on its own."""

    @wraps(op)
    def run(*given: Any, **named: Any) -> Held:
        shape: Any = getattr(given[0] if given else named.get("src"), "shape", ())
        if len(shape) != 3 or shape[2] <= 4:
            return op(*given, **named)
        return _by_blocks(op, signature(op).bind(*given, **named).arguments)

    return cast(Op, run)


def _options_by_block(op: str, options: dict[str, Any], channels: int) -> list[dict[str, Any]]:
    values = list(one_or_many(options.get("border_value", 0)))
    if len(values) == 1:
        return [options for _ in range(0, channels, 4)]
    if len(values) != channels:
        raise ValueError(
            f"{op}: border_value has {len(values)} numbers; src has {channels} channels"
        )
    values += [0, 0, 0]
    return [{**options, "border_value": values[i : i + 4]} for i in range(0, channels, 4)]


def _by_blocks(op: Callable[..., Held], options: dict[str, Any]) -> Held:
    out = options.pop("out", None)
    src = Owned(options.pop("src"), "src", options.get("stream"))
    channels = src.shape[2]
    each = _options_by_block(op.__name__, options, channels)
    written = None if out is None else Owned(out, "out", src.stream, is_output=True)
    if written and written.shape[2:] != (channels,):
        raise ValueError(f"out has the shape {written.shape}, but src has {channels} channels")

    context = {name: options[name] for name in ("stream", "threads") if name in options}
    blocks: Held = reorder(src.array[None], "channels_last", "nc4hw4", **context)[0]
    # Where there is no `out`, the first block's result shows the size and the type.
    like = written or Owned(op(blocks[0], **each[0]), "out", src.stream)
    results = like.empty((1, len(each), *like.shape[:2], 4), like.dtype)
    for i, own in enumerate(each):
        if i == 0 and not written:
            like.copy(results[0, 0], like.array)
        else:
            op(blocks[i], out=results[0, i], **own)
    whole = written.array[None] if written else None
    whole = reorder(results, "nc4hw4", "channels_last", channels=channels, out=whole, **context)
    return out if written else whole[0]
