"""Replacements for functions of SciPy, `edt` and scikit-image, in one to three dimensions.

Each has its original's signature, types and errors, so only the import changes. Among equals,
another index or route may be given.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._answer import Answer
from ._arrays import Use, can_be_filled, laid_out
from ._request import Request

__all__ = [
    "distance_transform_cdt",
    "distance_transform_edt",
    "edt",
    "edtsq",
    "route_through_array",
    "sdf",
]

_HIGHEST_RATE = 1e100
"""No search takes a higher one. Users close a cell with the largest float, which is higher."""
_CHAMFER_METRICS = {
    "chessboard": "chessboard",
    "taxicab": "manhattan",
    "cityblock": "manhattan",
    "manhattan": "manhattan",
}


def distance_transform_edt(
    input: ArrayLike,
    sampling: float | Iterable[float] | None = None,
    return_distances: bool = True,
    return_indices: bool = False,
    distances: NDArray[np.float64] | None = None,
    indices: NDArray[np.int32] | None = None,
) -> Any:
    """Measure each element's exact Euclidean distance to the nearest zero, as SciPy does.

    Parameters
    ----------
    input : array_like
        An array of one to three dimensions.
    sampling : float or sequence of float, optional
        The spacing of the elements, for all axes or for each. It may not be 0.
    return_distances, return_indices : bool, optional
        Which results to make.
    distances : ndarray of float64, optional
        An array of the input's shape, to fill in place of returning one.
    indices : ndarray of int32, optional
        Likewise, with the shape ``(input.ndim, *input.shape)``.

    Returns
    -------
    distances : ndarray of float64
        They are infinite if there is no zero, where SciPy's have no meaning.
    indices : ndarray of int32
        The position of a nearest zero on each axis, or -1 if there is none.

    Examples
    --------
    >>> distance_transform_edt([[0, 1, 1]], sampling=0.5)
    array([[0. , 0.5, 1. ]])
    """
    image = _image(input)
    results = _Results.of(
        image, np.float64, RuntimeError, (return_distances, return_indices), (distances, indices)
    )
    if not results.fill(image, _Measure("euclidean", _sides("sampling", sampling, image.ndim))):
        results.fill_without_zero(np.inf, -1)
    return results.returned()


def distance_transform_cdt(
    input: ArrayLike,
    metric: str | ArrayLike = "chessboard",
    return_distances: bool = True,
    return_indices: bool = False,
    distances: NDArray[np.int32] | None = None,
    indices: NDArray[np.int32] | None = None,
) -> Any:
    """Measure each element's chamfer distance to the nearest zero, as SciPy does.

    Parameters
    ----------
    input : array_like
        An array of one to three dimensions.
    metric : {"chessboard", "taxicab", "cityblock", "manhattan"} or array_like, optional
        An array must be the structuring element of one of those.
    return_distances, return_indices : bool, optional
        Which results to make.
    distances : ndarray of int32, optional
        An array of the input's shape, to fill in place of returning one.
    indices : ndarray of int32, optional
        Likewise, with the shape ``(input.ndim, *input.shape)``.

    Returns
    -------
    distances : ndarray of int32
        They are -1 if there is no zero.
    indices : ndarray of int32
        The position of a nearest zero on each axis, or the element's own if there is none.

    Examples
    --------
    >>> distance_transform_cdt([[0, 1], [1, 1]], "taxicab").tolist()
    [[0, 1], [1, 2]]
    """
    image = _image(input)
    results = _Results.of(
        image, np.int32, ValueError, (return_distances, return_indices), (distances, indices)
    )
    if not results.fill(image, _Measure(_chamfer_metric(metric, image.ndim))):
        results.fill_without_zero(-1, np.indices(image.shape) if return_indices else 0)
    return results.returned()


def edt(
    data: ArrayLike,
    anisotropy: float | Iterable[float] | None = None,
    black_border: bool = False,
    parallel: int = 1,
    voxel_graph: None = None,
    order: str | None = None,
) -> NDArray[np.float32]:
    """Measure each element's Euclidean distance to the nearest other label, as `edt.edt` does.

    Parameters
    ----------
    data : array_like
        Labels, in one to three dimensions. 0 is the background.
    anisotropy : float or sequence of float, optional
        The spacing of the elements, for all axes or for each.
    black_border : bool, optional
        Whether background lies just outside.
    parallel, order : optional
        They change nothing. Every core is used.
    voxel_graph : None
        It is not supported.

    Returns
    -------
    ndarray of float32
        It is 0 in the background, and infinite with no other label in reach.

    Examples
    --------
    >>> edt([0, 7, 7, 7, 9]).tolist()
    [0.0, 1.0, 2.0, 1.0, 1.0]
    """
    return _to_other_labels(data, anisotropy, black_border, voxel_graph, is_squared=False)


def edtsq(
    data: ArrayLike,
    anisotropy: float | Iterable[float] | None = None,
    black_border: bool = False,
    parallel: int = 1,
    voxel_graph: None = None,
    order: str | None = None,
) -> NDArray[np.float32]:
    """Give the squares of the distances of `edt`, as `edt.edtsq` does."""
    return _to_other_labels(data, anisotropy, black_border, voxel_graph, is_squared=True)


def sdf(
    data: ArrayLike,
    anisotropy: float | Iterable[float] | None = None,
    black_border: bool = False,
    parallel: int = 1,
    voxel_graph: None = None,
    order: str | None = None,
) -> NDArray[np.float32]:
    """Give the distances of `edt`, less those of the background, as `edt.sdf` does."""
    inside = edt(data, anisotropy, black_border, voxel_graph=voxel_graph)
    inside -= edt(np.asarray(data) == 0, anisotropy, black_border)
    return inside


def _to_other_labels(
    data: ArrayLike, anisotropy: Any, has_border: bool, voxel_graph: object, *, is_squared: bool
) -> NDArray[np.float32]:
    if voxel_graph is not None:
        raise ValueError("`voxel_graph` is not supported")
    labels = _image(data)
    if labels.flags.f_contiguous and not labels.flags.c_contiguous:
        turned = list(anisotropy)[::-1] if np.iterable(anisotropy) else anisotropy
        return _to_other_labels(labels.T, turned, has_border, None, is_squared=is_squared).T
    sides, has_labels = _sides("anisotropy", anisotropy, labels.ndim), labels.dtype != bool
    if labels.ndim == 1 and has_border:
        # As a row, it would have a border above and below too.
        padded = np.pad(labels, 1)
        return _to_other_labels(padded, anisotropy, False, None, is_squared=is_squared)[1:-1]
    results = _Results(distances := np.empty(labels.shape, np.float32), None, [])
    if not results.fill(
        labels, _Measure("euclidean", sides, has_labels, bool(has_border), is_squared)
    ):
        results.fill_without_zero(np.inf, -1)
    return distances


def route_through_array(
    array: ArrayLike,
    start: Iterable[int],
    end: Iterable[int],
    fully_connected: bool = True,
    geometric: bool = True,
) -> tuple[list[tuple[int, ...]], float]:
    """Find the cheapest route through an array of costs, as scikit-image does.

    Parameters
    ----------
    array : array_like
        Costs, in one to three dimensions. A cell is closed if its cost is negative, NaN or over
        1e100.
    start, end : sequence of int
        The ends. A negative index counts from the last.
    fully_connected : bool, optional
        Whether steps may be diagonal.
    geometric : bool, optional
        If true, a step costs its length times the mean of its two cells. Otherwise a route costs
        the sum of its cells.

    Returns
    -------
    path : list of tuple
        The cells from `start` to `end`.
    cost : float
        What it costs.

    Raises
    ------
    ValueError
        If an end is outside the array or closed, or there is no route.

    Examples
    --------
    >>> path, cost = route_through_array([[1, 3], [10, 12]], (0, 0), (1, 1), False)
    >>> path, float(cost)
    ([(0, 0), (0, 1), (1, 1)], 9.5)
    """
    costs = np.asarray(array)
    _check_dimensions(costs)
    first, last = _cell("start", start, costs.shape), _cell("end", end, costs.shape)
    rates = np.atleast_2d(costs)
    options: dict[str, Any] = {
        "start": first,
        "goal": last,
        "charge": "mean" if geometric else "enter",
    }
    if fully_connected:
        options |= {"moves": 3**rates.ndim - 1, "cut_corners": True, "equal_steps": not geometric}
    closed = (rates < 0) | (rates > _HIGHEST_RATE) if rates.dtype == np.float64 else rates < 0
    answer = Answer(Request.of("cheapest", rates, options | {"walls": closed}).open().solve())
    if answer.reason == "start_blocked":
        raise ValueError(f"the start is closed, as its cost is {rates[first]}")
    if answer.reason:
        raise ValueError("no minimum-cost path was found to the specified end point")
    path = list(zip(*answer.cells.T[-costs.ndim :].tolist(), strict=True))
    return path, np.float64(answer.cost + (0.0 if geometric else float(rates[first])))


class _Measure(NamedTuple):
    """How a transform measures."""

    metric: str
    sides: tuple[float, float, float] = (1.0, 1.0, 1.0)
    """The depth, the height and the width of a cell."""
    has_labels: bool = False
    has_border: bool = False
    is_squared: bool = False


@dataclass
class _Results:
    """The arrays that a transform fills, and those of them that it returns."""

    distances: NDArray[Any] | None
    indices: NDArray[Any] | None
    made: list[NDArray[Any]]

    @staticmethod
    def of(
        image: NDArray[Any],
        dtype: type,
        misfit: type[Exception],
        wanted: tuple[bool, bool],
        given: tuple[object, object],
    ) -> "_Results":
        if not any(wanted):
            raise RuntimeError("at least one of return_distances and return_indices must be True")
        made: list[NDArray[Any]] = []

        def array(name: str, which: int, shape: tuple[int, ...], dtype: type) -> Any:
            own = given[which]
            if not isinstance(own, np.ndarray):
                if not wanted[which]:
                    return None
                made.append(np.empty(shape, dtype))
                return made[-1]
            if not wanted[which]:
                raise RuntimeError(f"return_{name} must be True if {name} is supplied")
            if own.shape != shape:
                raise misfit(f"{name} array has wrong shape: it is {own.shape}, not {shape}")
            if own.dtype.type != dtype:
                raise misfit(f"{name} array must be {np.dtype(dtype)}, and is {own.dtype}")
            return own

        distances = array("distances", 0, image.shape, dtype)
        return _Results(distances, array("indices", 1, (image.ndim, *image.shape), np.int32), made)

    def fill(self, image: NDArray[Any], measure: _Measure) -> bool:
        """Whether there was anything to measure to."""
        if not image.size:
            return False
        rows = laid_out(_rows(image), Use.COMPARED)
        target = direct = None if self.distances is None else _rows(self.distances)
        if target is not None and not can_be_filled(target):
            direct = np.empty(rows.shape, target.dtype.type)
        nearest = None if self.indices is None else np.empty(rows.shape, np.int64)
        if not _native.zero_transform(rows, measure, direct, nearest):
            return False
        if target is not None and direct is not target:
            target[...] = direct
        if self.indices is not None and nearest is not None:
            for axis in range(image.ndim - 1, 0, -1):
                rest = self.indices[0] if axis == 1 else nearest
                np.divmod(nearest, image.shape[axis], rest, self.indices[axis], casting="unsafe")
            if image.ndim == 1:
                self.indices[...] = nearest
        return True

    def fill_without_zero(self, distance: float, indices: ArrayLike) -> None:
        if self.distances is not None:
            self.distances[...] = distance
        if self.indices is not None:
            self.indices[...] = indices

    def returned(self) -> Any:
        return tuple(self.made) if len(self.made) == 2 else next(iter(self.made), None)


def _image(given: ArrayLike) -> NDArray[Any]:
    image = np.asarray(given)
    if not image.ndim:
        image = image[None]
    _check_dimensions(image)
    return image if image.dtype.kind in "biuf" and image.itemsize <= 8 else image.astype(bool)


def _rows(array: NDArray[Any]) -> NDArray[Any]:
    return array if array.ndim > 1 else array[None]


def _check_dimensions(array: NDArray[Any]) -> None:
    if array.ndim not in (1, 2, 3):
        raise ValueError(f"the array has {array.ndim} dimensions, and only 1 to 3 are supported")


def _sides(name: str, sampling: Any, ndim: int) -> tuple[float, float, float]:
    if sampling is None:
        return 1.0, 1.0, 1.0
    sides = [
        abs(float(side)) for side in (sampling if np.iterable(sampling) else [sampling] * ndim)
    ]
    if len(sides) != ndim:
        raise RuntimeError(f"{name} has {len(sides)} numbers, and the input {ndim} dimensions")
    if not all(0 < side < np.inf for side in sides):
        raise ValueError(f"{name} is {sampling}, and must be finite and not 0")
    return sides[0 if ndim == 3 else -1], sides[max(ndim - 2, 0)], sides[-1]


def _chamfer_metric(metric: str | ArrayLike, ndim: int) -> str:
    if isinstance(metric, str):
        if metric not in _CHAMFER_METRICS:
            names = ", ".join(_CHAMFER_METRICS)
            raise ValueError(f"invalid metric provided: {metric!r}; use one of {names}")
        return _CHAMFER_METRICS[metric]
    element = np.asarray(metric).astype(bool)
    if element.shape != (3,) * ndim:
        raise ValueError(f"metric sizes must be equal to 3, on each of {ndim} axes")
    sides = np.abs(np.indices(element.shape) - 1).sum(axis=0)
    for name, neighbours in (("chessboard", sides > 0), ("manhattan", sides == 1)):
        if np.array_equal(element & (sides > 0), neighbours):
            return name
    raise ValueError("metric must be the structuring element of 'taxicab' or of 'chessboard'")


def _cell(name: str, index: Iterable[int], shape: tuple[int, ...]) -> tuple[int, ...]:
    cell = [int(position) for position in index]
    if len(cell) != len(shape) or not all(-n <= at < n for at, n in zip(cell, shape, strict=True)):
        raise ValueError(f"{name} points must all be within the costs array, and {cell} is not")
    return (0,) * (len(shape) == 1) + tuple(at % n for at, n in zip(cell, shape, strict=True))
