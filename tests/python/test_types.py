"""What a type checker makes of a user's calls."""

from mypy import api

PROGRAM = """
from typing import Any, assert_type

import numpy as np
import sylvite
from numpy.typing import NDArray

class Tensor:
    def __dlpack__(self, *, stream: int | None = None) -> object: ...

class Picture:
    @property
    def __array_interface__(self) -> dict[str, Any]: return {}

def calls(array: NDArray[Any], tensor: Tensor, picture: Picture) -> None:
    assert_type(sylvite.gaussian_blur(array, 3), NDArray[Any])
    assert_type(sylvite.add(tensor, 3, out=tensor), Tensor)
    assert_type(sylvite.convert(picture, np.float32), NDArray[Any])
    assert_type(sylvite.preprocess([tensor], 8, 8), Tensor)
    assert_type(sylvite.norm(tensor), float)
    assert_type(sylvite.min_max(array).max, float)
    sylvite.flip("photograph.png")  # type: ignore[arg-type]
    sylvite.sum(array, stream="default")  # type: ignore[arg-type]
    sylvite.box_blur(array, 3, border="mirror")  # type: ignore[arg-type]
"""


def test_a_result_has_the_class_of_its_source_and_a_wrong_argument_is_found():
    report, errors, status = api.run(["--strict", "--config-file=", "-c", PROGRAM])
    assert status == 0, report + errors
