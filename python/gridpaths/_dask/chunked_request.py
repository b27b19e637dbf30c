"""A request, and the blocks of its rasters that each chunk reads."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import dask.array as da
import numpy as np
from dask.base import get_scheduler
from dask.highlevelgraph import HighLevelGraph
from dask.optimization import cull
from numpy.typing import NDArray

from .. import _native
from .._arrays import Raster, Use
from .._cells import table
from .._map import Map
from .._request import Request, Source
from .graphs import Graph, add_part, new_name
from .tiling import Box, Index, Tiling

T = TypeVar("T")


@dataclass(frozen=True)
class Recipe:
    """A request whose rasters have only their outlines. It travels to the workers."""

    request: Request
    rasters: Sequence[Raster]
    """Those among its sources, the map first."""
    stamps: Mapping[Path, object]
    """What its files were like at the call."""

    def worker(self, boxes: Sequence[Box], task: bytes, blocks: Sequence[Any]) -> _native.Worker:
        for path, stamp in self.stamps.items():
            if _stamp(path) != stamp:
                raise ValueError(f"{path} has changed since the call that was given it; call again")
        parts = {
            id(raster): raster.part(box, block)
            for raster, box, block in zip(self.rasters, boxes, blocks, strict=True)
        }
        request = self.request.with_sources(lambda it: parts.get(id(it), it))
        return _native.Worker(request.native(), task)


class ChunkedRequest:
    """The `graph` makes the blocks of every chunk."""

    def __init__(self, request: Request) -> None:
        request = as_it_is_now(request)
        rasters = [it for it in request.sources() if isinstance(it, Raster)]
        self._arrays = [it.values for it in rasters if it.is_chunked]
        if any(it.values.ndim == 3 for it in rasters):
            mend = "call `compute()` on it, or take one slice"
            raise ValueError(f"only `field` works on a volume on Dask; {mend}")
        self.graph = graph_of(self._arrays)
        main, outlines = rasters[0], {id(it): it.outline() for it in rasters}
        self.chunks = _chunks(main, self._arrays)
        """Those that a result has."""
        self.tiling = Tiling.joining(self.chunks)
        outline = request.with_sources(
            lambda it: outlines[id(it)] if it is main or _is_chunked(it) else it
        )
        self.open = partial(_client, outline, self.tiling)
        """Gives the client, which cannot be pickled."""
        self.client = self.open()
        frame = self.client.frame

        def for_workers(source: Source) -> Source:
            return (
                frame.prepare(source)
                if isinstance(source, _native.Shapes)
                else outlines.get(id(source), source)
            )

        stamps = {it: _stamp(it) for it in request.sources() if isinstance(it, Path)}
        self._recipe = Recipe(request.with_sources(for_workers), [*outlines.values()], stamps)
        self._recipe_key = new_name("recipe")
        self.graph[self._recipe_key] = self._recipe
        self._boxes: dict[Index, list[Box]] = {index: [] for index in self.tiling.indices()}
        self._keys: dict[Index, list[Any]] = {index: [] for index in self.tiling.indices()}
        for raster in rasters:
            self._add_blocks(main, raster)
        self.outside = self._add_outside(request, outline)
        """The key of the hazards that are off the map."""

    def _add_blocks(self, main: Raster, raster: Raster) -> None:
        name, array = new_name("part"), raster.values
        tiling = Tiling.of(array.chunks) if raster.is_chunked else None
        frame, layer = self.client.frame, raster.outline().layer(Use.COMPARED)
        for index in self.tiling.indices():
            box = self.tiling.box(index)
            if raster is not main:
                # One cell stands for a layer that misses the chunk.
                box = tuple(
                    slice(*it) for it in frame.window_in(layer, _ranges(box)) or [(0, 1)] * 2
                )
            key = (name, *index)
            if tiling:
                key = add_part(self.graph, key, array, tiling, box)
            else:
                self.graph[key] = array[box]
            self._boxes[index].append(box)
            self._keys[index].append(key)

    def _add_outside(self, request: Request, outline: Request) -> str:
        name, parts = new_name("outside"), list[Any]()
        for raster, index, box in _overhangs(request, self.client):
            alone = replace(outline, layers={}, options=_placing(outline))
            find = partial(_outside_of, alone, self.tiling, raster.outline(), box)
            parts.append(key := (name, len(parts)))
            self.graph[key] = (find, (raster.values.name, *index))
        own = table(self.client.outside(), 2, np.int64)
        self.graph[name] = (partial(_joined, own), *parts)
        return name

    def on_chunk(
        self, index: Index, use: Callable[[_native.Worker], Any], task: Any, keys: Any = None
    ) -> tuple[Any, ...]:
        """A Dask task that gives `use` the worker for a `task`, or for the key of one.

        `keys` has others to read in place of the graph's own.
        """
        blocks = [keys.get(key, key) if keys else key for key in self._keys[index]]
        if isinstance(task, bytes):
            return (partial(_on_chunk, use, self._boxes[index], task), self._recipe_key, *blocks)
        return (partial(_on_chunk, use, self._boxes[index]), task, self._recipe_key, *blocks)

    def compute(self, tasks: Graph, keys: Sequence[Any]) -> list[Any]:
        """The results of some `keys`, on the current scheduler."""
        # A scheduler is sent all of a graph, so it gets only the part that is needed.
        self.graph.update(tasks)
        needed, _ = cull(self.graph, list(keys))
        for key in tasks:
            del self.graph[key]
        return list(get_scheduler(collections=self._arrays)(needed, list(keys)))

    def run(self, name: str, tasks: Sequence[tuple[Index, bytes]]) -> list[bytes]:
        """The replies to the client's tasks."""
        name = new_name(name)
        graph = {(name, *at): self.on_chunk(at, reply, task) for at, task in tasks}
        return self.compute(graph, list(graph))

    def lazy(self, name: str, tasks: Graph, dtype: Any) -> Any:
        """The array whose chunks are the tasks with the keys ``(name, *index)``."""
        graph = HighLevelGraph.from_collections(name, self.graph | tasks)
        array = da.Array(graph, name, self.tiling.chunks, meta=np.empty((0, 0), dtype))
        return array.rechunk(self.chunks, method="tasks")


def graph_of(arrays: Sequence[Any]) -> Graph:
    if hasattr(arrays[0], "expr"):
        mend = "turn off Dask's setting `array.query-planning` before it is imported"
        raise ValueError(f"arrays with query planning do not work; {mend}")
    return dict(HighLevelGraph.merge(*(it.__dask_graph__() for it in arrays)))


def reply(worker: _native.Worker) -> bytes:
    return worker.reply()


def _on_chunk(
    use: Callable[[_native.Worker], T],
    boxes: Sequence[Box],
    task: bytes,
    recipe: Recipe,
    *blocks: Any,
) -> T:
    return use(recipe.worker(boxes, task, blocks))


def _client(outline: Request, tiling: Tiling) -> _native.Client:
    return _native.Client(outline.native(), tiling.edges)


def _stamp(path: Path) -> object:
    status = path.stat()
    return status.st_size, status.st_mtime_ns


def _is_chunked(source: Source) -> bool:
    return isinstance(source, Raster) and source.is_chunked


def _chunks(main: Raster, arrays: Sequence[Any]) -> Any:
    """Those of the map, or else of a layer of its shape."""
    shape = main.values.shape
    usual = da.core.normalize_chunks(arrays[0].chunksize, shape)
    return next((array.chunks for array in arrays if array.shape == shape), usual)


def as_it_is_now(request: Request) -> Request:
    """A lazy result must not see later changes to its arguments, nor need the client's tables."""

    def kept(source: Source) -> Source:
        if source is request.map:
            source = _main_raster(source)
        if isinstance(source, str | os.PathLike):
            return _native.Shapes.read(source) or Path(source).absolute()
        if isinstance(source, Raster) and not source.is_chunked:
            return replace(source, values=source.values.copy())
        return source

    return replace(request.with_sources(kept), options=request.lasting_options())


def _main_raster(source: Source) -> Raster:
    if isinstance(source, Raster):
        return source
    if isinstance(source, Map) and source._layer.is_part:
        raise ValueError("a map that was read with `bounds` does not work on Dask; slice an array")
    if isinstance(source, Map) and source.format in ("geotiff", "ascii-grid", "npy"):
        return source._as_raster()
    mend = "give an array, such as one from `rioxarray.open_rasterio(path, chunks=2048)`"
    raise ValueError(f"{source} cannot be the map on Dask; {mend}")


def _overhangs(request: Request, client: _native.Client) -> Iterator[tuple[Raster, Index, Box]]:
    """The blocks of layers of hazards that may reach past the map's edge."""
    for raster in request.layers.get("hazards", ()) if client.looks_outside else ():
        if isinstance(raster, Raster) and raster.is_chunked:
            tiling, layer = Tiling.of(raster.values.chunks), raster.outline().layer(Use.COMPARED)
            for index in tiling.under(tuple(slice(0, side) for side in raster.values.shape)):
                if not client.frame.holds(layer, _ranges(box := tiling.box(index))):
                    yield raster, index, box


def _ranges(box: Box) -> list[tuple[int, int]]:
    return [(cut.start, cut.stop) for cut in box]


def _placing(request: Request) -> dict[str, Any]:
    """The options that say where a map's cells lie, and how far apart."""
    names = {"crs", "cell_size", "ground", "no_ground", "metric"}
    return {name: value for name, value in request.options.items() if name in names}


def _outside_of(
    outline: Request, tiling: Tiling, layer: Raster, box: Box, block: Any
) -> NDArray[np.int64]:
    request = replace(
        outline, question="field", layers={"hazards": [layer.part(box, block)]}, rasters=()
    )
    return table(_client(request, tiling).outside(), 2, np.int64)


def _joined(*parts: NDArray[np.int64]) -> NDArray[np.int64]:
    return np.concatenate(parts)
