"""For the ops that Python builds from slices and reshapes of an array."""

from contextlib import AbstractContextManager
from typing import Any

from ._call import dtype_name
from ._libraries import NUMPY, Foreign, Held, library_for
from ._types import Stream


class Owned:
    """An array of NumPy, PyTorch or CuPy, and what its library does with it on a call's stream."""

    def __init__(self, array: Held, argument: str, stream: Stream, is_output: bool = False) -> None:
        self._library = library_for(array)
        if isinstance(self._library, Foreign):
            raise TypeError(
                f"{argument} is a {type(array).__name__}; "
                "for this call it must be an array of NumPy, PyTorch or CuPy"
            )
        self.array: Held = self._library.plain(array, argument, is_output)
        self.shape: tuple[int, ...] = tuple(self.array.shape)
        self.dtype = dtype_name(self.array.dtype)
        self.stream = self._library.stream_for(self.array, stream)
        if is_output and self._library is NUMPY and not self.array.flags.writeable:
            raise ValueError(f"{argument} is read-only")

    def on_stream(self) -> AbstractContextManager[Any]:
        return self._library.on_stream(self.array, self.stream)

    def empty(self, shape: tuple[int, ...], dtype: str) -> Held:
        with self.on_stream():
            return self._library.empty(self.array, shape, dtype)

    def copy(self, to: Held, source: Held) -> None:
        with self.on_stream():
            self._library.copy(to, source)
