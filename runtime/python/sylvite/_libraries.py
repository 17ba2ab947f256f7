"""What differs between the libraries that own arrays: exporting, allocating, copying, streams."""

import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np

from ._types import Stream

Held: TypeAlias = Any  # An array as its own library has it, or whatever was given as one.

_LEGACY_STREAM = 1  # DLPack's name for the stream that CUDA also calls 0.
_CUDA_MEMORY = (2, 13)  # DLPack's device types for device and managed memory.


def _handle_of(stream: Stream) -> int:
    handle = getattr(stream, "cuda_stream", getattr(stream, "ptr", stream))
    if not isinstance(handle, int | np.integer) or not 0 <= handle < 2**64:
        raise TypeError("stream must be a PyTorch or CuPy stream, or an integer handle")
    return int(handle)


class Library:
    """NumPy, and the base for the others."""

    def plain(self, array: Held, argument: str, is_output: bool) -> Held:
        """The same memory, with nothing attached that changes its meaning."""
        if isinstance(array, np.ma.MaskedArray) and np.ma.is_masked(array):
            raise ValueError(
                f"{argument} has masked elements, which would not be left out; pass "
                f"{argument}.data or {argument}.filled(), and select pixels with mask="
            )
        return np.asarray(array)

    def shows_other_values(self, array: Held) -> bool:
        """Whether what is stored differs from what it shows, which a copy then mends."""
        return False

    def may_overlap(self, array: Held, other: Held) -> bool:
        if isinstance(array, np.ndarray) and isinstance(other, np.ndarray):
            return bool(np.shares_memory(array, other))
        return array is other

    def current_stream(self, array: Held) -> int:
        return 0

    def stream_for(self, array: Held, given: Stream) -> int:
        return self.current_stream(array) if given is None else _handle_of(given)

    def on_stream(self, array: Held, stream: int) -> AbstractContextManager[Any]:
        """Within it, the library allocates and works on the array's device, on `stream`."""
        return nullcontext()

    def export(self, array: Held, argument: str, stream: int) -> Any:
        """What `_native.view` takes. Work that is put on `stream` from now on sees its values."""
        return array

    def can_copy(self, array: Held) -> bool:
        return True

    def empty(self, like: Held, shape: tuple[int, ...], dtype: str) -> Held:
        return np.empty(shape, dtype)

    def copy(self, to: Held, source: Held) -> None:
        to[...] = source

    def copy_truths(self, to: Held, source: Held) -> None:
        """Stores each true as 1, whichever byte stands for it in `source`."""
        np.not_equal(source.view(np.uint8), 0, out=to.view(np.bool_))

    def note_written(self, array: Held) -> None:
        """For a library that keeps track of changes."""


class Torch(Library):
    def __init__(self) -> None:
        self._torch = sys.modules["torch"]

    def plain(self, array: Held, argument: str, is_output: bool) -> Held:
        torch = self._torch
        if is_output and array.requires_grad and torch.is_grad_enabled():
            raise ValueError(
                f"{argument} requires a gradient, and autograd cannot follow this write; "
                f"use torch.no_grad() or {argument}.detach()"
            )
        if is_output and array.is_inference() and not torch.is_inference_mode_enabled():
            raise ValueError(f"{argument} is an inference tensor; write it in inference mode")
        return array.detach() if array.requires_grad else array

    def shows_other_values(self, array: Held) -> bool:
        return bool(array.is_neg())

    def current_stream(self, array: Held) -> int:
        if not array.is_cuda:
            return 0
        return int(self._torch.cuda.current_stream(array.device).cuda_stream)

    def _stream(self, array: Held, stream: int) -> Any:
        if stream <= _LEGACY_STREAM:
            return self._torch.cuda.default_stream(array.device)
        return self._torch.cuda.ExternalStream(stream, array.device)

    def on_stream(self, array: Held, stream: int) -> AbstractContextManager[Any]:
        if not array.is_cuda or stream == self.current_stream(array):
            return nullcontext()
        context: AbstractContextManager[Any] = self._torch.cuda.stream(self._stream(array, stream))
        return context

    def export(self, array: Held, argument: str, stream: int) -> Any:
        if array.is_conj():  # Only complex numbers have it, and their type is then refused.
            array = array.conj()
        if array.is_neg():
            array = self._torch._neg_view(array)
        if not array.is_cuda:
            return _capsule(array, argument)
        if stream != self.current_stream(array):  # Or its memory could be reused too soon.
            array.record_stream(self._stream(array, stream))
        with self._torch.cuda.device(array.device):
            return _capsule(array, argument, stream=stream or _LEGACY_STREAM)

    def empty(self, like: Held, shape: tuple[int, ...], dtype: str) -> Held:
        return like.new_empty(shape, dtype=getattr(self._torch, dtype))

    def copy_truths(self, to: Held, source: Held) -> None:
        self._torch.ne(source.view(self._torch.uint8), 0, out=to.view(self._torch.bool))

    def note_written(self, array: Held) -> None:
        # A write of no elements, so that autograd refuses a backward pass that needs the old ones.
        array[:0].zero_()


class CuPy(Library):
    def __init__(self) -> None:
        self._cupy = sys.modules["cupy"]

    def plain(self, array: Held, argument: str, is_output: bool) -> Held:
        return array

    def current_stream(self, array: Held) -> int:
        with array.device:
            return int(self._cupy.cuda.get_current_stream().ptr)

    @contextmanager
    def on_stream(self, array: Held, stream: int) -> Iterator[None]:
        is_current = stream == self.current_stream(array)
        with array.device, nullcontext() if is_current else self._cupy.cuda.ExternalStream(stream):
            yield

    def export(self, array: Held, argument: str, stream: int) -> Any:
        with array.device:
            return _capsule(array, argument, stream=stream or _LEGACY_STREAM)

    def empty(self, like: Held, shape: tuple[int, ...], dtype: str) -> Held:
        return self._cupy.empty(shape, dtype)

    def copy_truths(self, to: Held, source: Held) -> None:
        self._cupy.not_equal(source.view(np.uint8), 0, out=to.view(np.bool_))


class Foreign(Library):
    """Any other DLPack tensor or buffer. NumPy works on those in host memory."""

    def plain(self, array: Held, argument: str, is_output: bool) -> Held:
        return array

    def export(self, array: Held, argument: str, stream: int) -> Any:
        if not hasattr(array, "__dlpack__"):
            return array  # A capsule or a buffer, if it is an array at all.
        if _is_on_cuda(array):
            return _capsule(array, argument, stream=stream or _LEGACY_STREAM)
        return _capsule(array, argument)

    def can_copy(self, array: Held) -> bool:
        if hasattr(array, "__dlpack__"):
            return not _is_on_cuda(array)
        return type(array).__name__ != "PyCapsule"

    def copy(self, to: Held, source: Held) -> None:
        super().copy(_in_numpy(to), _in_numpy(source))

    def copy_truths(self, to: Held, source: Held) -> None:
        super().copy_truths(to, _in_numpy(source))


def _is_on_cuda(array: Held) -> bool:
    return hasattr(array, "__dlpack_device__") and array.__dlpack_device__()[0] in _CUDA_MEMORY


def _in_numpy(array: Held) -> Held:
    is_dlpack = hasattr(array, "__dlpack__") and not isinstance(array, np.ndarray)
    return np.from_dlpack(array) if is_dlpack else np.asarray(memoryview(array))


def _capsule(array: Held, argument: str, **stream: int) -> Any:
    try:
        try:
            return array.__dlpack__(max_version=(1, 0), **stream)
        except TypeError:  # The protocol's sign of a producer from before version 1.
            return array.__dlpack__(**stream)
    except (BufferError, RuntimeError, ValueError) as error:
        raise TypeError(f"{argument} cannot be shared through DLPack: {error}") from error


NUMPY = Library()


@lru_cache(maxsize=64)
def library_of(kind: type) -> Library:
    if issubclass(kind, np.ndarray):
        return NUMPY
    modules = {base.__module__.partition(".")[0] for base in kind.__mro__}
    if hasattr(kind, "__dlpack__") and "torch" in modules:
        return Torch()
    return CuPy() if hasattr(kind, "__dlpack__") and "cupy" in modules else Foreign()


def library_for(array: Held) -> Library:
    """NumPy also reads what has only its array interface, as a Pillow image has."""
    library = library_of(type(array))  # type: ignore[arg-type]
    if library is NUMPY or hasattr(array, "__dlpack__"):
        return library
    # Pillow's is a property that copies every pixel, so the class is asked first.
    has_interface = any(hasattr(owner, "__array_interface__") for owner in (type(array), array))
    return NUMPY if has_interface else library
