"""The Python peers of `cargo xtask bench --peers`, which runs: peers.py FUNCTION FOLDER.

Each function prepares FOLDER/input.npy off the clock, and returns the call to time. Every line of
standard input then gets one run's seconds in reply, and "answer" also writes FOLDER/answer.f64.
"""

import os
import sys
import time
from functools import partial
from importlib import import_module

PACKAGES = {"cv2": "opencv-python-headless", "skfmm": "scikit-fmm"}


def need(module):
    try:
        return import_module(module)
    except ImportError:
        print("missing", PACKAGES.get(module, module.split(".")[0]))
        sys.exit()


np = need("numpy")


def opencv_field(hazards, metric):
    cv2 = need("cv2")
    kind, mask = {
        "manhattan": (cv2.DIST_L1, 3),
        "chessboard": (cv2.DIST_C, 3),
        "euclidean": (cv2.DIST_L2, cv2.DIST_MASK_PRECISE),
    }[metric]
    return partial(
        cv2.distanceTransform,
        np.uint8(hazards == 0),
        kind,
        mask,
        dst=np.empty(hazards.shape, np.float32),
    )


def scipy_field(hazards, metric):
    ndimage = need("scipy.ndimage")
    if metric in ("manhattan", "chessboard"):
        return partial(
            ndimage.distance_transform_cdt,
            hazards == 0,
            "taxicab" if metric == "manhattan" else metric,
        )
    return partial(
        ndimage.distance_transform_edt, hazards == 0, (20, 30) if metric == "oblong" else None
    )


def scipy_sinusoidal_field(hazards):
    radius, side = 6_371_007.181, 1e6 / max(hazards.shape)
    rows, cols = np.indices(hazards.shape) + 0.5
    lat = (6e6 - side * rows) / radius
    lon = (4e6 + side * cols) / radius / np.cos(lat)
    # The sphere is only the projection's. Its latitudes are those of WGS 84.
    squash = (1 - 1 / 298.257223563) ** 2
    normal = 6_378_137 / np.sqrt(1 - (1 - squash) * np.sin(lat) ** 2)
    axes = [np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), squash * np.sin(lat)]
    points = np.stack(axes, -1) * (normal / radius)[..., None]
    tree = need("scipy.spatial").KDTree

    def solve():
        chords, _ = tree(points[hazards != 0]).query(points, workers=-1)
        return 2 * radius * np.arcsin(chords / 2)

    return solve


def opencv_safest(hazards):
    """The highest floor at which a flood from the top left reaches the bottom right."""
    cv2, transform = need("cv2"), opencv_field(hazards, "manhattan")

    def solve():
        field = transform()
        passable, impassable = 0, int(min(field[0, 0], field[-1, -1])) + 1
        while impassable - passable > 1:
            floor = (passable + impassable) // 2
            ground = np.greater_equal(field, floor).view(np.uint8)
            cv2.floodFill(ground, None, (0, 0), 0)
            if ground[-1, -1]:
                impassable = floor
            else:
                passable = floor
        return passable

    return solve


def dijkstra3d_field(rates):
    return partial(
        need("dijkstra3d").distance_field, np.asfortranarray(rates), (0, 0), connectivity=8
    )


def skfmm_times(rates, order, row, col):
    start = np.ones(rates.shape)
    start[int(row), int(col)] = 0
    return partial(need("skfmm").travel_time, start, 1 / rates.astype(float), order=int(order))


def eikonalfm_times(rates, row, col):
    """Factored and of the second order, which is its most accurate."""
    eikonalfm, speeds, start = need("eikonalfm"), 1 / rates.astype(float), (int(row), int(col))
    distances = eikonalfm.distance(rates.shape, (1.0, 1.0), start, indexing="ij")
    return lambda: distances * eikonalfm.factored_fast_marching(speeds, start, (1.0, 1.0), 2)


def fteikpy_times(rates, row, col):
    """Its speeds are those of the squares between our centres."""
    squares = rates[1:].astype(float) + rates[:-1]
    solver = need("fteikpy").Eikonal2D(4 / (squares[:, 1:] + squares[:, :-1]), (1.0, 1.0))
    # The first call compiles it.
    need("fteikpy").Eikonal2D(np.ones((9, 9)), (1.0, 1.0)).solve((4.0, 4.0))
    return lambda: solver.solve((float(row), float(col))).grid


def numpy_csv(values):
    np.savetxt("grid.csv", values, "%d", ",")
    return partial(np.loadtxt, "grid.csv", np.int32, delimiter=",")


def rasterio_geotiff(values):
    """Also writes the file that grid reads."""
    rasterio = need("rasterio")
    place = {"crs": "EPSG:32618", "transform": rasterio.Affine(30, 0, 300_000, 0, -30, 4_400_000)}
    with rasterio.open(
        "tiled.tif",
        "w",
        "GTiff",
        *values.shape[::-1],
        1,
        dtype=values.dtype,
        tiled=True,
        compress="deflate",
        **place,
    ) as file:
        file.write(values, 1)

    def read():
        with rasterio.open("tiled.tif", num_threads="all_cpus") as file:
            return file.read(1)

    return read


name, *arguments = sys.argv[1].split()
os.chdir(sys.argv[2])
call = globals()[name](np.load("input.npy"), *arguments)
print("ready", flush=True)
for request in sys.stdin:
    start = time.perf_counter()
    answer = call()
    seconds = time.perf_counter() - start
    if request.strip() == "answer":
        np.asarray(answer, np.float64).tofile("answer.f64")
    del answer
    print(seconds, flush=True)
