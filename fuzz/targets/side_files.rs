//! Tables of costs, grades, queries and places; scenarios; GeoJSON; lists of values and legends.
#![no_main]

use std::sync::LazyLock;

use grid_io::{
    CostTable, Crs, GradeTable, Legend, Map, MapBuilder, PlaceSet, Queries, Reader, Source,
    ValueList,
};

/// A raster in degrees, so that every kind of coordinate can be on it.
fn builder() -> MapBuilder {
    let raster = b"ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\n0 1 -1\n2 11 12";
    let layer = Reader::new().read(Source::bytes("map", raster)).unwrap();
    Map::builder(layer).crs(Crs::from_epsg(4326).unwrap()).max_cells(grid_fuzz::MAX_CELLS)
}
static MAP: LazyLock<Map> = LazyLock::new(|| builder().build().unwrap());

static VOLUME: LazyLock<Map> =
    LazyLock::new(|| Map::open(Source::bytes("map", b"voxel 3 2 2\n1 1 1")).unwrap());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(table) = CostTable::read(Source::bytes("input", bytes)) {
        let _ = builder().cost_table(table).build();
    }
    if let Ok(table) = GradeTable::read(Source::bytes("input", bytes)) {
        assert!(table.rows().is_sorted_by(|one, next| one[0] < next[0]));
    }
    for (map, shape) in [&*MAP, &*VOLUME].map(|map| (map, map.shape())) {
        if let Ok(queries) = Queries::read(Source::bytes("input", bytes), map) {
            assert!(!queries.as_slice().is_empty());
            for query in queries.as_slice() {
                assert!(shape.contains(query.from) && shape.contains(query.to));
            }
        }
        if !grid_fuzz::may_leave_folder(bytes)
            && let Ok(places) = PlaceSet::read(Source::bytes("input", bytes), map)
        {
            let mut cells = (0..places.ids().len()).flat_map(|place| places.cells(place));
            assert!(cells.all(|cell| shape.contains(cell)));
        }
    }
    let reader = Reader::new().max_cells(grid_fuzz::MAX_CELLS);
    let text = String::from_utf8_lossy(bytes);
    if let Ok(list) = text.parse::<ValueList>() {
        builder().hazard_values(list).build().unwrap();
    }
    if let Ok(legend) = text.parse::<Legend>() {
        grid_fuzz::read(reader.legend(legend), bytes);
    }
});
