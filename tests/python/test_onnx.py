"""ONNX's published tests of its pooling operators."""

import importlib

import numpy as np
import pytest
import sylvite
from numpy.testing import assert_allclose, assert_array_equal
from onnx.backend.test.case import node
from onnx.helper import get_attribute_value

KINDS = {"AveragePool": "average", "LpPool": "lp", "MaxPool": "max"}
np.random.seed(0)  # Most cases draw their data.
for operator in KINDS:  # Each module adds its cases as it is imported.
    importlib.import_module(f"{node.__name__}.{operator.lower()}")
    importlib.import_module(f"{node.__name__}.global{operator.lower()}")
CASES = {case.name: case for case in node._NodeTestCases if "_expanded" not in case.name}
# It has no padding, but its divisors count the cells by which `ceil_mode` overhangs the input.
# PyTorch leaves those out, as we do.
WRONG = "test_averagepool_3d_dilations_large_count_include_pad_is_1_ceil_mode_is_True"


def pooled(operator, src):
    given = {one.name: get_attribute_value(one) for one in operator.attribute}
    axes = src.ndim - 2
    first = [1] if axes == 1 else []  # One axis is pooled as a row.
    pads = given.get("pads", [0] * 2 * axes)
    options = {
        "window": first + given.get("kernel_shape", [-1] * axes),
        "stride": first + given.get("strides", [1] * axes),
        "dilation": first + given.get("dilations", [1] * axes),
        "padding": [0] * len(first) + pads[:axes],
        "pad_after": [0] * len(first) + pads[axes:],
        "ceil": given.get("ceil_mode", 0),
    }
    if given.get("auto_pad", b"").startswith(b"SAME"):
        options["padding"] = "same" if given["auto_pad"] == b"SAME_UPPER" else "same_lower"
    kind = KINDS[operator.op_type.removeprefix("Global")]
    src = src[:, :, None] if first else src
    if len(operator.output) == 2:
        indexing = "in_tensor_by_columns" if given.get("storage_order") else "in_tensor"
        results = sylvite.pool_with_indices(src, kind, indexing=indexing, **options)
    else:
        counts = given.get("count_include_pad", 0)
        results = [sylvite.pool(src, kind, count_padding=counts, p=given.get("p", 2), **options)]
    return [result[:, :, 0] if first else result for result in results]


@pytest.mark.parametrize("name", CASES)
def test_the_published_answer(name, request):
    if name == WRONG:
        request.applymarker(pytest.mark.xfail(reason="its own data is wrong", strict=True))
    case = CASES[name]
    (src,), expected = case.data_sets[0]
    values, *indices = pooled(case.model.graph.node[0], src)
    assert_allclose(values, expected[0], rtol=case.rtol, atol=1e-6, strict=True)
    assert_array_equal(indices, expected[1:])


def test_no_operator_is_missing():
    assert len({case.model.graph.node[0].op_type for case in CASES.values()}) == 2 * len(KINDS)
