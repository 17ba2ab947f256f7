"""Pools a chunked volume with Dask, one chunk at a time, as a cluster would."""

import dask.array as da
import numpy as np
import sylvite


def halve(volume: np.ndarray) -> np.ndarray:
    return sylvite.pool(volume[None, None], "max", 2, ceil=True, threads=1)[0, 0]


def halve_chunked(volume: da.Array) -> da.Array:
    # Chunks start on even places, so that no window lies across two of them.
    even = volume.rechunk(tuple(side + side % 2 for side in volume.chunksize))
    halves = tuple(tuple((side + 1) // 2 for side in sides) for sides in even.chunks)
    return even.map_blocks(halve, chunks=halves, meta=np.empty((0, 0, 0), volume.dtype))


if __name__ == "__main__":
    scan = da.random.default_rng(0).integers(-1000, 3000, (101, 255, 333), np.int16, chunks=75)
    pooled = halve_chunked(scan).compute()
    if not np.array_equal(pooled, halve(scan.compute())):
        raise SystemExit("the chunked result differs from the whole volume's")
    print(f"{scan.npartitions} chunks pooled to {pooled.shape}, the same as the whole volume")
