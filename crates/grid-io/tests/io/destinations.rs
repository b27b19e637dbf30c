//! Outputs that are refused, and writes that fail.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{fs, io};

use grid_core::{Cell, Grid, Monitor};
use grid_io::{Cause, Destination, Outputs, RasterWriter, RouteWriter};

use crate::support::assert_refused;

const FORMATS: &[grid_io::OutputFormat] = RasterWriter::FORMATS;

#[test]
fn what_cannot_be_written_is_refused_at_once() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    fs::create_dir(path("folder.csv")).unwrap();
    fs::write(path("locked.csv"), "").unwrap();
    let mut permissions = fs::metadata(path("locked.csv")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(path("locked.csv"), permissions).unwrap();
    for (name, named) in [
        ("a.docx", ".docx"),
        ("a", "no extension"),
        ("absent/a.csv", "no folder"),
        ("folder.csv", "a folder"),
        ("new.csv/", "a folder"),
        ("locked.csv", "read-only"),
    ] {
        let message = Destination::new(path(name), FORMATS).unwrap_err().to_string();
        assert!(message.contains(named), "{message}");
    }
    Destination::new(path("fine.TIFF"), FORMATS).unwrap();
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}

#[test]
#[cfg(unix)]
fn a_file_is_the_same_by_any_name() {
    use std::os::unix::fs::symlink;

    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    fs::write(path("map.csv"), "1").unwrap();
    fs::hard_link(path("map.csv"), path("hard.csv")).unwrap();
    for (link, target) in [
        ("soft.csv", "map.csv"),
        ("here", "."),
        ("grid.prj", "map.csv"),
        ("ahead.csv", "new.csv"),
        ("loop.csv", "loop.csv"),
    ] {
        symlink(target, path(link)).unwrap();
    }
    for name in ["map.csv", "./here/map.csv", "hard.csv", "soft.csv", "grid.asc"] {
        let (mut input_first, mut output_first) = (Outputs::new(), Outputs::new());
        input_first.protect(path("map.csv")).unwrap();
        assert!(input_first.claim(path(name), FORMATS).is_err(), "{name}");
        output_first.claim(path(name), FORMATS).unwrap();
        assert!(output_first.claim(path("hard.csv"), FORMATS).is_err(), "{name}");
        assert!(output_first.protect(path("soft.csv")).is_err(), "{name}");
    }

    let mut outputs = Outputs::new();
    let through_link = outputs.claim(path("ahead.csv"), FORMATS).unwrap();
    assert!(
        outputs.claim(path("here/new.csv"), FORMATS).is_err()
            && outputs.claim(path("loop.csv"), FORMATS).is_err()
    );
    through_link.write_with(|file| write!(file, "2")).unwrap();
    assert!(path("ahead.csv").is_symlink() && fs::read(path("new.csv")).unwrap() == b"2");
}

#[test]
fn a_failed_or_cancelled_write_leaves_the_older_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.csv");
    fs::write(&path, "older").unwrap();
    let destination = Destination::new(&path, FORMATS).unwrap();

    let full = destination.write_with(|file| {
        file.write_all(&[0; 1 << 17]).and(Err(io::ErrorKind::StorageFull.into()))
    });
    assert!(full.unwrap_err().to_string().contains("make room"));
    let (grid, cancel) =
        (Grid::from_rows([[1u8]]).unwrap(), Monitor::new(|_| ControlFlow::Break(())));
    assert!(RasterWriter::new(&grid).monitor(cancel).write(&destination).is_err());
    assert_eq!(
        (fs::read_to_string(&path).unwrap(), fs::read_dir(&folder).unwrap().count()),
        ("older".into(), 1)
    );
}

#[test]
fn a_write_of_any_kind_can_be_cancelled_up_to_the_last_moment() {
    let folder = tempfile::tempdir().unwrap();
    let (cells, grid) = (vec![Cell::new(1000, 1000); 30_000], Grid::from_rows([[1u8]]).unwrap());
    for name in ["route.csv", "route.geojson", "raster.tif", "raster.asc"] {
        let path = folder.path().join(name);
        // Counts the reports, and cancels at the one numbered `last`.
        let write = |last: usize| {
            fs::write(&path, "older").unwrap();
            let reports = Arc::new(AtomicUsize::new(0));
            let counter = Arc::clone(&reports);
            let monitor = Monitor::new(move |_| match counter.fetch_add(1, Ordering::Relaxed) {
                report if report >= last => ControlFlow::Break(()),
                _ => ControlFlow::Continue(()),
            });
            let formats = [FORMATS, RouteWriter::FORMATS].concat();
            let destination = Destination::new(&path, &formats).unwrap().monitor(monitor);
            let written = if name.starts_with("route") {
                RouteWriter::new(&cells).write(&destination)
            } else {
                RasterWriter::new(&grid).write(&destination)
            };
            written.map(|_| reports.load(Ordering::Relaxed))
        };
        let reports = write(usize::MAX).unwrap();
        assert!(reports > 1);
        for last in 0..reports {
            let error = write(last).unwrap_err();
            assert!(matches!(error.cause(), Cause::Core(grid_core::Error::Cancelled)), "{error}");
            assert_eq!(
                (error.file(), &fs::read(&path).unwrap()[..]),
                (Some(&*path), &b"older"[..])
            );
        }
    }
}

#[test]
fn a_new_raster_loses_the_side_files_of_the_old_one_unless_they_are_inputs() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let grid = Grid::from_rows([[1u8]]).unwrap();
    for name in ["out.tif", "out.asc"] {
        let stale = ["ovr", "msk", "aux.xml"].map(|end| path(&format!("{name}.{end}")));
        stale.iter().for_each(|file| fs::write(file, "older").unwrap());
        let (mut input_first, mut output_first) = (Outputs::new(), Outputs::new());
        input_first.protect(&stale[1]).unwrap();
        assert!(input_first.claim(path(name), FORMATS).is_err());
        let destination = output_first.claim(path(name), FORMATS).unwrap();
        assert!(output_first.protect(&stale[1]).is_err());

        assert!(destination.write_with(|_| Err(io::ErrorKind::StorageFull.into())).is_err());
        assert!(stale.iter().all(|file| file.exists()));
        assert_eq!(RasterWriter::new(&grid).write(&destination).unwrap(), []);
        assert!(!stale.iter().any(|file| file.exists()));
    }
    fs::write(path("out.tfw"), "1").unwrap();
    let destination = Destination::new(path("out.tif"), FORMATS).unwrap();
    assert_eq!(RasterWriter::new(&grid).write(&destination).unwrap(), []);
    assert!(!path("out.tfw").exists());

    // The .prj of a Shapefile has the same name as that of a grid.
    fs::write(path("roads.shp"), "").unwrap();
    fs::write(path("roads.prj"), "theirs").unwrap();
    assert_refused(Outputs::new().claim(path("roads.asc"), FORMATS), &["roads.shp"]);
}
