//! Which job is raced on which workloads.

mod any_direction;
mod cliffs;
mod edits;
mod field;
mod gis;
mod graph;
mod memory;
mod read;
mod robot;
mod scenarios;
mod search;

use anyhow::Result;
use grid_core::{Moves, Number};

use crate::harness::{Race, Rivals, Suite, share};
use crate::peers::Python;
use crate::workloads::{Problem, Workload, hazards, maps, own, square, values};
use crate::{Driver, Options};

/// Gives `driver` every race that `options` select.
pub fn run(options: &Options, driver: &mut dyn Driver) -> Result<()> {
    let own_maps = options.maps.as_deref().map(own::find).transpose()?.unwrap_or_default();
    let (python, driver) = (&Python::new(options.peers), &share(driver));
    let suite = |name| Suite { name, options, rivals: Rivals::All, python, driver };

    let shape = square(options.size);
    let own = || own_maps.iter().map(own::OwnMap::workload);
    let hazards = Vec::from_iter(hazards::typical(shape).into_iter().chain(own()));
    field::metrics(suite("field"), &hazards)?;
    field::options(suite("field"), &hazards[2..4])?;
    field::ground(suite("field"), &hazards)?;
    field::repair(suite("field"), &hazards[1..5])?;

    let (searches, rates) = (suite("search"), values::rates(shape));
    search::safest(searches, &hazards[..hazards.len() - own_maps.len()])?;
    search::walk(searches, &hazards::damage(shape))?;
    search::arrows(searches, &values::arrows(shape))?;
    search::bottleneck(searches, &rates)?;
    search::cheapest(searches, &rates)?;
    search::surface(searches, &rates)?;
    let walls = Vec::from_iter(maps::styles(shape).into_iter().map(maps::crossing).chain(own()));
    search::route(searches, Moves::Four, &walls)?;
    search::route(searches, Moves::Eight, &walls)?;
    search::plain_surface(searches, &walls)?;

    any_direction::run(suite("eikonal"))?;
    puzzles(Suite { rivals: Rivals::Textbook, ..suite("puzzles") })?;
    scenarios::run(suite("scenarios"), &own_maps)?;
    robot::run(suite("robot"))?;
    edits::run(suite("edits"))?;
    gis::run(suite("gis"))?;
    graph::run(suite("graph"))?;
    read::run(suite("read"))?;
    memory::run(suite("memory"))?;
    cliffs::run(Suite { rivals: Rivals::TracingTextbook, ..suite("cliffs") })
}

/// The three puzzles, at the size that they are set.
fn puzzles(suite: Suite) -> Result<()> {
    let side = suite.side_up_to(400);
    let shape = square(side);
    let named = |workloads: Vec<Workload<u8>>| {
        Vec::from_iter(workloads.into_iter().map(|workload| workload.sized(side)))
    };
    search::safest(suite, &named(hazards::typical(shape)))?;
    search::walk(suite, &named(hazards::damage(shape)))?;
    search::arrows(suite, &named(values::arrows(shape)))
}

/// Runs `job` on each workload that is selected, with the contenders that `enter` adds.
fn race_each<T: Number>(
    mut suite: Suite,
    job: &str,
    workloads: &[Workload<T>],
    enter: impl for<'a> Fn(Race<'a>, &'a Problem<T>) -> Result<Race<'a>>,
) -> Result<()> {
    for workload in workloads {
        if suite.race(job, &workload.name).is_some() {
            let problem = workload.generate(suite.options.seed)?;
            enter(Race::new(suite, job, &workload.name), &problem)?.run()?;
        }
        if suite.rivals == Rivals::All {
            suite.rivals = Rivals::Libraries;
        }
    }
    Ok(())
}

#[test]
fn every_contender_agrees_on_small_grids() -> Result<()> {
    struct Checker(usize);

    impl Driver for Checker {
        fn time(&mut self, race: &Race) -> Result<()> {
            assert_eq!(race.differences()?, [""; 0]);
            self.0 += 1;
            Ok(())
        }
    }

    for size in ["32", "101"] {
        let args = ["--size", size, "--maps", concat!(env!("CARGO_MANIFEST_DIR"), "/../maps")];
        let options = Options::parse(pico_args::Arguments::from_vec(args.map(Into::into).into()))?;
        let mut checker = Checker(0);
        run(&options, &mut checker)?;
        assert!(checker.0 > 100, "only {} races ran", checker.0);
    }
    Ok(())
}
