"""Races the Python package: `cargo xtask bench python` and `cargo xtask bench dask`.

Each job runs in a process of its own, so that its peak memory is its own. Dask has two threads.
"""

import argparse
import math
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import dask
import dask.array as da
import numpy as np
from dask.callbacks import Callback
from numpy.typing import NDArray

import gridpaths as gp

THREADS = 2
Block = Callable[[slice, slice], NDArray[Any]]
"""Makes those rows and columns of a raster."""


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    begun = time.perf_counter()
    result = work()
    return time.perf_counter() - begun, result


def peak_gib() -> float:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 2**30


def hazards(side: int) -> Block:
    """One cell in a million, so that distances cross the chunks."""
    sites = np.random.default_rng(1).integers(0, side, (max(side**2 // 10**6, 9), 2))

    def block(rows: slice, cols: slice) -> NDArray[Any]:
        marks = np.full((rows.stop - rows.start, cols.stop - cols.start), 0, np.uint8)
        own = sites - (rows.start, cols.start)
        marks[tuple(own[((own >= 0) & (own < marks.shape)).all(axis=1)].T)] = 1
        return marks

    return block


def hills(side: int) -> Block:
    """Rates from 1 to 10, bilinear between random points 64 cells apart."""
    points = np.random.default_rng(1).uniform(1, 10, (side // 64 + 2,) * 2).astype(np.float32)

    def between(values: NDArray[Any], span: slice) -> NDArray[Any]:
        before, past = np.divmod(np.arange(span.start, span.stop), 64)
        share = (past / 64).astype(np.float32)[:, None]
        return values[before] * (1 - share) + values[before + 1] * share

    return lambda rows, cols: between(between(points.T, cols).T.copy(), rows)


class Raster:
    """A Dask array that is made as it is read, and counts its readings."""

    def __init__(self, block: Block, side: int, chunk: int) -> None:
        self.whole = lambda: block(slice(0, side), slice(0, side))
        readings = self._readings = list[None]()

        def read(block_info: Any) -> NDArray[Any]:
            readings.append(None)
            return block(*(slice(*span) for span in block_info[None]["array-location"]))

        chunks = da.core.normalize_chunks(chunk, (side, side))
        self.lazy = da.map_blocks(read, chunks=chunks, meta=block(slice(0, 0), slice(0, 0)))

    def report(self, job: str, seconds: float) -> None:
        reads = len(self._readings) / self.lazy.npartitions
        print(f"{job}: {seconds:.1f} s, {reads:.1f} reads of a chunk, {peak_gib():.2f} GiB")


def field(side: int = 70_000) -> None:
    raster, measure = Raster(hazards(side), side, 4096), partial(gp.field, metric="euclidean")
    seconds, _ = timed(lambda: measure(raster.lazy).max().compute())
    raster.report(f"Euclidean field, {side}²", seconds)
    sample = hazards(4096)(slice(0, 4096), slice(0, 4096))
    alone = min(timed(lambda: measure(sample, threads=THREADS))[0] for _ in range(3))
    print(f"  {seconds / alone * sample.size / side**2:.1f} times as long a cell as in memory")


def surface(side: int = 16_384) -> None:
    raster = Raster(hills(side), side, 2048)
    solve = partial(gp.surface, start=(side * 12 // 25,) * 2, moves=8, charge="mean")
    seconds, total = timed(lambda: solve(raster.lazy).sum().compute())
    raster.report(f"Surface on hills, {side}²", seconds)
    whole = raster.whole()
    alone, costs = timed(lambda: solve(whole, threads=THREADS))
    assert math.isclose(total, costs.sum(), rel_tol=1e-9), "the surfaces differ"
    print(f"  {seconds / alone:.1f} times as long as in memory")


def safest(side: int = 100_000) -> None:
    raster = Raster(hazards(side), side, 2048)
    seconds, answer = timed(lambda: gp.safest(raster.lazy, metric="euclidean", moves=8))
    raster.report(f"Safest route, {side}²", seconds)
    print(f"  {answer}")


def scheduler(side: int = 640) -> None:
    """On chunks so small that all the time goes on stating, scheduling and starting tasks."""
    ones = da.ones((side, side), chunks=16, dtype=np.uint8)
    jobs = {"field": gp.field, "surface": gp.surface}
    for name, job in jobs.items():
        tasks = list[None]()
        count = Callback(pretask=lambda *_, tasks=tasks: tasks.append(None))
        with dask.config.set({"gridpaths.chunk-side": 1}), count:
            seconds, _ = timed(lambda job=job: job(ones).max().compute())  # type: ignore[misc]
        each = f"{1e3 * seconds / len(tasks):.2f} ms a task"
        print(f"Overhead of a {name}: {each}, {1e3 * seconds / ones.npartitions:.1f} ms a chunk")


def xarray_spatial(side: int = 4096) -> None:
    """From Zarr to Zarr. It needs `pip install xarray-spatial`, whose 0.10 needs Python 3.12."""
    import xarray as xr
    import xrspatial

    def stored(path: Path, values: NDArray[Any]) -> Any:
        coords = {"y": np.arange(side, dtype=float)[::-1], "x": np.arange(side, dtype=float)}
        xr.DataArray(values, coords, ("y", "x"), "values").chunk(side // 2).to_zarr(path)
        return xr.open_zarr(path)["values"]

    with tempfile.TemporaryDirectory() as name:
        folder, all_of, start = Path(name), slice(0, side), (side * 12 // 25,) * 2
        source = np.zeros((side, side), np.float32)
        source[start] = 1
        marks = stored(folder / "marks", hazards(side)(all_of, all_of).astype(np.float32))
        rates = stored(folder / "rates", hills(side)(all_of, all_of))
        starts = stored(folder / "starts", source)
        races = {
            "field": (lambda: gp.field(marks), lambda: xrspatial.proximity(marks)),
            "surface": (
                lambda: gp.surface(rates, start, cut_corners=True),
                lambda: xrspatial.cost_distance(starts, rates),
            ),
        }
        for job, calls in races.items():
            times = []
            for who, call in zip(("ours", "theirs"), calls, strict=True):
                write = lambda: call().rename("out").to_zarr(folder / who, mode="w")  # noqa: B023, E731
                # The first run compiles its functions.
                times.append(min(timed(write)[0] for _ in range(2)))
            ours, theirs = (xr.open_zarr(folder / who)["out"] for who in ("ours", "theirs"))
            same = float((abs(ours - theirs) <= 1e-4 * ours).mean())
            print(f"{job}: {times[0]:.2f} s, {times[1] / times[0]:.1f}×; {same:.2%} of cells agree")


def race(job: str, ours: Callable[[], Any], theirs: Callable[[], Any], rounds: int = 3) -> None:
    times = np.min([[timed(call)[0] for call in (ours, theirs)] for _ in range(rounds)], axis=0)
    print(f"{job}: {1e3 * times[0]:.3g} ms, {times[1] / times[0]:.1f}×")


def calls(side: int = 4096) -> None:
    """Whole calls in memory, against those that they replace."""
    from scipy import ndimage
    from skimage import graph

    from gridpaths import compat

    rng = np.random.default_rng(1)
    free = (rng.random((side, side)) > 0.01).astype(np.uint8)
    for image, rounds in ((free, 3), (free[:32, :32].copy(), 999)):
        edts = (partial(module.distance_transform_edt, image) for module in (compat, ndimage))
        race(f"distance_transform_edt, {len(image)}², against SciPy", *edts, rounds=rounds)
    arguments = rng.uniform(1, 10, (1500, 1500)), (0, 0), (1499, 1499)
    routes = (partial(module.route_through_array, *arguments) for module in (compat, graph))
    race("route_through_array, 1500², against scikit-image", *routes)


def volumes(side: int = 256) -> None:
    """Whole calls, with the peers on every core. It needs `pip install edt dijkstra3d`."""
    import dijkstra3d
    import edt
    from scipy import ndimage

    rng, field = np.random.default_rng(1), partial(gp.field, metric="euclidean")

    def smooth(shape: tuple[int, ...]) -> Any:
        coarse = rng.uniform(1, 10, [max(it // 16, 2) for it in shape]).astype(np.float32)
        return ndimage.zoom(coarse, np.divide(shape, coarse.shape), order=1)

    cube, wide = (side,) * 3, 16 * side
    for shape in (cube, (32,) * 3, (5, wide // 2, wide // 2), (wide, 64, 64)):
        free = ~(blobs := smooth(shape) > 5.5)
        # Sides with a small common measure are counted in integers, which is quicker.
        for sizes in (None, (2, 0.3, 0.3), (0.29, 0.1083, 0.1083))[: 3 if shape == cube else 1]:
            theirs = partial(edt.edt, free, sizes, parallel=0)
            ours = partial(field, blobs, sampling=sizes)
            race(f"Field, {shape}, cells of {sizes or 1}, against edt", ours, theirs)
    for shape in (cube, (wide, wide)):
        seeds = gp.nearest(rng.random(shape, np.float32) < 5e-5, metric="euclidean")
        labels = (seeds % 997).astype(np.uint32)
        theirs = partial(edt.edt, labels, parallel=0)
        race(f"Labels, {shape}, against edt", partial(field, labels, labels=True), theirs)
    rates, start = smooth((side * 5 // 8,) * 3), (0, 0, 0)
    steps: dict[str, Any] = {"moves": 26, "cut_corners": True}
    theirs = partial(dijkstra3d.dijkstra, rates, start, np.subtract(rates.shape, 1))
    race("Route, against dijkstra3d", partial(gp.cheapest, rates, **steps), theirs)
    theirs = partial(dijkstra3d.distance_field, rates, start)
    race("Surface, against dijkstra3d", partial(gp.surface, rates, **steps), theirs)


JOBS = {
    it.__name__: it for it in (calls, volumes, field, surface, scheduler, safest, xarray_spatial)
}
SUITES = {"python": ["calls"], "dask": ["field", "surface", "scheduler"]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", choices=SUITES)
    parser.add_argument("job", nargs="?", choices=JOBS, help="default: those of the suite")
    parser.add_argument("--size", type=int, help="the side of the raster")
    options = parser.parse_args()
    if options.job:
        with dask.config.set(scheduler="threads", num_workers=THREADS):
            JOBS[options.job](*[options.size] if options.size else [])
        return
    size = ["--size", str(options.size)] if options.size else []
    for job in SUITES[options.suite]:
        subprocess.run([sys.executable, __file__, options.suite, job, *size], check=True)


if __name__ == "__main__":
    main()
