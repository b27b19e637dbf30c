"""Writes a few small files of each format into corpus/, for the fuzzer to start from.

Needs numpy, pillow, rasterio, shapely and tifffile.
"""

import io
import json
import zipfile
from pathlib import Path

import numpy as np
import rasterio
import shapely
import tifffile
from PIL import Image
from rasterio.crs import CRS

TEXTS = {
    "grid": [
        'title\n,a,b\n0,1.5,"2"\n1,NA,4\n',
        "sep=;\n1,5;2;\n3;4;\n;;\n",
        "| a | b |\n|---|---|\n| 5 | 6 |\n",
        "# note\nS.#\n→v.\n#.G\n",
        "Input: grid = [[0, 1], ['2', null]], health = 2",
        '{"grid": ["\\u2192.", "#1"]}',
        "[0 1]\n[2 3]\n",
        "P2 2 2 9 1 2 3 4",
        "P1 2 2 1001",
        "#####\n#S  #\n# #G#\n",
        "['####', '#a |']",
        ',"a\nb",c\n"x\ny",1,2\n',
        "voxel 3 2 4\n0 1 3\n2 0 0\n",
        "[[[0, 'S'], ['#', 2]], [[null, 1], [3, 'G']]]",
        "type octile\nheight 2\nwidth 3\nmap\n.@G\nTSW\n",
        "image: a.pgm\nresolution: 1\norigin: [0, &a 0, *a]\nnegate: 0\n"
        "occupied_thresh: 0.6\nfree_thresh: 0.2\nmode: scale\n",
    ],
    "side_files": [
        "value,cost\n0,1\n1,2.5\n-1,wall\n2,1\n11,300\n12,0\n",
        "from_row;from_col;to_row;to_col\n0;0;1;1\n",
        "version 1\n0\ta.map\t3\t2\t0\t0\t2\t1\t2.41\n",
        "version 1\na.3dmap\n0 0 0 2 1 1 2.73 1\n",
        "from_slice,from_row,from_col,to_slice,to_row,to_col\n0,0,0,1,1,2\n",
        "id,slice,row,col\na,1,0,2\n",
        "1,2..11,..0",
        "a..z=1..26",
        'value,cost,name\n..0,1,"a\nb"\n0..5,2,c\n5..,inf,d\n',
        "grade;factor\n-10%;1,5\n20;3\n",
        "name,from_lon,from_lat,to_lon,to_lat\n=a,0.5,0.5,2.5,1.5\n",
        "id,x,y,cost\na,0.5,0.5,-1\n7,2.5,1.5,3\n",
        '{"type":"FeatureCollection","features":[{"type":"Feature","properties":{"id":4,"cost":1},'
        '"geometry":{"type":"Polygon","coordinates":[[[0,0],[3,0],[2,2],[0,0]]]}}]}',
        '{"type":"GeometryCollection","geometries":[{"type":"Point","coordinates":[1,1]},'
        '{"type":"MultiLineString","coordinates":[[[0,0],[2.5,1.5]]]}]}',
    ],
    "ascii_grid": [
        "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\nNODATA_value -9\n1 2,5\n-9 4\n",
        "NCOLS 2\nNROWS 1\nXLLCENTER 0\nYLLCENTER 0\ndx 1\ndy 2\n1 nan\n",
        "north: 2\nsouth: 0\neast: 2\nwest: 0\nrows: 2\ncols: 2\nnull: *\n1 *\n3 4\n",
    ],
}
AUX_XML = (
    "<PAMDataset><SRS>EPSG:32634</SRS><GeoTransform>0,1,0,9,0,-1</GeoTransform>"
    "<PAMRasterBand band='1'>"
    "<NoDataValue>6</NoDataValue><Scale>0.5</Scale><Offset>1</Offset></PAMRasterBand></PAMDataset>"
)
# Each starts with its place in the PAIRS of targets/sidecars.rs.
SIDECARS = [
    "\0Projection UTM\nZone 11\nDatum NAD83\nSpheroid GRS80\nUnits METERS\nParameters\n",
    "\0" + CRS.from_epsg(5070).to_wkt(),
    "\0" + CRS.from_epsg(4326).to_wkt(version="WKT2_2019"),
    "\1" + AUX_XML,
    "\2" + AUX_XML,
    "\3" + "30\n0\n0\n-30\n15\n85\n",
]
ALBERS = "+proj=aea +lat_1=30 +lat_2=45 +lon_0=-90 +datum=NAD83"
TIFFS = [
    ("uint8", {"nbits": 4, "compress": "packbits"}),
    ("int16", {"compress": "lzw", "predictor": 2, "nodata": 3, "endianness": "big"}),
    ("float32", {"compress": "deflate", "predictor": 3, "crs": ALBERS}),
    ("uint16", {"compress": "zstd", "tiled": True, "blockxsize": 16, "blockysize": 16}),
    ("float64", {"compress": "lerc", "crs": "EPSG:4326"}),
    ("int32", {"compress": "lerc_deflate", "interleave": "band"}),
    ("uint8", {"bigtiff": "yes", "blockysize": 2}),
]


def path(target, name):
    folder = Path(__file__).parent / "corpus" / target
    folder.mkdir(parents=True, exist_ok=True)
    return folder / name


for target, texts in TEXTS.items():
    for index, text in enumerate(texts):
        path(target, f"{index}.txt").write_bytes(text.encode())
        path(target, f"{index}-wide.txt").write_bytes(text.encode("utf-16"))

values = np.arange(30, dtype="u1").reshape(5, 6) % 11
np.save(path("grid", "fortran.npy"), np.asfortranarray(values, ">f4"))
volume = values.reshape(3, 2, 5)
np.save(path("grid", "volume.npy"), volume)
np.save(path("grid", "fortran-volume.npy"), np.asfortranarray(volume))
for kind, sizes in {
    "shaped": {},
    "imagej": {"spacing": 2, "unit": "um"},
    "ome": {f"PhysicalSize{axis}": 0.5 for axis in "XYZ"},
}.items():
    how = {kind: True, "metadata": {"axes": "ZYX"} | sizes, "photometric": "minisblack"}
    tifffile.imwrite(path("geotiff", f"{kind}.tif"), volume, **how)
IMAGES = {
    "pbm": ["1"],
    "pgm": ["L"],
    "png": ["P", "RGBA"],
    "bmp": ["1", "P", "RGB"],
    "jpg": ["L", "RGB"],
}
colours = Image.fromarray(np.dstack([values * 20, values, 255 - values]))
for suffix, modes in IMAGES.items():
    for mode in modes:
        image = path("grid", f"{mode}.{suffix}")
        pixels = colours.quantize(4) if mode == "P" else colours.convert(mode)
        pixels.save(image, progressive=mode == "RGB")
        path("sidecars", image.name).write_bytes(b"\5" + image.read_bytes())

for index, (dtype, options) in enumerate(TIFFS):
    profile = {"crs": "EPSG:32633", "transform": rasterio.Affine(2, 0, 9, 0, -2, 9)} | options
    with rasterio.open(
        path("geotiff", f"{index}.tif"), "w", "GTiff", 6, 5, 2, dtype=dtype, **profile
    ) as tiff:
        tiff.write(np.stack([values, values]).astype(dtype))
        tiff.scales = (1, 0.5)

for index, text in enumerate(SIDECARS):
    path("sidecars", f"{index}.txt").write_text(text)
path("sidecars", "mask.tif").write_bytes(b"\4" + path("geotiff", "0.tif").read_bytes())

# In the order of `read` in targets/vectors.rs.
maps, archive = Path(__file__).parents[1] / "maps", io.BytesIO()
cores = [maps / f"valley-cores.{end}" for end in ("shp", "shx", "dbf", "prj", "cpg")]
with zipfile.ZipFile(archive, "w") as zipped:
    for file in cores:
        zipped.write(file, file.name)
wkb = shapely.from_wkt(
    "GEOMETRYCOLLECTION (POINT Z (9 47 1), LINESTRING (170 80, 190 85), "
    "POLYGON ((0 40, 20 40, 9 89, 0 40)))"
).wkb
crs = {"name": "", "epsg": 4326, "prj": None, "geokeys": None, "height_unit": None}
features = {"name": "a", "crs": crs, "fields": [["core_id", [[0, "7"]]]]}
place = {"space": "gis", "transform": [8, 1, 0, 48, 0, -2], "is_from_bottom": False, "crs": crs}
layer = {"name": "a", "format": "geotiff", "dtype": "u1", "whole": [1, 3], "mask_words": [0, 0]}
layer |= dict.fromkeys(["held", "own"], (0, 0, 1, 3))
layer |= dict.fromkeys(["nodata", "nodata_roundings", "warnings", "guesses"], ())
layer["georeference"] = place | {"cell_size": [1, 2]}
vectors = [
    *enumerate(file.read_bytes() for file in cores),
    *((5, (maps / name).read_bytes()) for name in ("valley-roads.gpkg", "valley-woods.geojson")),
    (5, archive.getvalue()),
    (6, wkb),
    (7, json.dumps(features).encode() + b"\n" + len(wkb).to_bytes(4, "little") + wkb),
    (8, json.dumps(layer).encode() + b"\n\1\2\3"),
]
for index, (pick, content) in enumerate(vectors):
    for on_map in range(3):
        path("vectors", f"{index}-{on_map}").write_bytes(bytes([pick + 9 * on_map]) + content)
