//! The options that cannot be honoured together, or alone.

use grid_core::Metric;
use grid_io::Obstacles;

use crate::flags::{Command, Flags};
use crate::{Failure, Result};

/// An option, those that it excludes, and why.
const CLASHES: &[(&str, &str, &str)] = &[
    ("queries", "from to from-xy to-xy", "the file gives the ends"),
    ("queries", "output", "the answers go to standard output"),
    ("queries", "surface allocation corridor", "each query would have its own"),
    ("value-only", "waypoints repaired", "that needs the route"),
    ("radius", "cut-corners", "a disc cannot cut a corner"),
    ("check", "costs cost-table comfort", "a scenario's lengths are those of shortest routes"),
];

/// An option, and the one without which it means nothing.
const NEEDS: &[(&str, &str)] =
    &[("comfort-weight", "comfort"), ("costs-nodata", "costs"), ("check", "queries")];

pub(super) fn check(flags: &Flags) -> Result<()> {
    let given = |option: &str| flags.given.iter().any(|given| given == option);
    for &(option, others, why) in CLASHES.iter().filter(|(option, ..)| given(option)) {
        if let Some(other) = others.split(' ').find(|other| given(other)) {
            let clash = format!("--{option} cannot be used with --{other}");
            return Err(Failure::new(format!("{clash}, as {why}; leave one out")));
        }
    }
    if let Some((option, need)) = NEEDS.iter().find(|(option, need)| given(option) && !given(need))
    {
        return Err(Failure::new(format!("--{option} needs --{need}")));
    }

    let (route, map) = (&flags.options.route, &flags.options.map);
    let one_pair = !matches!(flags.command, Command::Route | Command::Cheapest);
    let mut layers = map.walls.iter().chain(&map.hazards).chain(&map.costs).chain(&map.cost_table);
    let faults = [
        (
            layers.any(|path| path.as_os_str() == "-"),
            "only MAP or --queries can be standard input; put the layer or the table in a file",
        ),
        (
            map.path.as_os_str() == "-" && route.queries.as_ref() == Some(&map.path),
            "MAP and --queries cannot both be standard input; put one in a file",
        ),
        (
            one_pair && flags.starts.len().max(flags.goals.len()) > 1,
            "only `route` and `cheapest` take several starts or goals; give one of each",
        ),
        (
            given("radius") && route.metric.is_some_and(|metric| metric != Metric::Euclidean),
            "--radius needs the Euclidean metric; leave --metric out",
        ),
        (
            given("radius") && map.obstacles == Some(Obstacles::Wall),
            "--radius keeps clear of every wall, and --obstacles wall does not; leave one out",
        ),
        (
            flags.is_surface_alone() && given("waypoints"),
            "--waypoints is for a route, and a surface alone has none; add --to",
        ),
    ];
    faults.into_iter().find(|&(holds, _)| holds).map_or(Ok(()), |(_, why)| Err(Failure::new(why)))
}

impl Flags {
    pub(super) fn is_surface_alone(&self) -> bool {
        let route = &self.options.route;
        (route.surface.is_some() || route.allocation.is_some()) && self.goals.is_empty()
    }
}
