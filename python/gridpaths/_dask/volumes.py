"""The graph of the field of a volume, whose slabs `grid_job::chunked` states."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import dask
import dask.array as da
import numpy as np
from dask.highlevelgraph import HighLevelGraph
from numpy.typing import NDArray

from .. import _native
from .._arrays import Raster
from .._request import Request, Source
from .._warnings import warn
from .chunked_request import as_it_is_now, graph_of
from .graphs import Graph, add_part, new_name, read_again
from .tiling import Box, Tiling, shape_of

SLAB_CELLS = 2**25
_Margins = NDArray[np.uint32] | None
_FIRST, _LAST = 0, 1


class _Slab(NamedTuple):
    axis: int
    whole: int
    own: tuple[int, int]
    held: tuple[int, int]

    def box(self, planes: tuple[int, int], shape: tuple[int, ...]) -> Box:
        return tuple(slice(*(planes if at == self.axis else (0, n))) for at, n in enumerate(shape))


class _Volume:
    """A request on a volume, cut into slabs."""

    def __init__(self, request: Request) -> None:
        request = as_it_is_now(request)
        self._rasters = [_as_raster(it) for it in request.sources()]
        self.shape = self._rasters[0].values.shape
        for raster in self._rasters:
            if raster.values.shape != self.shape:
                wanted = f"give it that of the map, a volume of {self.shape}"
                raise ValueError(f"{raster.name} has the shape {raster.values.shape}; {wanted}")
        arrays = [it.values for it in self._rasters if it.is_chunked]
        self.graph = graph_of(arrays)
        options = {"threads": 1, **request.options}
        self._outline = replace(request, options=options).with_sources(
            lambda it: _as_raster(it).outline()
        )
        # Five cells a side are as good as the whole for checking the options.
        corner = [min(side, 5) for side in self.shape]
        job = _open(self._outline, *(np.ones(corner, it.values.dtype) for it in self._rasters))
        warn(job.warnings)
        self.frame = job.frame
        cells = int(dask.config.get("gridpaths.slab-cells", SLAB_CELLS))
        edges = Tiling.of(arrays[0].chunks).edges
        self.slabs = [_Slab(*it) for it in job.slabs(self.shape, edges, cells)]

    def add_jobs(self, tasks: Graph, keys: Mapping[Any, Any]) -> list[tuple[Any, ...]]:
        """For each slab, a task that opens its job. `keys` has others to read than the graph's."""
        blocks: list[list[Any]] = [[] for _ in self.slabs]
        for raster in self._rasters:
            name, array = new_name("slab"), raster.values
            tiling = Tiling.of(array.chunks) if raster.is_chunked else None
            for at, slab in enumerate(self.slabs):
                key, box = (name, at), slab.box(slab.held, self.shape)
                if tiling:
                    key = add_part(tasks, key, array, tiling, box, keys)
                else:
                    tasks[key] = array[box]
                blocks[at].append(key)
        return [(partial(_open, self._outline), *its) for its in blocks]

    def add_margins(self, tasks: Graph, jobs: Sequence[Any]) -> list[Any]:
        name = new_name("margins")
        for at, (slab, job) in enumerate(zip(self.slabs, jobs, strict=True)):
            tasks[name, at] = (partial(_margins, slab), job)
        return [(name, at) for at in range(len(jobs))]


def distances(request: Request, dtype: np.dtype[Any]) -> tuple[Any, _native.Frame]:
    """The lazy field, in slabs.

    The volume is read twice, so that it never waits in memory. The first pass keeps only what lies
    after each group of slabs, as the margins of them all would take as much room as the volume.
    """
    volume, tasks = _Volume(request), Graph()
    count = len(volume.slabs)
    starts = range(0, count, math.isqrt(count - 1) + 1)
    groups = [range(start, min(start + starts.step, count)) for start in starts]
    margins = volume.add_margins(tasks, volume.add_jobs(tasks, {}))
    beyond = _add_joins(tasks, _FIRST, None, margins[: starts.step - 1 : -1])[::-1]
    after_group = [beyond[group.stop - starts.step] for group in groups]
    again, keys = read_again(volume.graph, after_group[0]) if len(groups) > 1 else ({}, {})

    jobs = volume.add_jobs(tasks, keys)
    margins = volume.add_margins(tasks, jobs)
    before, name = _add_joins(tasks, _LAST, None, margins[:-1]), new_name("distances")
    for group, outer in zip(groups, after_group, strict=True):
        after = _add_joins(tasks, _FIRST, outer, [margins[at] for at in group[:0:-1]])[::-1]
        for at, told in zip(group, after, strict=True):
            slab = volume.slabs[at]
            fill = partial(_block, slab, shape_of(slab.box(slab.own, volume.shape)), dtype)
            index = (0, at, 0) if slab.axis else (at, 0, 0)
            tasks[name, *index] = (fill, jobs[at], before[at], told)
    chunks: list[tuple[int, ...]] = [(side,) for side in volume.shape]
    chunks[volume.slabs[0].axis] = tuple(it.own[1] - it.own[0] for it in volume.slabs)
    graph = HighLevelGraph.from_collections(name, volume.graph | again | tasks)
    return da.Array(graph, name, tuple(chunks), meta=np.empty((0, 0, 0), dtype)), volume.frame


def _as_raster(source: Source) -> Raster:
    if not isinstance(source, Raster):
        raise ValueError(f"{source} cannot be a layer of a volume on Dask; give an array")
    return source


def _add_joins(tasks: Graph, side: int, outer: Any, margins: Sequence[Any]) -> list[Any]:
    """The key `outer`, and the keys of that joined with one `side` of each of `margins` in turn."""
    name, keys = new_name("beyond"), [outer]
    for at, key in enumerate(margins):
        tasks[name, at] = (partial(_joined, side), keys[-1], key)
        keys.append((name, at))
    return keys


def _joined(side: int, outer: _Margins, margins: Sequence[NDArray[np.uint32]]) -> _Margins:
    return margins[side] if outer is None else np.minimum(outer, margins[side])


def _open(outline: Request, *blocks: Any) -> _native.Job:
    values = {id(it): block for it, block in zip(outline.sources(), blocks, strict=True)}
    return outline.with_sources(lambda it: replace(_as_raster(it), values=values[id(it)])).open()


def _margins(slab: _Slab, job: _native.Job) -> list[NDArray[np.uint32]]:
    return [np.asarray(it) for it in job.margins(slab)]


def _block(
    slab: _Slab, shape: tuple[int, ...], dtype: np.dtype[Any], job: _native.Job, *told: _Margins
) -> NDArray[Any]:
    job.slab_distances_into(slab, told, out := np.empty(shape, dtype))
    return out
