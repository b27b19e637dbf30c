//! Volumes in files.

use grid_io::{
    Cell, CellSize, Compression, Destination, Grid, Layer, Map, Moves, PlaceSet, Queries,
    RasterWriter, Reader, Shape, Source, Unit, Values,
};

use crate::support::{npy, read};

fn counting(slices: usize, rows: usize, cols: usize) -> Values {
    let shape = Shape::volume(slices, rows, cols).unwrap();
    Grid::from_fn(shape, |cell| shape.index_of(cell).unwrap() as u32).unwrap().into()
}

fn written(writer: &RasterWriter<'_>, name: &str) -> Result<Vec<u8>, grid_io::Error> {
    let folder = tempfile::tempdir().unwrap();
    writer.write(&Destination::new(folder.path().join(name), RasterWriter::FORMATS)?)?;
    Ok(std::fs::read(folder.path().join(name)).unwrap())
}

fn has_values(layer: &Layer, value: impl Fn(Cell) -> Option<f64>) -> bool {
    layer.shape().cells().all(|cell| layer.values().get(cell) == value(cell))
}

/// A stack of six pages, with this description.
fn stack(description: &str) -> Vec<u8> {
    described(6, description)
}

fn described(pages: usize, description: &str) -> Vec<u8> {
    let mut bytes = written(&RasterWriter::new(&counting(pages, 1, 2)), "a.tif").unwrap();
    let entry = bytes.windows(4).position(|it| it == [14, 1, 2, 0]).unwrap();
    let place = [description.len(), bytes.len()].map(|it| (it as u32).to_le_bytes());
    bytes[entry + 4..][..8].copy_from_slice(place.as_flattened());
    bytes.extend(description.bytes());
    bytes
}

#[test]
fn a_volume_reads_back_whole_or_a_slice_at_a_time() {
    for values in [counting(1, 1, 1), counting(3, 2, 5), counting(3, 302, 331)] {
        let last = values.shape().slices() - 1;
        for name in ["a.npy", "a.json", "a.tif"] {
            let writer = RasterWriter::new(&values).compression(Compression::Deflate);
            let bytes = written(&writer, name).unwrap();
            let layer = read(name, &bytes).unwrap();
            assert!(layer.shape() == values.shape() && has_values(&layer, |it| values.get(it)));
            let slice = |at| Reader::new().slice(at).read(Source::bytes(name, &*bytes));
            let flat = slice(last).unwrap();
            assert_eq!(flat.shape(), values.shape().flat());
            assert!(has_values(&flat, |it| values.get(Cell::in_slice(last, it.row, it.col))));
            assert!(slice(last + 1).unwrap_err().to_string().contains("no slice"));
        }
        assert!(
            written(&RasterWriter::new(&values), "a.csv")
                .unwrap_err()
                .to_string()
                .contains("volume")
        );
    }
}

#[test]
fn a_stack_keeps_its_cell_size_in_a_file_and_in_storage() {
    let size = CellSize::cuboid(0.1083, 1.0 / 3.0, 2.5).unwrap();
    let values = counting(2, 3, 5);
    let bytes = written(&RasterWriter::new(&values).cell_size(size, Unit::Micrometres), "a.tif");
    let stored = read("a.tif", bytes.unwrap()).unwrap().to_bytes().unwrap();
    let map = Map::builder(Layer::from_bytes(&stored).unwrap()).build().unwrap();
    assert_eq!((map.terrain().cell_size(), map.unit()), (size, Unit::Micrometres));
    assert_eq!((map.shape(), map.moves()), (values.shape(), Moves::TwentySix));
}

#[test]
fn a_channel_is_found_in_either_order() {
    let ome = |order| {
        format!(
            r#"<OME><Image><Pixels DimensionOrder="{order}" SizeZ="3" SizeC="2" SizeT="1" PhysicalSizeX="2"
            PhysicalSizeY="2" PhysicalSizeZ="500" PhysicalSizeZUnit="nm"/></Image></OME>"#
        )
    };
    let imagej = "ImageJ=1\nchannels=2\nslices=3\nspacing=0.5\nunit=\\u00B5m".to_owned();
    for (text, page) in [(ome("XYCZT"), 3.0), (ome("XYZCT"), 4.0), (imagej, 3.0)] {
        assert!(read("a.tif", stack(&text)).unwrap_err().to_string().contains("2 channels"));
        let layer = Reader::new().band(2).read(Source::bytes("a.tif", stack(&text))).unwrap();
        assert_eq!(layer.values().get(Cell::in_slice(1, 0, 0)), Some(2.0 * page));
        let (size, unit) = layer.cell_size().unwrap();
        assert!((size.depth() - 0.5).abs() < 1e-15 && unit == Unit::Micrometres);
    }
}

#[test]
fn the_size_of_a_pixel_is_kept_where_there_is_no_depth() {
    let ome = |pages| {
        let pixels =
            format!(r#"<Pixels SizeZ="{pages}" PhysicalSizeX="0.25" PhysicalSizeY="0.5"/>"#);
        read("a.tif", described(pages, &format!("<OME>{pixels}</OME>"))).unwrap()
    };
    assert!(ome(6).warnings()[0].to_string().contains("no depth"));
    for layer in [ome(1), ome(6)] {
        let map = Map::builder(layer).build().unwrap();
        let size = map.terrain().cell_size();
        assert_eq!((size.width(), size.height(), map.unit()), (0.25, 0.5, Unit::Micrometres));
    }
    let plane = read("a.tif", described(1, "ImageJ=1\nunit=um")).unwrap();
    assert_eq!(plane.cell_size().unwrap().1, Unit::Micrometres);
}

#[test]
fn a_fortran_volume_is_turned() {
    let (values, reversed) = (counting(35, 3, 37), Shape::volume(37, 3, 35).unwrap());
    let value = |it: Cell| values.get(Cell::in_slice(it.col, it.row, it.slice().unwrap())).unwrap();
    let bytes = Vec::from_iter(reversed.cells().flat_map(|it| (value(it) as u32).to_le_bytes()));
    assert_eq!(read("a", npy("<u4", true, "(35, 3, 37)", &bytes)).unwrap().values(), &values);
}

#[test]
fn what_is_no_volume_is_refused() {
    for (bytes, words) in [
        (stack("ImageJ=1\nframes=6"), "6 times"),
        (stack("ImageJ=1\nslices=900000000"), "6 pages"),
        (stack(r#"{"shape": [2, 3, 1, 2]}"#), "channels or times"),
        (npy("|u1", false, "(1000, 1000, 1000)", &[0]), "cut short"),
        (npy("|u1", false, "(9000, 9000, 9000)", &[0]), "over the limit"),
        (b"voxel 90000 90000 90000\n".into(), "over the limit"),
        (b"voxel 2 2 2\n0 0 2".into(), "line 2"),
        (b"voxel 2 2 2\n0 0".into(), "three whole numbers"),
        (b"[[[1], [2]], [[3]]]".into(), "slice 1 has 1 rows"),
        (b"[[[1]], [2]]".into(), "a slice of rows"),
    ] {
        let error = read("a", bytes).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn voxels_scenarios_and_tables_name_the_same_cells() {
    let map = Map::open(Source::bytes("a", b"voxel 5 6 7\r\n1 2 3\r\n")).unwrap();
    assert!(map.terrain().walls().cells().eq([Cell::in_slice(3, 2, 1)]));
    let ends = [Cell::in_slice(6, 5, 4), Cell::in_slice(2, 1, 0)];
    for text in [
        "version 1\na.3dmap\n4 5 6 0 1 2 6.9 1.0\n",
        "6,5,4,2,1,0",
        "to_slice;to_row;to_col;from_col;from_row;from_slice\n2;1;0;4;5;6",
    ] {
        let query = Queries::read(Source::bytes("q", text), &map).unwrap().as_slice()[0];
        assert_eq!([query.from, query.to], ends);
    }
    let places = |text: &str| PlaceSet::read(Source::bytes("p", text), &map);
    assert!(places("row,col,slice\n5,4,6").unwrap().cells(0).eq([ends[0]]));
    assert!(places("row,col\n5,4").unwrap_err().to_string().contains("volume"));
}
