"""Where the chunks lie."""

import itertools
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self, TypeAlias

import dask

Index: TypeAlias = tuple[int, ...]
"""A chunk's place among the chunks."""
Box: TypeAlias = tuple[slice, ...]
"""A range of cells on each axis."""
Chunks: TypeAlias = tuple[tuple[int, ...], ...]

CHUNK_SIDE = 2048
"""Below this, a search of a chunk takes little longer than the scheduler's work for it."""


@dataclass(frozen=True)
class Tiling:
    """For each axis, the first line of each chunk and then the length."""

    edges: tuple[tuple[int, ...], ...]

    @classmethod
    def of(cls, chunks: Chunks) -> Self:
        return cls(tuple((0, *itertools.accumulate(sizes)) for sizes in chunks))

    @classmethod
    def joining(cls, chunks: Chunks) -> Self:
        """Joins small chunks, though never to many more cells than a square one would have."""
        side = int(dask.config.get("gridpaths.chunk-side", CHUNK_SIDE))
        heights, widths = chunks
        rows = _edges(heights, min(side, side * side // max(widths)))
        return cls((rows, _edges(widths, min(side, side * side // max(heights)))))

    @property
    def chunks(self) -> Chunks:
        return tuple(tuple(b - a for a, b in itertools.pairwise(it)) for it in self.edges)

    def indices(self) -> Iterator[Index]:
        return itertools.product(*(range(len(edges) - 1) for edges in self.edges))

    def box(self, index: Index) -> Box:
        return tuple(slice(it[at], it[at + 1]) for it, at in zip(self.edges, index, strict=True))

    def under(self, box: Box) -> Iterator[Index]:
        """The chunks that hold some cell of `box`."""
        spans = (
            [
                at
                for at in range(bisect_right(it, cut.start) - 1, bisect_left(it, cut.stop))
                if it[at] < it[at + 1]
            ]
            for it, cut in zip(self.edges, box, strict=True)
        )
        return itertools.product(*spans)


def shape_of(box: Box) -> tuple[int, ...]:
    return tuple(cut.stop - cut.start for cut in box)


def overlap(box: Box, other: Box) -> Box:
    """The cells that two boxes share, counted from the corner of the first."""
    return tuple(
        slice(max(own.start, its.start) - own.start, min(own.stop, its.stop) - own.start)
        for own, its in zip(box, other, strict=True)
    )


def _edges(sizes: Sequence[int], least: int) -> tuple[int, ...]:
    edges, total = [0], sum(sizes)
    for edge in itertools.accumulate(sizes):
        if edges[-1] + max(least, 1) <= edge < total:
            edges.append(edge)
    return (*edges, total)
