"""The questions whose answer is a value for every cell."""

from collections.abc import Mapping
from functools import partial
from typing import Any, Unpack

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ._answer import delivered
from ._arrays import can_be_filled
from ._options import CorridorOptions, FieldOptions, NearestOptions, SurfaceOptions
from ._request import RasterName, Request, draw
from ._signature import with_options
from ._template import Template
from ._types import AnyArray, Cells, MapLike


@with_options
def field(
    map: MapLike,
    *,
    dtype: DTypeLike | None = None,
    out: NDArray[Any] | None = None,
    **options: Unpack[FieldOptions],
) -> AnyArray:
    """Measure each cell's exact distance to the nearest hazard, from centre to centre.

    Parameters
    ----------
    map : array_like, DataArray, Map or path
        Its values that are not 0 are the hazards, unless others are named.
    dtype : dtype, optional
        ``float32``, ``float64``, or an integer type if every distance is whole and fits. The
        default is ``float32``, or with `squared` ``float64``.
    out : ndarray, optional
        An array of the map's shape to fill. Its type is then the `dtype`.

    Returns
    -------
    ndarray, DataArray or Dask array
        The distances, infinite where there is no hazard. It is `out` if that was given.

    Examples
    --------
    >>> field([[1, 0, 0], [0, 0, 0]], metric="euclidean", squared=True, dtype=int)
    array([[0, 1, 4],
           [1, 2, 5]])
    """
    request, dtype = Request.of("field", map, options), _distance_type(dtype, out, options)
    template = Template.of(map, options.get("crs"))
    if request.is_chunked:
        from . import _dask

        if out is not None:
            raise ValueError("`out` does not work on Dask; give the result to `dask.array.store`")
        return template.filled("distance", *_dask.distances(request, dtype))
    job = request.open()
    if out is not None and out.shape != job.frame.shape:
        raise ValueError(f"`out` has the shape {out.shape}; give it the map's, {job.frame.shape}")
    delivered(job.solve())
    # Labels are read while the distances are written.
    if out is not None and can_be_filled(out) and not options.get("labels"):
        job.distances_into(out)
        return out
    distances = np.empty(job.frame.shape, dtype.newbyteorder("="))
    job.distances_into(distances)
    if out is not None:
        out[...] = distances
        return out
    return template.filled("distance", distances.astype(dtype, copy=False), job.frame)


def _distance_type(
    dtype: DTypeLike | None, out: NDArray[Any] | None, options: FieldOptions
) -> np.dtype[Any]:
    if out is not None:
        if not isinstance(out, np.ndarray):
            raise TypeError(f"`out` is a {type(out).__name__}; give a NumPy array")
        if not out.flags.writeable:
            raise ValueError("`out` is read-only; give an array that can be written to")
        if dtype is not None and np.dtype(dtype) != out.dtype:
            raise TypeError(f"`out` holds {out.dtype}, not {np.dtype(dtype)}; leave `dtype` out")
        dtype = out.dtype
    # A float32 would round the squares of distances from 4097 up.
    usual = np.float64 if options.get("squared") else np.float32
    chosen = np.dtype(usual if dtype is None else dtype)
    if chosen.kind not in "iu" and chosen.name not in ("float32", "float64"):
        raise TypeError(f"distances cannot be {chosen}; choose float32, float64 or an integer type")
    return chosen


@with_options
def nearest(map: MapLike, **options: Unpack[NearestOptions]) -> AnyArray:
    """Find each cell's nearest hazard.

    Parameters
    ----------
    map : array_like, DataArray, Map or path
        Its values that are not 0 are the hazards, unless others are named.

    Returns
    -------
    ndarray, DataArray or Dask array of int64
        The hazard's flat index, as NumPy counts it, or -1 where there is none or it is the border.

    Examples
    --------
    >>> nearest([[1, 0, 0, 1]])
    array([[0, 0, 3, 3]])
    """
    request = Request.of("field", map, options)
    template = Template.of(map, options.get("crs"))
    if request.is_chunked:
        from . import _dask

        return template.filled("nearest", *_dask.nearest(request))
    job = request.open()
    delivered(job.solve())
    indices = np.empty(job.frame.shape, np.int64)
    job.nearest_into(indices)
    return template.filled("nearest", indices, job.frame)


@with_options
def surface(
    rates: MapLike, start: Cells | None = None, **options: Unpack[SurfaceOptions]
) -> AnyArray:
    """Find each cell's least cost from any start.

    Parameters
    ----------
    rates : array_like, DataArray, Map or path
        What a unit of length costs in each cell. NaN and infinity are walls.
    start : (row, col) or a sequence of them, optional
        The starts. The default is the top left.

    Returns
    -------
    ndarray, DataArray or Dask array of float64
        The costs, infinite where a cell is out of reach.

    Raises
    ------
    NoRoute
        If every start is blocked.

    Examples
    --------
    >>> surface([[1, 5, 1, 1]], [(0, 0), (0, 3)])
    array([[0., 5., 1., 0.]])
    """
    return _costs("surface", rates, {"start": start, **options})


@with_options
def allocation(
    rates: MapLike, start: Cells | None = None, **options: Unpack[SurfaceOptions]
) -> AnyArray:
    """Find each cell's cheapest start.

    Parameters
    ----------
    rates : array_like, DataArray, Map or path
        What a unit of length costs in each cell. NaN and infinity are walls.
    start : (row, col) or a sequence of them, optional
        The starts. The default is the top left.

    Returns
    -------
    ndarray, DataArray or Dask array of integers
        The start's position, counted from 0, or -1 where a cell is out of reach. Places whose ids
        are all whole numbers from 0 up are given by those.

    Raises
    ------
    NoRoute
        If every start is blocked.

    Examples
    --------
    >>> allocation([[1, 5, 1, 1]], [(0, 0), (0, 3)]).tolist()
    [[0, 0, 1, 1]]
    """
    return _costs("allocation", rates, {"start": start, **options})


@with_options
def corridor(
    rates: MapLike,
    start: Cells | None = None,
    goal: Cells | None = None,
    **options: Unpack[CorridorOptions],
) -> AnyArray:
    """Find, for each cell, the cost of the best route through it.

    Parameters
    ----------
    rates : array_like, DataArray, Map or path
        What a unit of length costs in each cell. NaN and infinity are walls.
    start, goal : (row, col) or a sequence of them, optional
        The ends. They default to the top left and the bottom right.

    Returns
    -------
    ndarray or DataArray of float64
        The costs, infinite where no route passes.

    Raises
    ------
    NoRoute
        With the `reason`.

    Examples
    --------
    >>> corridor([[1, 1], [5, 1]], (0, 0), (1, 1))
    array([[2., 2.],
           [6., 2.]])
    """
    return _costs("corridor", rates, {"start": start, "goal": goal, **options})


def _costs(name: RasterName, rates: MapLike, options: Mapping[str, Any]) -> AnyArray:
    request = Request.of("cheapest", rates, options, name)
    template = Template.of(rates, options.get("crs"))
    if request.is_chunked:
        from . import _dask

        return template.filled(name, *_dask.costs(request))
    job = request.open()
    solution = job.solve()
    delivered(solution, partial(draw, "cheapest", rates, options))
    return template.filled(name, np.asarray(solution.take_raster(name)), job.frame)
