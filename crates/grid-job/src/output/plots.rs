//! The plots of answers: a trade-off's front, and a route's profile.

use grid_io::{Plot, Profile};

use crate::Solution;
use crate::numbers::rounded;

impl Solution {
    /// A trade-off's front, as cost against clearance.
    pub(super) fn plot(&self) -> Option<Plot> {
        let (front, context) = (self.answer.front.as_ref()?, &self.context);
        let has_costs = front.iter().any(|route| route.cost != route.length);
        let cost = if has_costs { "cost".into() } else { context.label("length") };
        let plot = Plot::new(&context.label("clearance"), &cost);
        let plot = plot.title(&context.for_picture(&self.headline)).caption(&context.short_name());
        Some(front.iter().fold(plot, |plot, route| {
            plot.point(route.clearance.unwrap_or(f64::INFINITY), route.cost.unwrap_or_default())
        }))
    }

    /// A route over slopes, as height against distance.
    pub(super) fn profile_plot(&self) -> Option<Profile> {
        let (stations, context) = (self.profile.as_ref()?, &self.context);
        let profile = Profile::new(&context.label("distance"), &context.label("height"));
        let profile = profile.title(&context.for_picture(&self.headline)).caption(&self.caption());
        Some(stations.iter().fold(profile, |profile, it| profile.point(it.distance, it.height)))
    }

    /// The map's name, and the route's main figures.
    pub(super) fn caption(&self) -> String {
        let (route, context) = (&self.answer.route, &self.context);
        let figures = [
            route.length.map(|length| format!("length {}", context.length(length))),
            route.climb.map(|climb| format!("climb {}", context.length(climb))),
            route.steepest.map(|grade| format!("steepest {}%", rounded(grade))),
        ];
        let figures = figures.into_iter().flatten().map(|figure| context.for_picture(&figure));
        Vec::from_iter([context.short_name()].into_iter().chain(figures)).join(", ")
    }
}
