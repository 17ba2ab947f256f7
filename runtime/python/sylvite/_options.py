"""Python's spellings of the library's options."""

from collections.abc import Sequence
from typing import Any, TypeAlias

Stream: TypeAlias = Any  # An integer handle, or a stream of PyTorch's or CuPy's.


def handle_of(stream: Stream) -> int:
    handle = getattr(stream, "cuda_stream", getattr(stream, "ptr", stream))
    if not isinstance(handle, int):
        raise TypeError("stream must be a PyTorch or CuPy stream, or an integer handle")
    return handle


def choice(argument: str, given: str, names: tuple[str, ...]) -> int:
    """`names` are in the order of the library's enum."""
    name = str(given).lower()
    if name not in names:
        raise ValueError(f"{argument} is {given!r}; it must be one of {', '.join(names)}")
    return names.index(name)


def one_or_many(value: Any) -> Sequence[Any]:
    return value if hasattr(value, "__len__") else (value,)
