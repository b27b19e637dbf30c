//! Enters contenders in races, checks their answers and times them.

mod answer;
mod baseline;
mod race;
mod runner;
mod table;
mod timing;

use std::cell::RefCell;

use anyhow::Result;

pub(crate) use self::answer::{Answer, Check, Each, Unchecked};
pub use self::race::Race;
pub use self::runner::Runner;
pub(crate) use self::runner::{Keep, Lap};
pub use self::table::Table;
use crate::Options;
use crate::peers::Python;

/// Times races and reports on them.
pub trait Driver {
    /// Takes the next race. Those of one job come together.
    fn time(&mut self, race: &Race) -> Result<()>;
}

/// Who races against us.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) enum Rivals {
    /// The textbook, which traces a route whenever we do.
    TracingTextbook,
    /// The textbook, which gives only the optimum.
    Textbook,
    /// That, and the libraries that are quick enough to run on every workload.
    Libraries,
    /// Those, and petgraph.
    All,
}

/// A named group of races.
#[derive(Clone, Copy)]
pub(crate) struct Suite<'a> {
    pub(crate) name: &'static str,
    pub(crate) options: &'a Options,
    pub(crate) rivals: Rivals,
    pub(crate) python: &'a Python,
    pub(crate) driver: &'a dyn Fn(&Race) -> Result<()>,
}

impl<'a> Suite<'a> {
    /// A race with no contenders yet, unless the filter leaves it out.
    pub(crate) fn race(self, job: &str, workload: &str) -> Option<Race<'a>> {
        let race = Race::new(self, job, workload);
        self.options.selects(&race.title()).then_some(race)
    }

    /// `side`, unless the run is of smaller grids.
    pub(crate) fn side_up_to(self, side: usize) -> usize {
        side.min(self.options.size)
    }
}

/// Lets every suite hold the one driver.
pub(crate) fn share(driver: &mut dyn Driver) -> impl Fn(&Race) -> Result<()> {
    let driver = RefCell::new(driver);
    move |race| driver.borrow_mut().time(race)
}
