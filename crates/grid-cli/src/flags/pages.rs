//! The commands: what each says of itself, and the options that it can honour.

use clap::builder::{StyledStr, Styles};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Command {
    Safest,
    Route,
    Cheapest,
    Tradeoff,
    Walk,
    Arrows,
    Bottleneck,
    Field,
    Info,
}

/// Lists of options are their long names, between spaces.
pub(super) struct Page {
    pub(super) command: Command,
    pub(super) name: &'static str,
    pub(super) about: &'static str,
    pub(super) details: &'static str,
    pub(super) examples: &'static [&'static str],
    /// Beside [`ALWAYS`].
    options: &'static [&'static str],
    /// What `-h` has room for.
    pub(super) brief: &'static str,
    /// Help that is this command's own.
    pub(super) helps: &'static [(&'static str, &'static str)],
}

impl Page {
    pub(super) fn options(&self) -> impl Iterator<Item = &'static str> {
        self.options.iter().chain(&[ALWAYS]).flat_map(|list| list.split_whitespace())
    }

    pub(super) fn takes(&self, option: &str) -> bool {
        self.options().any(|own| own == option)
    }

    pub(super) fn is_brief(&self, option: &str) -> bool {
        self.brief.split(' ').any(|own| own == option)
    }

    pub(super) fn help_of(&self, option: &str) -> Option<&'static str> {
        self.helps.iter().find(|&&(own, _)| own == option).map(|&(_, help)| help)
    }
}

const ALWAYS: &str = "format cell-size nodata band crs skip-rows empty invert unknown max-cells \
                      walls wall-values output json threads";
const ENDS: &str = "from to from-xy to-xy";
const STEPS: &str = "moves cut-corners";
const HAZARDS: &str = "hazards hazard-values";
const CLEARANCE: &str = "obstacles border metric";
const COSTS: &str = "costs costs-nodata cost-table";
const PLANNING: &str = "charge min-clearance radius grace comfort comfort-weight waypoints";
const MANY: &str = "surface allocation corridor max-cost queries compress";

const MANY_ENDS: &[(&str, &str)] = &[
    ("from", "A start. May repeat [default: S, or top left]"),
    ("to", "A goal. May repeat [default: G, or bottom right]"),
    ("from-xy", "A start, in the map's coordinates"),
    ("to-xy", "A goal, in the map's coordinates"),
];
const RASTER_OUTPUT: (&str, &str) = ("output", "Write .npy, .csv, .txt, .json, .tif, .asc or .png");

pub(super) const PAGES: &[Page] = &[
    Page {
        command: Command::Safest,
        name: "safest",
        about: "The route that stays farthest from every hazard",
        details: "A route's clearance is the least distance from any of its cells to a hazard. Of \
                  the routes whose clearance is highest, this gives the cheapest, which with no \
                  rates is the shortest. It crosses hazards only if it must.",
        examples: &[
            "echo '[[0,0,0,1],[0,0,0,0],[0,0,0,0],[1,0,0,0]]' | grid safest -",
            "grid safest maps/office.yaml --from-xy -6,-3 --to-xy 6.5,3.5 -o route.png",
            "grid safest maps/valley.asc --hazard-values 4 --cost-table maps/valley-costs.csv",
        ],
        options: &[ENDS, STEPS, HAZARDS, CLEARANCE, COSTS, PLANNING, "slack queries value-only"],
        brief: "from to from-xy to-xy radius slack comfort waypoints hazard-values output json",
        helps: &[],
    },
    Page {
        command: Command::Route,
        name: "route",
        about: "The shortest or cheapest route that touches no hazard",
        details: "A step costs its length times a rate, which is 1 unless --costs or --cost-table \
                  gives another. With several starts or goals, the answer is the best pair.",
        examples: &[
            "grid route maps/cave.txt",
            "grid route maps/office.yaml --from-xy -6,-3 --to-xy 6.5,3.5 --radius 0.25 --waypoints",
            "grid route maps/cave.txt --from 1,1 --from 7,20 --surface steps.csv",
        ],
        options: &[ENDS, STEPS, HAZARDS, CLEARANCE, COSTS, PLANNING, MANY, "check value-only"],
        brief: "from to from-xy to-xy min-clearance radius comfort waypoints moves hazard-values \
                costs output json",
        helps: MANY_ENDS,
    },
    Page {
        command: Command::Cheapest,
        name: "cheapest",
        about: "The cheapest route, with the map's own values as the rates",
        details: "This is `route`, where each value of MAP is the cost of a unit of length, or a \
                  class that --cost-table gives a cost. --costs takes them from another map.",
        examples: &[
            "echo '[[1,3,1],[1,5,1],[4,2,1]]' | grid cheapest -",
            "grid cheapest maps/valley.asc --cost-table maps/valley-costs.csv -o route.geojson",
            "grid cheapest maps/valley.asc --cost-table maps/valley-costs.csv --surface cost.tif",
        ],
        options: &[ENDS, STEPS, HAZARDS, CLEARANCE, COSTS, PLANNING, MANY, "value-only"],
        brief: "from to from-xy to-xy moves surface wall-values cost-table output json",
        helps: MANY_ENDS,
    },
    Page {
        command: Command::Tradeoff,
        name: "tradeoff",
        about: "Every route worth considering, from the cheapest to the safest",
        details: "This is the exact Pareto front of clearance against cost, over the routes that \
                  touch no hazard: each is clearer and dearer than the one before.",
        examples: &[
            "grid tradeoff maps/office.yaml --from-xy -6,-3 --to-xy 6.5,3.5 --spacing 0.1",
            "grid tradeoff maps/valley.asc --hazard-values 4 -o front.svg -o routes.png",
        ],
        options: &[ENDS, STEPS, HAZARDS, CLEARANCE, COSTS, PLANNING, "spacing"],
        brief: "from to from-xy to-xy spacing radius hazard-values cost-table output json",
        helps: &[("output", "Write .svg, .png, .csv, .json or .geojson files")],
    },
    Page {
        command: Command::Walk,
        name: "walk",
        about: "The route with the least damage",
        details: "A cell's damage is its value, or 1 on each hazard if hazards are named. Every \
                  cell of the route hurts, the start and the goal too. Of the routes that hurt \
                  least, this gives the shortest.",
        examples: &[
            "echo '[[0,1,0],[1,1,0],[0,2,0]]' | grid walk - --health 2",
            "grid walk maps/valley.asc --hazard-values 2..4 --health 30 --shortest",
        ],
        options: &[ENDS, STEPS, HAZARDS, "health shortest value-only"],
        brief: "from to health shortest moves output json",
        helps: &[],
    },
    Page {
        command: Command::Arrows,
        name: "arrows",
        about: "The fewest arrows to turn so that they lead to the goal",
        details: "Each cell points at a neighbour. Of the routes that need the fewest changes, \
                  this gives the one of fewest steps. A pit has no arrow, so leaving it is one \
                  change.",
        examples: &[
            "echo '[[1,1,3],[3,2,2],[2,2,4]]' | grid arrows - --repaired fixed.csv",
            "echo '[[2,4,8],[1,0,16],[64,64,32]]' | grid arrows - --codes esri",
        ],
        options: &[ENDS, "codes repaired compress value-only"],
        brief: "from to codes repaired output json",
        helps: &[],
    },
    Page {
        command: Command::Bottleneck,
        name: "bottleneck",
        about: "The route whose lowest value is highest, or highest is lowest",
        details: "On depths this is a ship's best channel, and with --minimax on heights it is \
                  the lowest pass. Of the routes that are as good, this gives the shortest.",
        examples: &[
            "echo '[[5,4,5],[1,2,6],[7,4,6]]' | grid bottleneck -",
            "echo '[[0,9,2],[1,3,8],[7,2,1]]' | grid bottleneck - --minimax",
        ],
        options: &[ENDS, STEPS, "minimax value-only"],
        brief: "from to from-xy to-xy minimax output json",
        helps: &[],
    },
    Page {
        command: Command::Field,
        name: "field",
        about: "Every cell's distance to the nearest hazard",
        details: "Distances are exact, from centre to centre, in the map's unit. They are written \
                  as 32-bit floats, or as integers where they must all be whole.",
        examples: &[
            "echo '[[0,0,0],[0,1,0]]' | grid field - --metric euclidean",
            "grid field maps/office.yaml --signed -o distances.npy -o distances.png",
            "grid field maps/valley.asc --hazard-values 4 -o proximity.tif",
        ],
        options: &[HAZARDS, CLEARANCE, "squared signed nearest compress"],
        brief: "squared signed nearest metric hazard-values output json",
        helps: &[RASTER_OUTPUT],
    },
    Page {
        command: Command::Info,
        name: "info",
        about: "The map as it was understood",
        details: "This shows the format, shape, place and values of MAP, its walls and hazards, \
                  and every guess that was made. With -o it converts the values to another format.",
        examples: &["grid info maps/office.yaml", "grid info maps/valley.asc -o valley.tif"],
        options: &[HAZARDS, COSTS, "obstacles border compress"],
        brief: "hazard-values wall-values nodata output json",
        helps: &[RASTER_OUTPUT],
    },
];

pub(super) const EXAMPLES: &[&str] = &[
    "grid safest maps/office.yaml --from-xy -6,-3 --to-xy 6.5,3.5 -o route.png",
    "echo '[[0,1,0],[1,1,0],[0,2,0]]' | grid walk - --health 2",
    "grid route --help",
];

pub(super) const COMPLETIONS_EXAMPLES: &[&str] = &[
    "grid completions bash > ~/.local/share/bash-completion/completions/grid",
    "grid completions fish > ~/.config/fish/completions/grid.fish",
];

pub(super) const EXIT_CODES: &str =
    "The exit code is 0 for an answer, 1 for no route or a walker who dies, and 2 for an error.";

pub(super) fn examples(lines: &[&str]) -> StyledStr {
    let styles = Styles::default();
    let heading = styles.get_header();
    format!("{heading}Examples:{heading:#}\n  {}", lines.join("\n  ")).into()
}
