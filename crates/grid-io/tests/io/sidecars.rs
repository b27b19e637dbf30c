//! What GDAL keeps beside a raster.

use grid_core::internal::testing::Dice;
use grid_io::{Error, Layer, Reader};

use crate::geokeys::in_albers;
use crate::support::{assert_refused, assert_warns, cells_of, damaged};
use crate::tiff_builder::{Tag, Tiff};

const AUX_XML: &str = r#"<PAMDataset>
  <SRS dataAxisToSRSAxisMapping="1,2">EPSG:32634</SRS>
  <GeoTransform>  1.0e+01,  2.0e+00, 0, 20, 0, -2</GeoTransform>
  <PAMRasterBand band="2"><NoDataValue>1</NoDataValue><Offset>100</Offset></PAMRasterBand>
  <PAMRasterBand band='1'>
    <Description>R &amp; D</Description>
    <NoDataValue le_hex_equiv="0000000000000840">3.00000000000000E+00</NoDataValue>
    <Scale>0.5</Scale>
    <Metadata><MDI key="scale">7</MDI></Metadata>
  </PAMRasterBand>
</PAMDataset>"#;

fn two_bands() -> Tiff {
    Tiff { bands: vec![vec![1, 2, 3], vec![1, 5, 3]], ..Tiff::new(1, &[0; 3]) }
}

/// Saves the files in one folder, and reads the first.
fn read_among(reader: Reader, files: &[(&str, &[u8])]) -> Result<Layer, Error> {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes).unwrap());
    reader.read(folder.path().join(files[0].0))
}

#[test]
fn an_aux_xml_overrules_a_tiffs_tags() {
    let tiff = in_albers(two_bands()).with(42113, Tag::Text("2")).bytes();
    let read = |reader| {
        read_among(reader, &[("a.tif", &tiff), ("a.tif.aux.xml", AUX_XML.as_bytes())]).unwrap()
    };
    let layer = read(Reader::new());
    let place = layer.georeference().unwrap();
    assert_eq!(place.transform(), [10.0, 2.0, 0.0, 20.0, 0.0, -2.0]);
    assert_eq!((place.crs().unwrap().epsg(), layer.files().len()), (Some(32634), 2));
    assert_eq!(cells_of(&layer), [Some(0.5), Some(1.0), None]);
    assert_eq!(cells_of(&read(Reader::new().band(2))), [None, Some(105.0), Some(103.0)]);
    assert_eq!(
        cells_of(&read(Reader::new().nodata(grid_io::Nodata::None))),
        [0.5, 1.0, 1.5].map(Some)
    );
}

#[test]
fn an_aux_xml_fills_the_gaps_of_an_ascii_grid() {
    let text = b"ncols 3\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1\nnodata_value 2\n1 2 3";
    let files = [("a.asc", &text[..]), ("a.asc.aux.xml", AUX_XML.as_bytes())];
    let layer = read_among(Reader::new(), &files).unwrap();
    let place = layer.georeference().unwrap();
    assert_eq!((place.transform()[0], place.crs().unwrap().epsg()), (0.0, Some(32634)));
    assert_eq!(cells_of(&layer), [Some(0.5), None, Some(1.5)]);
    let all = read_among(Reader::new().nodata(grid_io::Nodata::None), &files[..1]).unwrap();
    assert_eq!(cells_of(&all), [1.0, 2.0, 3.0].map(Some));
}

#[test]
fn an_aux_xml_may_hold_arcgis_crs_joint_nodata_or_an_alpha_band() {
    let with = |xml: &str| {
        let tiff = Tiff { bands: vec![vec![1, 2, 1], vec![5, 5, 0]], ..two_bands() };
        let xml = format!("\u{feff}<PAMDataset>{xml}</PAMDataset>");
        let files = [("a.tif", &in_albers(tiff).bytes()[..]), ("a.tif.aux.xml", xml.as_bytes())];
        read_among(Reader::new(), &files).unwrap()
    };
    let esri = with(
        "<Metadata domain='xml:ESRI'><GeodataXform><SpatialReference>
         <WKT>PROJCS[&quot;Mine&quot;,UNIT[&quot;Meter&quot;,1.0]]</WKT>
         </SpatialReference></GeodataXform></Metadata>",
    );
    assert_eq!(esri.georeference().unwrap().crs().unwrap().to_string(), "Mine");
    let joint = with("<Metadata><MDI key='NODATA_VALUES'>1 5</MDI></Metadata>");
    assert_eq!(cells_of(&joint), [None, Some(2.0), Some(1.0)]);
    let alpha = with("<PAMRasterBand band='2'><ColorInterp>Alpha</ColorInterp></PAMRasterBand>");
    assert_eq!(cells_of(&alpha), [Some(1.0), Some(2.0), None]);
}

#[test]
fn a_damaged_aux_xml_does_not_stop_the_raster() {
    let tiff = two_bands().bytes();
    let with = |xml: &[u8]| read_among(Reader::new(), &[("a.tif", &tiff), ("a.tif.aux.xml", xml)]);
    assert_warns(with(AUX_XML.replace("0.5", "half").as_bytes()).unwrap().warnings(), "half");
    assert_warns(with(&AUX_XML.as_bytes()[..60]).unwrap().warnings(), "ignored");
    assert!(with("<a>".repeat(100_000).as_bytes()).is_ok());
    let dice = &mut Dice(2);
    for _ in 0..300 {
        if let Err(error) = with(&damaged(AUX_XML.as_bytes(), dice)) {
            assert!(error.to_string().contains("georeferencing"), "{error}");
        }
    }
}

#[test]
fn a_msk_file_masks_every_band_or_each_its_own() {
    let read = |reader, mask: Tiff| {
        read_among(reader, &[("a.tif", &two_bands().bytes()), ("a.tif.msk", &mask.bytes())])
    };
    let (one, second) = (Tiff::new(1, &[255, 0, 255]), || Reader::new().band(2));
    let each = Tiff { bands: vec![vec![255; 3], vec![0, 255, 255]], ..one.clone() };
    assert_eq!(cells_of(&read(second(), one.clone()).unwrap()), [Some(1.0), None, Some(3.0)]);
    assert_eq!(cells_of(&read(second(), each).unwrap()), [None, Some(5.0), Some(3.0)]);
    assert!(
        read(second().nodata(grid_io::Nodata::None), one).unwrap().nodata().unwrap().is_empty()
    );
    assert_refused(read(second(), Tiff::new(1, &[0])), &["a.tif.msk", "another shape"]);
}

#[test]
fn a_world_file_places_a_plain_tiff() {
    let (tiff, world) = (two_bands().bytes(), b"2\r\n0\r\n0\r\n-2\r\n11\r\n19\r\n");
    let alone = read_among(Reader::new(), &[("a.tif", &tiff)]).unwrap();
    assert!(alone.georeference().unwrap().is_pixels());
    for names in [["a.tif", "a.tfw"], ["a.tiff", "a.tiffw"], ["A.TIF", "A.TIFW"], ["a", "a.wld"]] {
        let layer = read_among(Reader::new(), &[(names[0], &tiff), (names[1], world)]).unwrap();
        assert_eq!(layer.georeference().unwrap().transform(), [10.0, 2.0, 0.0, 20.0, 0.0, -2.0]);
        assert_eq!(layer.files().len(), 2);
    }
}
