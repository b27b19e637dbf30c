//! Cost tables, queries, scenarios and lists of values.
#![no_main]

use grid_core::{Grid, Values};
use grid_io::{CostTable, Map, Queries, ValueList};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let values = Values::from(Grid::from_rows([[0i16, 1, -1], [2, 11, 12]]).unwrap());
    let shape = values.shape();
    let builder = Map::builder(values.into());
    if let Ok(table) = CostTable::read_bytes("input", bytes) {
        let _ = builder.clone().cost_table(table).build();
    }
    if let Ok(queries) = Queries::read_bytes("input", bytes, shape) {
        assert!(!queries.as_slice().is_empty());
        for query in queries.as_slice() {
            assert!(shape.contains(query.from) && shape.contains(query.to));
        }
    }
    if let Ok(list) = String::from_utf8_lossy(bytes).parse::<ValueList>() {
        builder.hazard_values(list).build().unwrap();
    }
});
