"""Every call and keyword of the Python package."""

import numpy as np
import pytest
import sylvite

RUN = {"stream": None, "threads": 1}
IMAGE = np.array([[-3, 4], [0, 11]], np.int16)
TOP = np.array([[1, 255], [0, 0]], np.uint8)


@pytest.mark.parametrize(
    ("name", "whole", "masked", "written"),
    [
        ("sum", (12,), (1,), [1]),
        ("abs_sum", (18,), (7,), [7]),
        ("sqr_sum", (146,), (25,), [25]),
        ("count_non_zero", 3, 2, [2]),
        ("norm", pytest.approx(146**0.5), 5, [5]),
        ("min_max", (-3, 11), (-3, 4), [-3, 4]),
        ("min_max_loc", (-3, 11, (0, 0), (1, 1)), (-3, 4, (0, 0), (1, 0)), [-3, 4, 0, 0, 1, 0]),
        ("mean_std_dev", ((3,), (pytest.approx(27.5**0.5),)), ((0.5,), (3.5,)), [0.5, 3.5]),
    ],
)
def test_statistics(name, whole, masked, written):
    op = getattr(sylvite, name)
    assert op(IMAGE) == whole
    assert op(src=IMAGE, mask=TOP > 0, stream=0, threads=2) == masked
    out = np.empty(len(written))
    assert op(IMAGE, mask=TOP, out=out, **RUN) is out
    assert out.tolist() == written


def test_results_have_names():
    extremes, found = sylvite.min_max(IMAGE), sylvite.min_max_loc(IMAGE)
    assert (extremes.min, extremes.max, found.min, found.max) == (-3, 11, -3, 11)
    assert (found.min_at, found.max_at) == ((0, 0), (1, 1))
    moments = sylvite.mean_std_dev(IMAGE, mask=TOP)
    assert (moments.mean, moments.std_dev) == ((0.5,), (3.5,))


def test_norms():
    other = np.array([[-3, 1], [4, 11]], np.int16)
    assert [sylvite.norm(IMAGE, "inf"), sylvite.norm(IMAGE, norm="l1")] == [11, 18]
    assert [sylvite.norm_diff(IMAGE, other), sylvite.norm_diff(IMAGE, other, "inf")] == [5, 4]
    out = np.empty(1)
    sylvite.norm_diff(src=IMAGE, other=other, norm="l2", mask=TOP, out=out, **RUN)
    assert out[0] == 3


def test_reduce():
    assert sylvite.reduce(IMAGE).dtype == np.float64
    assert sylvite.reduce(IMAGE, "avg", "column").tolist() == [[0.5], [5.5]]
    assert sylvite.reduce(IMAGE, "min").dtype == np.int16
    assert sylvite.reduce(IMAGE, "sum", dtype=np.int32).tolist() == [[-3, 15]]
    out = np.empty((1, 2), np.float32)
    assert sylvite.reduce(src=IMAGE, op="max", to="row", out=out, **RUN).tolist() == [[0, 11]]


def test_normalize():
    row = np.array([[3, 4]], np.float32)
    assert sylvite.normalize(row)[0] == pytest.approx([0.6, 0.8])
    assert sylvite.normalize(row, "min_max", 20, 10, dtype=np.uint8).tolist() == [[10, 20]]
    for norm, alpha in [("inf", 8), ("l1", 14), ("l2", 10)]:
        assert sylvite.normalize(row, norm, alpha)[0] == pytest.approx([6, 8])
    second = np.array([[False, True]])
    sylvite.normalize(src=row, norm="inf", alpha=2, beta=0, mask=second, out=row, **RUN)
    assert row.tolist() == [[3, 2]]


def test_integrals():
    row = np.array([[3, 4]], np.uint8)
    assert sylvite.integral(row).dtype == sylvite.sqr_integral(row).dtype == np.float64
    assert sylvite.integral(row, dtype=np.uint32).tolist() == [[0, 0, 0], [0, 3, 7]]
    out = np.empty((2, 3))
    assert sylvite.integral(src=row, out=out, **RUN)[1, 2] == 7
    assert sylvite.sqr_integral(src=row, out=out, **RUN)[1, 2] == 25


def test_remap():
    src = np.array([[10, 50]], np.uint8)
    x, y = np.array([[0.75, 5]], np.float32), np.zeros((1, 2), np.float32)
    assert sylvite.remap(src, x, y).tolist() == [[40, 0]]
    assert sylvite.remap(src, np.dstack([x, y]), interpolation="bilinear").tolist() == [[40, 0]]
    assert sylvite.remap(src, x, y, interpolation="floor", border="replicate").tolist() == [
        [10, 50]
    ]
    assert sylvite.remap(src, x, y, border="undefined", border_value=[1])[0, 0] == 40
    options = {"interpolation": "nearest", "border": "constant", "border_value": 7, **RUN}
    out = np.empty_like(src)
    assert sylvite.remap(src=src, map_x=x, map_y=y, out=out, **options).tolist() == [[50, 7]]
    assert sylvite.Remap(src, np.dstack([x, y])).run(src).tolist() == [[40, 0]]
    plan = sylvite.Remap(src=src, map_x=x, map_y=y, **options)
    assert plan.run(src=src + 1, out=out, **RUN).tolist() == [[51, 7]]


def test_convolve():
    src, taps = np.array([[1, 2, 8]], np.uint8), [[1, 0, -1]]
    assert sylvite.convolve(src, [[1, 0, 1]]).tolist() == [[4, 9, 4]]
    halved = sylvite.convolve(src, taps, scale=2, rounding="toward_zero", dtype=np.int16)
    assert halved.tolist() == [[0, -3, 0]]
    for border, edge in [("replicate", -1), ("reflect101", 0)]:
        assert sylvite.convolve(src, taps, border=border, dtype=np.int16)[0, 0] == edge
    assert sylvite.convolve(src, taps, border="undefined", dtype=np.int16)[0, 1] == -7
    out = np.empty((1, 3), np.int16)
    options = {"rounding": "nearest_even", "border": "constant", "border_value": 10, **RUN}
    sylvite.convolve(src=src, taps=taps, scale=2, out=out, **options)
    assert out.tolist() == [[4, -4, -4]]


def test_pool():
    row = np.array([2, 14, 8], np.float32).reshape(1, 1, 1, 3)

    def pooled(kind, **options):
        return sylvite.pool(row, kind, (1, 2), **options).ravel().tolist()

    assert sylvite.pool(row, "max", -1).item() == 14
    assert pooled("l2") == pytest.approx([10])
    assert pooled("max", stride=1, padding="same") == [14, 14, 8]
    assert pooled("max", stride=1, padding="same_lower") == [2, 14, 14]
    assert pooled("max", dilation=(1, 2), order="channels_first") == [8]
    assert pooled("max", ceil=True) == [14, 8]
    assert pooled("average", padding=(0, 1), pad_after=0, count_padding=[True, False]) == [2, 11]
    last, out = row.astype(np.uint8).reshape(1, 1, 3, 1), np.empty((1, 1, 2, 1), np.uint8)
    options = {"padding": (0, 1), "zero_point": 100, "order": "channels_last", **RUN}
    sylvite.pool(src=last, kind="average", window=(1, 2), out=out, **options)
    assert out.ravel().tolist() == [51, 11]


def test_reorder():
    planes = np.arange(1, 7, dtype=np.uint8).reshape(1, 3, 1, 2)
    blocks = sylvite.reorder(planes, "channels_first", "nc4hw4")
    assert blocks.ravel().tolist() == [1, 3, 5, 0, 2, 4, 6, 0]
    assert sylvite.pool(blocks, "max", (1, 2), order="nc4hw4").ravel().tolist() == [2, 4, 6, 0]
    out = np.empty((1, 1, 2, 3), np.uint8)
    sylvite.reorder(src=blocks, order="nc4hw4", to="channels_last", channels=3, out=out, **RUN)
    assert out.ravel().tolist() == [1, 3, 5, 2, 4, 6]


def test_errors_keep_their_types():
    with pytest.raises(ValueError):
        sylvite.sum(IMAGE, mask=TOP[:1])
    with pytest.raises(TypeError):
        sylvite.sum(IMAGE.astype(np.complex64))
