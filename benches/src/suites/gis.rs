//! Slopes, the ground, places and layers, each against our own plain job on the same cells.

use std::f64::consts::TAU;

use anyhow::Result;
use grid_core::{Cell, CellSize, Ellipsoid, Grid, Ground, Moves, Shape, Terrain, Values};
use grid_io::{Burn, Crs, Features, Georeference, Layer, Map, MapBuilder, Purpose};
use grid_paths::{Direction, Places, Planner, SlopeCost};

use super::race_each;
use super::search::weighted;
use crate::harness::{Suite, Unchecked};
use crate::workloads::{Problem, copy, square, values};

const PLACES: usize = 30;

/// Gives the costs over some values from a start.
type Surface = fn(Grid<f32>, Cell) -> Result<Grid<f64>>;

const SURFACES: [(&str, Surface); 5] = [
    ("surface, Tobler's slopes", |heights, start| {
        // Grades of up to about 40%.
        let terrain = Terrain::open(heights.shape()).with_cell_size(CellSize::square(0.5)?);
        let planner = Planner::new(terrain.with_heights(heights)?).moves(Moves::Eight);
        costs(&planner.slope_cost(SlopeCost::tobler()), start)
    }),
    ("surface on the ground", |rates, start| {
        let ground = Ground::degrees(Ellipsoid::WGS84, 60.0, CellSize::square(0.01)?)?;
        costs(&weighted(Terrain::open(rates.shape()).with_ground(ground)?, rates)?, start)
    }),
    ("surface on the ground, sinusoidal", |rates, start| {
        let ground = sinusoidal(rates.shape())?;
        costs(&weighted(Terrain::open(rates.shape()).with_ground(ground)?, rates)?, start)
    }),
    ("surface, 16 moves", |rates, start| costs(&flat(rates)?.moves(Moves::Sixteen), start)),
    ("surface from a quarter of the cells", |rates, _| {
        let is_start = |cell: &Cell| (cell.row / 64) % 2 + (cell.col / 64) % 2 == 0;
        let mut starts = Places::new();
        starts.push(rates.shape().cells().filter(is_start))?;
        Ok(flat(rates)?.surface(&starts, Direction::Outbound)??.into_costs())
    }),
];

/// An EPSG code, and a transform in GDAL's order.
type Placement = (u16, [f64; 6]);

const UTM: Placement = (32633, [5e5, 30.0, 0.0, 5e6, 0.0, -30.0]);
/// Cells of about 36 m, which cover as many of those of `UTM`.
const DEGREES: Placement = (4326, [14.999, 0.00045, 0.0, 45.154, 0.0, -0.00033]);

/// Gives a map a layer.
type Role<T> = fn(MapBuilder, T) -> MapBuilder;

fn placed(values: impl Into<Values>, (epsg, transform): Placement) -> Result<Layer> {
    let layer = Layer::from(values.into());
    let place = Georeference::gis(layer.shape(), transform, Crs::from_epsg(epsg))?;
    Ok(layer.with_georeference(place)?.shared()?)
}

/// A tile of MODIS's grid, 1,000 km across, whose cells are sheared on the ground. `peers.py` has it too.
pub(super) fn sinusoidal(shape: Shape) -> Result<Ground> {
    const WKT: &str = r#"PROJCS["Sinusoidal",GEOGCS["Sphere",DATUM["Sphere",
        SPHEROID["Sphere",6371007.181,0]],PRIMEM["Greenwich",0],UNIT["degree",0.0174532925199433]],
        PROJECTION["Sinusoidal"],PARAMETER["central_meridian",0],UNIT["metre",1]]"#;
    let side = 1e6 / shape.rows().max(shape.cols()) as f64;
    let transform = [4e6, side, 0.0, 6e6, 0.0, -side];
    Ok(Georeference::gis(shape, transform, Crs::from_wkt(WKT))?.ground()?)
}

/// A polygon of 12 sides and 160 m across, as WKB.
fn plot(x: f64, y: f64) -> Vec<u8> {
    let mut wkb = vec![1];
    wkb.extend([3u32, 1, 13].into_iter().flat_map(u32::to_le_bytes));
    for corner in (0..12).chain([0]) {
        let (sin, cos) = (f64::from(corner) * TAU / 12.0).sin_cos();
        wkb.extend([x + 80.0 * cos, y + 80.0 * sin].into_iter().flat_map(f64::to_le_bytes));
    }
    wkb
}

fn race_layers(suite: Suite) -> Result<()> {
    let side = suite.side_up_to(4096);
    let (shape, hills) = (square(side), [values::hills(square(side)).sized(side)]);
    let open = || placed(Grid::from_fn(shape, |_| 0u8)?, UTM);
    let built = |builder: MapBuilder| Ok(Unchecked(builder.purpose(Purpose::Hazards).build()?));
    let roles: [(&str, Role<Layer>); 3] = [
        ("hazards in another CRS", |map, layer| map.hazards(layer)),
        ("rates in another CRS", |map, layer| map.costs(layer)),
        ("heights in another CRS", |map, layer| map.dem(layer)),
    ];
    for (job, role) in roles {
        race_each(suite, job, &hills, |race, Problem { grid, .. }| {
            let mut rng = fastrand::Rng::with_seed(suite.options.seed);
            let values: Values = match job.starts_with("hazards") {
                true => Grid::from_fn(shape, |_| u8::from(rng.f32() < 0.01))?.into(),
                false => copy(grid)?.into(),
            };
            let lay = |place| {
                let (map, layer) = (open()?, placed(values.clone(), place)?);
                anyhow::Ok(move || built(role(Map::builder(map.clone()), layer.clone())))
            };
            Ok(race.ours("", lay(DEGREES)?).yardstick("same grid", lay(UTM)?))
        })?;
    }

    let roles: [(&str, Role<Features>); 2] = [
        ("polygons as hazards", |map, plots| map.hazards(plots)),
        ("polygons burnt", |map, plots| map.burn(plots, Burn::Rate(5.0))),
    ];
    for (job, role) in roles {
        let count = shape.area() / 168;
        let Some(race) = suite.race(job, &format!("{count} plots, {side}²")) else { continue };
        let (mut rng, map) = (fastrand::Rng::with_seed(suite.options.seed), open()?);
        let mut along = || rng.f64() * 30.0 * side as f64;
        let plots = Vec::from_iter((0..count).map(|_| plot(5e5 + along(), 5e6 - along())));
        let features = || {
            let mut features = Features::new("plots");
            plots.iter().try_for_each(|wkb| features.push_wkb(wkb)).map(|()| features)
        };
        race.ours("", || built(role(Map::builder(map.clone()), features()?)))
            .yardstick("WKB alone", || Ok(Unchecked(features()?)))
            .run()?;
    }
    Ok(())
}

fn flat(rates: Grid<f32>) -> Result<Planner> {
    weighted(Terrain::open(rates.shape()), rates)
}

fn costs(planner: &Planner, start: Cell) -> Result<Grid<f64>> {
    Ok(planner.surface(start, Direction::Outbound)??.into_costs())
}

pub(super) fn run(suite: Suite) -> Result<()> {
    race_layers(suite)?;
    let side = suite.side_up_to(2048);
    let hills = [values::hills(square(side)).sized(side)];
    for (job, surface) in SURFACES {
        race_each(suite, job, &hills, |race, &Problem { ref grid, ends }| {
            Ok(race
                .ours("", move || surface(copy(grid)?, ends.start))
                .yardstick("flat", move || costs(&flat(copy(grid)?)?, ends.start)))
        })?;
    }

    let side = suite.side_up_to(1024);
    let hills = [values::hills(square(side)).sized(side)];
    race_each(suite, "tree of a place in 500 cells", &hills, |race, Problem { grid, .. }| {
        let (mut rng, area) = (fastrand::Rng::with_seed(suite.options.seed), grid.shape().area());
        let cells = Vec::from_iter(
            (0..area.div_ceil(500)).map(|_| grid.shape().cell_at(rng.usize(..area))),
        );
        let (places, planner) = (Places::from_cells(&cells)?, || flat(copy(grid)?));
        Ok(race
            .ours("", move || Ok(Unchecked(planner()?.spanning_tree(&places)?)))
            .yardstick("allocation", move || {
                Ok(Unchecked(planner()?.surface(&cells, Direction::Outbound)??.allocation()?))
            }))
    })?;
    race_each(suite, "cost matrix, 30 places", &hills, |race, Problem { grid, .. }| {
        let mut rng = fastrand::Rng::with_seed(suite.options.seed);
        let cells = [(); PLACES].map(|()| grid.shape().cell_at(rng.usize(..grid.shape().area())));
        let (places, planner) = (Places::from_cells(&cells)?, || flat(copy(grid)?));
        Ok(race
            .ours("", move || Ok(Unchecked(planner()?.cost_matrix(&places, &places)?)))
            .yardstick("30 surfaces", move || {
                let planner = planner()?;
                for cell in cells {
                    planner.surface(cell, Direction::Outbound)??;
                }
                Ok(Unchecked(planner))
            }))
    })
}
