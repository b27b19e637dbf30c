use grid_core::{Cell, CellSize, Ellipsoid, Error, Ground, Mask, Shape, Terrain};

use super::canvas::Spot;
use super::colour::{HAZARD, PAPER, ROUTE, Rgb, START, category};
use super::frame::Frame;
use super::scale_bar::ScaleBar;
use super::{Picture, Plot, Profile};
use crate::{Destination, Unit};

fn walled(rows: usize, cols: usize, wall: impl FnMut(Cell) -> bool) -> Terrain {
    let shape = Shape::new(rows, cols).unwrap();
    Terrain::open(shape).with_walls(Mask::from_fn(shape, wall).unwrap()).unwrap()
}

/// The colours along one row of pixels, `y` from the top.
fn scan(picture: &Picture<'_>, y: f32) -> Vec<Rgb> {
    let (canvas, _) = picture.draw().unwrap();
    (0..1600u16).map(|x| canvas.colour_at(Spot::new(x.into(), y))).collect()
}

#[test]
fn every_thin_wall_survives_shrinking() {
    let dark_runs = |terrain: &Terrain| {
        let line = scan(&Picture::new(terrain), 301.0);
        line.windows(2).filter(|pair| !pair[0].is_dark() && pair[1].is_dark()).count()
    };
    let edges = dark_runs(&walled(3000, 3000, |_| false));
    assert_eq!(dark_runs(&walled(3000, 3000, |cell| cell.col % 101 == 50)), edges + 30);
}

#[test]
fn a_lone_wall_on_a_huge_map_can_be_seen() {
    let dark = |terrain: &Terrain| {
        scan(&Picture::new(terrain), 552.0).iter().filter(|it| it.is_dark()).count()
    };
    let lone = walled(3000, 3000, |cell| cell == Cell::new(1501, 1501));
    assert_eq!(dark(&lone), dark(&walled(3000, 3000, |_| false)) + 3);
}

#[test]
fn scattered_walls_do_not_hide_the_map() {
    let terrain = walled(3000, 3000, |cell| (7 * cell.row + 3 * cell.col) % 11 == 0);
    assert!(!scan(&Picture::new(&terrain), 301.0)[200..900].iter().any(|colour| colour.is_dark()));
}

#[test]
fn a_margin_of_walls_is_cut_away_but_not_an_end_in_it() {
    let room = |cell: Cell| (200..240).contains(&cell.row) && (100..180).contains(&cell.col);
    let terrain = walled(400, 400, |cell| !room(cell));
    let frame = Frame::new(terrain.walls(), [].into_iter(), CellSize::UNIT);
    assert_eq!((frame.down.cells, frame.across.cells), (196..244, 96..184));
    let frame = Frame::new(terrain.walls(), [Cell::new(0, 0)].into_iter(), CellSize::UNIT);
    assert_eq!((frame.down.cells.start, frame.across.cells.start), (0, 0));
}

#[test]
fn cells_keep_their_proportions() {
    let size = CellSize::new(30.0, 10.0).unwrap();
    let frame = Frame::new(walled(200, 200, |_| false).walls(), [].into_iter(), size);
    assert!((frame.width() / frame.height() - 3.0).abs() < 0.01);
}

#[test]
fn the_route_and_the_hazards_are_drawn() {
    let mut terrain = walled(1, 5, |_| false);
    terrain.set_hazard(Cell::new(0, 4), true).unwrap();
    let route = [0, 1, 2].map(|col| Cell::new(0, col));
    let line = scan(&Picture::new(&terrain).route(&route), 104.0);
    assert!(line.contains(&ROUTE) && line.contains(&HAZARD));
}

#[test]
fn any_shape_and_any_values_make_a_png() {
    let folder = tempfile::tempdir().unwrap();
    let destination = Destination::new(folder.path().join("a.png"), Picture::FORMATS).unwrap();
    let odd = [f64::NAN, f64::INFINITY, f64::MIN, f64::MAX, 0.0, 5e-324];
    for (rows, cols, width) in [(1, 1, 1.0), (1, 99_999, 1.0), (99_999, 1, 1.0), (3, 2, 1e100)] {
        let size = CellSize::new(width, 1.0).unwrap();
        let terrain = walled(rows, cols, |cell| cell.row == 2).with_cell_size(size);
        let route = Vec::from_iter(terrain.shape().cells());
        let picture = Picture::new(&terrain).shade("odd", |cell| odd[(cell.row + cell.col) % 6]);
        let height = |cell: Cell| odd[(2 * cell.row + cell.col) % 6];
        let picture = picture.relief("odd", height).start_place("a\nb", &route).goal_place("", &[]);
        picture
            .and_route("c", &route)
            .route(&route)
            .title(&"long ".repeat(99))
            .write(&destination)
            .unwrap();
        let file = std::io::Cursor::new(std::fs::read(destination.path()).unwrap());
        let mut reader = png::Decoder::new(file).read_info().unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut pixels).unwrap();
        assert!(frame.width <= 1600 && frame.height <= 1400);
    }
}

#[test]
fn a_mark_outside_the_map_is_an_error() {
    let terrain = walled(2, 2, |_| false);
    let drawn = Picture::new(&terrain).pinch("pinch", Cell::new(2, 0)).draw();
    assert!(matches!(drawn, Err(Error::Outside { .. })));
}

#[test]
fn a_plot_has_a_dot_for_each_route_and_keeps_text_as_text() {
    let plot = Plot::new("clearance (m)", "cost").title("<a & b>\u{1}");
    for (plot, dots) in [
        (plot.clone(), 0),
        (plot.clone().point(f64::INFINITY, 0.0), 1),
        (plot.point(0.5, 9.0).point(f64::INFINITY, 12.0).point(0.1, 8.0).point(f64::NAN, 1.0), 3),
    ] {
        let svg = plot.to_string();
        assert_eq!(svg.matches("<circle").count(), dots);
        assert!(svg.contains("&lt;a &amp; b&gt;\u{fffd}") && svg.contains("clearance (m)"));
        assert!(!svg.contains("NaN") && !svg.contains("inf"));
    }
}

#[test]
fn thousands_of_starts_are_an_area_and_not_a_heap_of_marks() {
    let terrain = walled(500, 500, |_| false);
    let patch =
        Vec::from_iter(terrain.shape().cells().filter(|cell| (100..200).contains(&cell.col)));
    for picture in
        [Picture::new(&terrain).ends(&patch, &[]), Picture::new(&terrain).start_place("7", &patch)]
    {
        let line = scan(&picture, 301.0);
        let tint = line[360];
        assert_eq!(tint, line[600].mixed(START, 0.72));
        assert_eq!(line.iter().filter(|&&colour| colour == tint).count(), 198);
    }
}

#[test]
fn a_place_has_its_id_written_on_it() {
    let terrain = walled(500, 500, |_| false);
    let patch =
        Vec::from_iter(terrain.shape().cells().filter(|cell| (100..200).contains(&cell.col)));
    let has_label = |id| {
        scan(&Picture::new(&terrain).start_place(id, &patch), 552.0)[300..420].contains(&START)
    };
    assert!(has_label("wood") && !has_label(""));
}

#[test]
fn ids_have_distinct_colours_however_they_are_numbered() {
    let terrain = walled(200, 200, |_| false);
    let picture = Picture::new(&terrain).categories(
        "id",
        |cell| Some(cell.col / 10 * 100),
        |id| id.to_string(),
    );
    let line = scan(&picture, 301.0);
    let colours = std::collections::BTreeSet::from_iter((0..20).map(|band| line[85 + 50 * band].0));
    assert_eq!(colours, (0..20).map(|rank| category(rank).0).collect());
    assert_eq!(colours.len(), 20);
}

#[test]
fn relief_is_lit_from_the_left_in_any_unit() {
    let terrain = walled(200, 200, |_| false);
    let across = |unit: f64| {
        let ridge = move |cell: Cell| -unit * (cell.col as f64 - 99.5).abs();
        let line = scan(&Picture::new(&terrain).shade("", |_| 1.0).relief("", ridge), 301.0);
        [line[300], line[800]].map(|colour| colour.0[1])
    };
    let [west, east] = across(1.0);
    assert!(west > east + 20 && west < PAPER.0[1]);
    assert_eq!(across(1024.0), [west, east]);
}

#[test]
fn a_profile_keeps_its_peak_in_a_small_file_and_shows_how_steep_it_is() {
    let flat = Profile::new("<m>", "m").point(0.0, 5.0).point(100.0, 5.0).point(50.0, f64::NAN);
    let steep = flat.clone().point(110.0, 10.0);
    let steep_stretches =
        |profile: &Profile| profile.to_string().matches(r##"<path fill="#b02c34""##).count();
    assert_eq!((steep_stretches(&flat), steep_stretches(&steep)), (0, 1));

    let height = |at| if at == 123_457 { 9.0 } else { f64::from(at % 2) };
    let long = (0..300_000).fold(Profile::new("", ""), |it, at| it.point(at.into(), height(at)));
    let svg = long.to_string();
    assert!(svg.len() < 100_000 && svg.contains(",113.8 "));
    for profile in [flat, Profile::new("<m>", ""), Profile::new("<m>", "").point(0.0, 1.0)] {
        let svg = profile.to_string();
        assert!(svg.contains("&lt;m&gt;") && !svg.contains("NaN"));
    }
}

#[test]
fn a_route_round_the_earth_leaves_by_one_edge_and_comes_back_by_the_other() {
    let ground = Ground::degrees(Ellipsoid::WGS84, 90.0, CellSize::square(10.0).unwrap()).unwrap();
    let terrain = walled(18, 36, |_| false).with_ground(ground).unwrap();
    let route = [34, 35, 0, 1].map(|col| Cell::new(6, col));
    let picture = Picture::new(&terrain).route(&route);
    let runs = |line: Vec<Rgb>| {
        line.chunk_by(|a, b| a == b)
            .filter(|run| run[0] == ROUTE)
            .map(<[Rgb]>::len)
            .collect::<Vec<_>>()
    };
    // A cell has 38 pixels, and the map's top is 52 from the picture's.
    let runs = runs(scan(&picture, 52.0 + 6.5 * 38.0));
    assert!(runs.len() == 2 && runs.iter().all(|run| (40..65).contains(run)), "{runs:?}");
}

#[test]
fn a_scale_bar_is_as_long_as_it_says() {
    let terrain = walled(100, 200, |_| false).with_cell_size(CellSize::square(30.0).unwrap());
    let frame = Frame::new(terrain.walls(), [].into_iter(), terrain.cell_size());
    let bar = ScaleBar::of(&Picture::new(&terrain).scale_bar(Unit::Metres), &frame).unwrap();
    assert_eq!((&*bar.label, (bar.pixels / frame.width() * 6000.0).round()), ("500 m", 500.0));
}
