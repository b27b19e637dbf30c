//! From flags to settings that hold together: all that can be checked before a map is read.

mod files;
mod rules;

pub(crate) use files::Files;
use grid_core::Corners;
use grid_io::Outputs;

use crate::Result;
use crate::flags::{
    ArrowOptions, Command, End, FieldOptions, Flags, MapOptions, Options, RouteOptions, RunOptions,
    WalkOptions,
};

#[derive(Debug)]
pub(crate) struct Settings {
    pub(crate) command: Command,
    /// Empty for the map's own. Only `route` and `cheapest` have more than one.
    pub(crate) starts: Vec<End>,
    pub(crate) goals: Vec<End>,
    pub(crate) corners: Corners,
    pub(crate) minimax: bool,
    /// Whether a surface is asked for and no goal, so that no route is sought.
    pub(crate) is_surface_alone: bool,
    pub(crate) map: MapOptions,
    pub(crate) route: RouteOptions,
    pub(crate) field: FieldOptions,
    pub(crate) walk: WalkOptions,
    pub(crate) arrows: ArrowOptions,
    pub(crate) run: RunOptions,
    pub(crate) files: Files,
}

impl Settings {
    /// `guard` learns of every file that is named.
    pub(crate) fn new(flags: Flags, guard: &mut Outputs) -> Result<Self> {
        rules::check(&flags)?;
        let (files, is_surface_alone) = (Files::claim(&flags, guard)?, flags.is_surface_alone());
        let Flags { command, options, starts, goals, .. } = flags;
        let Options { map, route, field, walk, arrows, minimax, run, .. } = options;
        let corners = if route.cut_corners { Corners::Cut } else { Corners::Avoid };
        Ok(Self {
            command,
            starts,
            goals,
            corners,
            minimax,
            is_surface_alone,
            map,
            route,
            field,
            walk,
            arrows,
            run,
            files,
        })
    }
}

/// Hands a setting to a builder, if it was given.
pub(crate) trait Set: Sized {
    fn set<T>(self, value: Option<T>, setter: impl FnOnce(Self, T) -> Self) -> Self {
        match value {
            Some(value) => setter(self, value),
            None => self,
        }
    }
}

impl<Builder> Set for Builder {}
