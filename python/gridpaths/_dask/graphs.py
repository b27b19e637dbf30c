"""Dask's task graphs."""

import operator
import uuid
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias, TypeVar

import numpy as np
from dask.base import clone_key
from dask.core import get_dependencies, istask, subs
from dask.task_spec import GraphNode
from numpy.typing import NDArray

from .tiling import Box, Tiling, overlap, shape_of

T = TypeVar("T")
Graph: TypeAlias = dict[Any, Any]


def new_name(prefix: str) -> str:
    return f"gridpaths-{prefix}-{uuid.uuid4().hex}"


def add_part(
    graph: Graph,
    key: Any,
    array: Any,
    tiling: Tiling,
    box: Box,
    keys: Mapping[Any, Any] | None = None,
) -> Any:
    """Adds the tasks that make the `box` of an array with that `tiling`. Gives the last key.

    `keys` has others to read in place of the array's own.
    """
    places, pieces = [], []
    for index in tiling.under(box):
        block, piece = tiling.box(index), (array.name, *index)
        piece = keys.get(piece, piece) if keys else piece
        if shape_of(cut := overlap(block, box)) != shape_of(block):
            # A task of its own lets the rest of the block go.
            graph[*key, *index] = (operator.methodcaller("copy"), (operator.getitem, piece, cut))
            piece = (*key, *index)
        places.append(overlap(box, block))
        pieces.append(piece)
    if len(pieces) == 1:
        return pieces[0]
    graph[key] = (_Joiner(shape_of(box), places), *pieces)
    return key


class _Joiner:
    def __init__(self, shape: tuple[int, ...], places: Sequence[Box]) -> None:
        self._shape, self._places = shape, places

    def __call__(self, *pieces: NDArray[Any]) -> NDArray[Any]:
        whole = np.empty(self._shape, np.result_type(*pieces))
        if any(isinstance(piece, np.ma.MaskedArray) for piece in pieces):
            whole = np.ma.masked_array(whole)
        for place, piece in zip(self._places, pieces, strict=True):
            whole[place] = piece
        return whole


def read_again(graph: Graph, after: Any) -> tuple[Graph, Mapping[Any, Any]]:
    """Copies of the tasks, which wait for the keys `after`, and the new key of each old one.

    `dask.graph_manipulation.bind` is meant for this, but it shares all that precedes a `rechunk`.
    """
    if any(str(key).startswith("shuffle-barrier") for key in graph):
        # The tasks of a peer-to-peer rechunk know each other by name, so they cannot be copied.
        return {}, {}
    gate = new_name("gate")
    needs = {key: get_dependencies(graph, key) for key in graph}
    # Data that is in the graph stays shared. So does data on a cluster, which needs its own key.
    renamed = {
        key: clone_key(key, gate)
        for key, task in graph.items()
        if (needs[key] or istask(task)) and key not in needs[key]
    }
    tasks: Graph = {gate: (_first, None, after)}
    for key, new in renamed.items():
        inputs = {it: renamed[it] for it in needs[key] if it in renamed}
        task = _with_keys(graph[key], new, inputs)
        tasks[new] = task if inputs else (_first, task, gate)
    return tasks, renamed


def _with_keys(task: Any, key: Any, inputs: dict[Any, Any]) -> Any:
    """Renames a task and its `inputs`. Dask has tasks both as objects and as tuples."""
    if isinstance(task, GraphNode):
        return task.substitute(inputs, key=key)
    for old, new in inputs.items():
        task = subs(task, old, new)
    return task


def _first(value: T, *_: object) -> T:
    return value
