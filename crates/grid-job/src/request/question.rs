//! The questions, and the rasters and files that each can give.

use grid_io::{OutputFormat, Picture, Plot, Profile, RasterWriter, RouteWriter};

use crate::words::words;

/// What is asked of a map. Each is a command, and a Python function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    /// The route whose clearance is highest.
    Safest,
    /// The cheapest route that touches no hazard.
    Route,
    /// The same, with the map's values as the rates.
    Cheapest,
    /// The Pareto front of clearance against cost.
    Tradeoff,
    /// The route with the least damage.
    Walk,
    /// The fewest arrows to turn.
    Arrows,
    /// The route whose worst value is best.
    Bottleneck,
    /// Every cell's clearance.
    Field,
    /// The map as it was understood.
    Info,
}

impl Question {
    /// What [`Solution::save`](crate::Solution::save) can write of its answer.
    pub fn formats(self) -> Vec<OutputFormat> {
        let route = [Picture::FORMATS, RouteWriter::FORMATS, &[OutputFormat::Json]].concat();
        match self {
            Self::Field | Self::Info => [RasterWriter::FORMATS, Picture::FORMATS].concat(),
            Self::Tradeoff => [Plot::FORMATS, &route].concat(),
            Self::Route | Self::Cheapest => [&route, Profile::FORMATS].concat(),
            _ => route,
        }
    }
}

/// A raster that a question can give. All but the distances have the name of their option.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Raster {
    /// Each cell's clearance, from `field`.
    Distances,
    /// The index of each cell's nearest hazard, from `field`.
    Nearest,
    /// The arrows after the edits.
    Repaired,
    /// Each cell's least cost from a start.
    Surface,
    /// Which start that is.
    Allocation,
    /// The cost of the best route through each cell.
    Corridor,
}

impl Raster {
    /// What [`Solution::save_raster`](crate::Solution::save_raster) can write.
    pub fn formats() -> Vec<OutputFormat> {
        [RasterWriter::FORMATS, Picture::FORMATS].concat()
    }
}

words! {
    Question {
        "safest" => Safest, "route" => Route, "cheapest" => Cheapest, "tradeoff" => Tradeoff,
        "walk" => Walk, "arrows" => Arrows, "bottleneck" => Bottleneck, "field" => Field, "info" => Info
    }
    Raster {
        "distances" => Distances, "nearest" => Nearest, "repaired" => Repaired,
        "surface" => Surface, "allocation" => Allocation, "corridor" => Corridor
    }
}
