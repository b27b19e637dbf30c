"""The graph of each question."""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import _native
from .._answer import delivered
from .._arrays import Raster
from .._request import Request
from .._warnings import warn
from . import volumes
from .chunked_request import ChunkedRequest, reply
from .graphs import Graph, new_name, read_again
from .tiling import Box, shape_of

_Fill = Callable[[_native.Worker, NDArray[Any]], None]


class Lazy(NamedTuple):
    """A Dask array, and where its cells lie."""

    values: Any
    frame: _native.Frame


def distances(request: Request, dtype: np.dtype[Any]) -> Lazy:
    if any(isinstance(it, Raster) and it.values.ndim == 3 for it in request.sources()):
        values, frame = volumes.distances(request, dtype.newbyteorder("="))
    else:
        values, frame = _field(request, "distances", _fill, dtype.newbyteorder("="))
    return Lazy(values.astype(dtype), frame)


def nearest(request: Request) -> Lazy:
    return _field(request, "nearest", _fill_nearest, np.dtype(np.int64))


def answer(request: Request) -> _native.Solution:
    solution = _search(ChunkedRequest(request))[0]
    solution.protect(request.paths())
    return solution


def costs(request: Request) -> Lazy:
    chunked, (raster,) = ChunkedRequest(request), request.rasters
    solution, fills, highest_label = _search(chunked)
    solution.protect(request.paths())
    delivered(solution)
    labels = np.int32 if highest_label < 2**31 else np.int64
    name, dtype = new_name(raster), np.dtype(labels if raster == "allocation" else np.float64)
    tasks = {
        (name, *at): chunked.on_chunk(
            at, partial(_block, _fill, chunked.tiling.box(at), dtype), task
        )
        for at, task in zip(chunked.tiling.indices(), fills, strict=True)
    }
    return Lazy(chunked.lazy(name, tasks, dtype), chunked.client.frame)


def _search(chunked: ChunkedRequest) -> tuple[_native.Solution, list[bytes], int]:
    (outside,) = chunked.compute({}, [chunked.outside])
    return chunked.client.search(outside, chunked.run)


def _field(request: Request, result: str, fill: _Fill, dtype: np.dtype[Any]) -> Lazy:
    chunked = ChunkedRequest(request)
    warn(chunked.client.warnings)
    indices = list(chunked.tiling.indices())
    first, second, name = new_name("outermost"), new_name("beyond"), new_name(result)
    tasks: Graph = {
        (first, *at): chunked.on_chunk(at, reply, task)
        for at, task in zip(indices, chunked.client.first_pass(), strict=True)
    }
    tasks[second] = (partial(_second_pass, chunked.open), list(tasks), chunked.outside)
    parts = [(second + "-part", position) for position in range(len(indices))]
    # If both passes shared one reading, every chunk would wait in memory between them. It would
    # too if it could be read before its part was ready.
    again, keys = read_again(chunked.graph, after=parts)
    for position, (at, part) in enumerate(zip(indices, parts, strict=True)):
        tasks[part] = (operator.itemgetter(position), second)
        block = partial(_block, fill, chunked.tiling.box(at), dtype)
        tasks[name, *at] = chunked.on_chunk(at, block, part, keys)
    return Lazy(chunked.lazy(name, tasks | again, dtype), chunked.client.frame)


def _second_pass(
    client: Callable[[], _native.Client], replies: list[bytes], outside: NDArray[np.int64]
) -> list[bytes]:
    return client().second_pass(replies, outside)


def _fill(worker: _native.Worker, out: NDArray[Any]) -> None:
    worker.fill(out)


def _fill_nearest(worker: _native.Worker, out: NDArray[Any]) -> None:
    worker.fill_nearest(out)


def _block(fill: _Fill, box: Box, dtype: np.dtype[Any], worker: _native.Worker) -> NDArray[Any]:
    fill(worker, out := np.empty(shape_of(box), dtype))
    return out
