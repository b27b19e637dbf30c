//! Vector files, WKB and stored layers, laid on maps. The first byte picks what the rest is.
#![no_main]

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use grid_io::{
    Burn, Crs, Error, Features, Georeference, Grid, Layer, Map, PlaceSet, Reader, Shape, Source,
    Surroundings, Values,
};
use tempfile::TempDir;

const SHAPEFILE: [&str; 5] = ["shp", "shx", "dbf", "prj", "cpg"];
/// The valley, the North Pole and the world: an EPSG code, a left edge, a top and a cell's side.
const MAPS: [(u16, [f64; 3]); 3] =
    [(32632, [5e5, 5_201_920.0, 180.0]), (3413, [-4e6, 2e6, 5e5]), (4326, [-180.0, 90.0, 22.5])];

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| tempfile::tempdir().unwrap());

fn read(pick: usize, bytes: &[u8]) -> Result<Option<Source>, Error> {
    let file = match pick {
        0..5 => {
            let cores = Path::new(env!("CARGO_MANIFEST_DIR")).join("../maps/valley-cores");
            let copy = |extension| FOLDER.path().join("cores").with_extension(extension);
            for extension in SHAPEFILE {
                fs::copy(cores.with_extension(extension), copy(extension)).unwrap();
            }
            fs::write(copy(SHAPEFILE[pick]), bytes).unwrap();
            copy("shp").into()
        }
        5 => Source::bytes("input", bytes),
        6 => {
            let mut features = Features::new("input").with_crs(Crs::from_epsg(4326).unwrap());
            return features.push_wkb(bytes).map(|()| Some(features.into()));
        }
        7 => return Ok(Some(Features::from_bytes(bytes)?.into())),
        _ => return Ok(Some(Layer::from_bytes(bytes)?.into())),
    };
    Ok(Reader::new().read_features(file)?.map(Source::from))
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&pick, bytes)) = bytes.split_first() else { return };
    let (pick, shape) = (usize::from(pick), Shape::new(8, 16).unwrap());
    let (epsg, [left, top, side]) = MAPS[pick / 9 % MAPS.len()];
    let place = Georeference::gis(shape, [left, side, 0.0, top, 0.0, -side], Crs::from_epsg(epsg));
    let open = Layer::from(Values::from(Grid::<u8>::zeros(shape).unwrap()));
    let open = open.with_georeference(place.unwrap()).unwrap();
    let map = || Map::builder(open.clone()).max_cells(grid_fuzz::MAX_CELLS);
    let Ok(Some(source)) = read(pick % 9, bytes) else { return };
    let copy = || match &source {
        Source::Features(features) => Source::Features(features.clone()),
        Source::Layer(layer) => Source::Layer(layer.clone()),
        _ => unreachable!(),
    };

    let surroundings = Surroundings { hazards: true, is_final: true, ..Surroundings::default() };
    let _ = map().hazards(copy()).surroundings(surroundings).build();
    let _ = map().costs(copy()).dem(copy()).build();
    let _ = map().burn(copy(), Burn::Field("core_id".into())).build();
    if let Ok(places) = PlaceSet::read(source, &map().build().unwrap()) {
        let mut cells = (0..places.ids().len()).flat_map(|place| places.cells(place));
        assert!(cells.all(|cell| shape.contains(cell)));
    }
});
