//! Options that cannot be honoured, progress and cancelling.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use super::{STRAIGHT, mask};
use crate::{CellSize, Error, Grid, Metric, Monitor, Shape, Transform};

fn refused<T>(result: Result<T, Error>) -> Option<&'static str> {
    if let Err(Error::BadOption { option, .. }) = result { Some(option) } else { None }
}

#[test]
fn an_option_is_refused_rather_than_ignored() {
    let hazards = mask(2, 2, &[(0, 0)]);
    let (walking, euclidean) = (Transform::new(Metric::Walking), Transform::new(Metric::Euclidean));
    let oblong = CellSize::new(1.0, 2.0).unwrap();
    assert_eq!(refused(walking.clone().cell_size(oblong).field(&hazards)), Some("cell_size"));
    assert_eq!(refused(walking.clone().signed(true).values(&hazards)), Some("signed"));
    assert_eq!(refused(walking.squared(true).distances(&hazards)), Some("squared"));
    assert_eq!(refused(euclidean.field(&hazards).unwrap().at_least(f64::NAN)), Some("at_least"));
    for side in [1e39, 1e-50] {
        let extreme = euclidean.clone().cell_size(CellSize::square(side).unwrap());
        assert_eq!(
            [
                refused(extreme.distances(&hazards)),
                refused(extreme.values(&hazards)),
                refused(extreme.field(&hazards))
            ],
            [Some("cell_size"), Some("cell_size"), None]
        );
    }
    assert_eq!(refused(euclidean.signed(true).field(&hazards)), Some("signed"));
}

#[test]
fn walls_and_targets_must_have_the_shape_of_the_hazards() {
    let (hazards, walls) = (mask(2, 3, &[]), mask(3, 2, &[]));
    let mismatch = Error::ShapeMismatch { expected: hazards.shape(), found: walls.shape() };
    let transform = Transform::new(Metric::Walking);
    let mut target = Grid::<f32>::zeros(Shape::new(3, 2).unwrap()).unwrap();
    assert_eq!(transform.distances_into(&hazards, &mut target), Err(mismatch.clone()));
    assert_eq!(transform.walls(&walls).field(&hazards), Err(mismatch));
}

#[test]
fn every_kernel_reports_progress_and_can_be_cancelled() {
    for (rows, cols) in [(400, 400), (1, 600_000)] {
        let (hazards, walls) =
            (mask(rows, cols, &[(0, 0)]), mask(rows, cols, &[(rows - 1, cols - 1)]));
        for metric in STRAIGHT.into_iter().chain([Metric::Walking]) {
            let transform = Transform::new(metric).walls(&walls);
            let fractions = Arc::new(Mutex::new(Vec::new()));
            let heard = Arc::clone(&fractions);
            let listener = Monitor::new(move |progress| {
                heard.lock().unwrap().push(progress.fraction);
                ControlFlow::Continue(())
            });
            transform.clone().monitor(listener).field(&hazards).unwrap();
            let fractions = fractions.lock().unwrap();
            assert!(fractions[0] < 1.0 && fractions.contains(&1.0));

            let cancelled = transform.monitor(Monitor::new(|_| ControlFlow::Break(())));
            assert_eq!(cancelled.field(&hazards), Err(Error::Cancelled));
            assert_eq!(cancelled.nearest(&hazards), Err(Error::Cancelled));
        }
    }
}
