//! NumPy arrays.

use grid_core::Shape;
use grid_io::Reader;

use crate::support::{npy, read, shown};

#[test]
fn npy_keeps_its_type_in_either_byte_order() {
    for (descr, data, name, expected) in [
        ("|b1", &[0, 1][..], "u8", "0 1"),
        ("|i1", &[255, 1], "i8", "-1 1"),
        ("<u2", &[1, 1, 2, 0], "u16", "257 2"),
        (">i2", &[255, 254, 0, 2], "i16", "-2 2"),
        (">f4", [0.5f32, -1.0].map(f32::to_be_bytes).as_flattened(), "f32", "0.5 -1"),
        ("<i8", [-3i64, 4].map(i64::to_le_bytes).as_flattened(), "i64", "-3 4"),
    ] {
        let layer = read("map", npy(descr, false, "(1, 2)", data)).unwrap();
        assert_eq!((layer.values().type_name(), shown(layer.values()).as_str()), (name, expected));
    }
    let of_python_2 = read("map", npy("|u1", false, "(1L, 2L)", &[3, 4])).unwrap();
    assert_eq!(shown(of_python_2.values()), "3 4");
}

#[test]
fn a_large_fortran_array_is_turned_from_a_file_or_a_stream() {
    let shape = Shape::new(1201, 1033).unwrap();
    let value = |row: usize, col: usize| (row * 31 + col * 7) as u16;
    let columns = shape.transposed().cells().flat_map(|at| value(at.col, at.row).to_le_bytes());
    let bytes = npy("<u2", true, "(1201, 1033)", &Vec::from_iter(columns));
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, &bytes).unwrap();
    let layer = Reader::new().read(&file).unwrap();
    assert!(shape.cells().all(|at| layer.values().get(at) == Some(value(at.row, at.col).into())));
    assert_eq!(layer.files(), [file.path()]);
    assert!(
        Reader::new().read(grid_io::Source::bytes("-", bytes)).unwrap().values() == layer.values()
    );
}
