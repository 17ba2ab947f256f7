"""What only a GPU can show: PyTorch's and CuPy's own streams and graphs, and the largest sizes."""

import numpy as np
import pytest
import sylvite

torch = pytest.importorskip("torch")
pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")

DISC = [[0, 1, 1, 1, 0], *[[1] * 5] * 3, [0, 1, 1, 1, 0]]


def scaled(src, share, *options):
    return sylvite.resize(src, *(max(int(side * share), 1) for side in src.shape[::-1]), *options)


# One for each schedule. Each takes one channel of u8, and gives the same bits on every device.
OPS = {
    "threshold": lambda src: sylvite.threshold(src, 100),
    "normalize": lambda src: sylvite.normalize(src, "min_max", 10, 90),
    "to a row": lambda src: sylvite.reduce(src, "sum", "row", dtype="f64"),
    "to a column": lambda src: sylvite.reduce(src, "max", "column"),
    "integral": lambda src: sylvite.integral(src, dtype="u32").view(torch.int32),
    "convolve": lambda src: sylvite.convolve(src, [[1, 2, 3], [4, 5, 6], [7, 8, 9]], scale=45),
    "gaussian": lambda src: sylvite.gaussian_blur(src, 5),
    "long gaussian": lambda src: sylvite.gaussian_blur(src, 33),
    "box": lambda src: sylvite.box_blur(src, 41),
    "erode": lambda src: sylvite.erode(src, 15),
    "element": lambda src: sylvite.erode(src, element=DISC),
    "median": lambda src: sylvite.median_blur(src, 3),
    "equalize": sylvite.equalize,
    "nearest": lambda src: scaled(src, 0.9, "nearest"),
    "bilinear": lambda src: scaled(src, 0.9),
    "bicubic": lambda src: scaled(src, 1.01, "bicubic"),
    "warp": lambda src: sylvite.warp_affine(src, [[1, 0, 0.3], [0, 1, -0.2]]),
    "flip": lambda src: sylvite.flip(src, True, True),
    "transpose": sylvite.transpose,
    "pad": lambda src: sylvite.pad(src, 1, border="replicate"),
    "pool": lambda src: sylvite.pool(src[None, None], "max", 3, stride=2, padding=1),
}


def noise(shape):
    return torch.randint(0, 256, shape, dtype=torch.uint8, device="cuda")


@pytest.mark.parametrize("op", OPS.values(), ids=OPS)
def test_an_op_follows_the_work_on_the_current_stream(op):
    src = noise((700, 900))
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(20_000_000)
        late = 255 - src
        result = op(late).cpu()
    assert torch.equal(result, op(255 - src.cpu()))


@pytest.mark.parametrize("name", ["threshold", "gaussian", "box", "bicubic", "warp", "pool"])
def test_a_graph_replays_an_op_on_new_pixels(name):
    src, graph = noise((700, 900)), torch.cuda.CUDAGraph()
    OPS[name](src)
    with torch.cuda.graph(graph):
        result = OPS[name](src)
    src.copy_(noise(src.shape))
    graph.replay()
    assert torch.equal(result.cpu(), OPS[name](src.cpu()))


def test_cupy_arrays_stay_on_their_stream():
    cupy = pytest.importorskip("cupy")
    src = np.random.default_rng(0).integers(0, 256, (700, 900, 3), np.uint8)
    with cupy.cuda.Stream(non_blocking=True):
        result = sylvite.gaussian_blur(255 - cupy.asarray(src)[:, ::-1], 5).get()
    np.testing.assert_array_equal(result, sylvite.gaussian_blur(255 - src[:, ::-1], 5))


@pytest.fixture(scope="module", params=[(46400, 46400), (1, 10**7), (10**7, 1)], ids=str)
def largest(request):
    if torch.cuda.mem_get_info()[0] < 32 << 30:
        pytest.skip("it needs 32 GB on the GPU")
    src = noise(request.param)
    return src, src.cpu()


@pytest.mark.parametrize("op", OPS.values(), ids=OPS)
def test_the_largest_sizes_give_a_cpus_bits(largest, op):
    on_gpu, on_cpu = largest
    assert torch.equal(op(on_gpu), op(on_cpu).cuda())


def test_the_largest_sizes_give_a_cpus_statistics(largest):
    for statistic in (sylvite.sum, sylvite.count_non_zero, sylvite.min_max_loc, sylvite.otsu_level):
        np.testing.assert_equal(*map(statistic, largest))
