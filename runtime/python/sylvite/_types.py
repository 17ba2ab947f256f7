"""What the signatures take and return, for a type checker."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NoReturn, Protocol, TypeAlias

from numpy.typing import DTypeLike, NDArray


class Tensor(Protocol):
    """An array of NumPy, PyTorch, CuPy or any other library that has DLPack."""

    def __dlpack__(self, *arguments: Any, **options: Any) -> object: ...


class Picture(Protocol):
    """Anything that NumPy can read by its array interface, such as a Pillow image."""

    @property
    def __array_interface__(self) -> Mapping[str, object]: ...


class TorchStream(Protocol):
    @property
    def cuda_stream(self) -> int: ...


class CuPyStream(Protocol):
    @property
    def ptr(self) -> int: ...


class TorchType(Protocol):
    @property
    def is_floating_point(self) -> bool: ...


# `Like` is the class of a source and of its result. `Out` is that of a statistic's `out`.
if TYPE_CHECKING:
    from typing_extensions import TypeVar  # Python's own has defaults only from 3.13.

    Like = TypeVar("Like", bound=Tensor, default=NDArray[Any])
    Out = TypeVar("Out", bound=Tensor, default=NoReturn)
else:
    from typing import TypeVar

    Like, Out = TypeVar("Like", bound=Tensor), TypeVar("Out", bound=Tensor)

Array: TypeAlias = Tensor | Picture | memoryview
Source: TypeAlias = Like | Picture | memoryview
Stream: TypeAlias = int | TorchStream | CuPyStream | None
DType: TypeAlias = DTypeLike | TorchType | None
