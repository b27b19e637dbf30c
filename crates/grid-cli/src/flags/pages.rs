//! What each command says of itself.

use clap::builder::{StyledStr, Styles};
use grid_job::{Question, Word};

/// Lists of options are their keywords, between spaces.
pub(super) struct Page {
    pub(super) question: Question,
    pub(super) about: &'static str,
    pub(super) details: &'static str,
    pub(super) examples: &'static [&'static str],
    /// What `-h` has room for.
    pub(super) brief: &'static str,
    /// Help that is this command's own.
    pub(super) helps: &'static [(&'static str, &'static str)],
}

impl Page {
    pub(super) fn name(&self) -> &'static str {
        self.question.word()
    }

    pub(super) fn is_brief(&self, option: &str) -> bool {
        self.brief.split(' ').any(|own| own == option)
    }

    pub(super) fn help_of(&self, option: &str) -> Option<&'static str> {
        self.helps.iter().find(|&&(own, _)| own == option).map(|&(_, help)| help)
    }
}

const MANY_ENDS: &[(&str, &str)] = &[
    ("start", "A start. May repeat [default: S, or top left]"),
    ("goal", "A goal. May repeat [default: G, or bottom right]"),
    ("start_xy", "A start, in the map's coordinates"),
    ("goal_xy", "A goal, in the map's coordinates"),
    ("start_lonlat", "A start, in longitude and latitude on WGS 84"),
    ("goal_lonlat", "A goal, in longitude and latitude on WGS 84"),
    ("output", "Write .png, .csv, .json, .geojson or .svg files"),
];
const RASTER_OUTPUT: (&str, &str) = ("output", "Write .npy, .csv, .txt, .json, .tif, .asc or .png");

pub(super) const PAGES: &[Page] = &[
    Page {
        question: Question::Safest,
        about: "The route that stays farthest from every hazard",
        details: "A route's clearance is the least distance from any of its cells to a hazard. Of \
                  the routes whose clearance is highest, this gives the cheapest, which with no \
                  rates is the shortest. It crosses hazards only if it must.",
        examples: &[
            "echo '[[0,0,0,1],[0,0,0,0],[0,0,0,0],[1,0,0,0]]' | grid safest -",
            "grid safest maps/office.yaml --from-xy -6,-3 --to-xy 6.5,3.5 -o route.png",
            "grid safest maps/valley.asc --hazard-values 4 --cost-table maps/valley-costs.csv",
        ],
        brief: "start goal start_xy goal_xy radius slack comfort waypoints hazard_values output json",
        helps: &[],
    },
    Page {
        question: Question::Route,
        about: "The shortest or cheapest route that touches no hazard",
        details: "A step costs its length times a rate, which is 1 unless --costs or --cost-table \
                  gives another. With several starts or goals, the answer is the best pair.",
        examples: &[
            "grid route maps/cave.txt",
            "grid route maps/office.yaml --from-xy -6,-3 --to-xy 6.5,3.5 --radius 0.25 --waypoints",
            "grid route maps/cave.txt --from 1,1 --from 7,20 --surface steps.csv",
            "echo '[[0,1,2],[0,9,3],[0,5,4]]' | grid route - --cell-size 10 --slope-cost tobler",
        ],
        brief: "start goal start_xy goal_xy min_clearance radius waypoints moves hazard_values \
                costs slope_cost output json",
        helps: MANY_ENDS,
    },
    Page {
        question: Question::Cheapest,
        about: "The cheapest route, with the map's own values as the rates",
        details: "This is `route`, where each value of MAP is the cost of a unit of length, or a \
                  class that --cost-table gives a cost. --costs takes them from another map.",
        examples: &[
            "echo '[[1,3,1],[1,5,1],[4,2,1]]' | grid cheapest -",
            "grid cheapest maps/valley.asc --cost-table maps/valley-costs.csv -o route.geojson",
            "grid cheapest maps/valley.asc --cost-table maps/valley-costs.csv --surface cost.tif",
            "grid cheapest maps/valley.asc --from-file maps/valley-farms.csv --pairs tree -o roads.png",
        ],
        brief: "start goal start_xy goal_xy start_places goal_places pairs moves surface wall_values cost_table output json",
        helps: MANY_ENDS,
    },
    Page {
        question: Question::Tradeoff,
        about: "Every route worth considering, from the cheapest to the safest",
        details: "This is the exact Pareto front of clearance against cost, over the routes that \
                  touch no hazard: each is clearer and dearer than the one before.",
        examples: &[
            "grid tradeoff maps/office.yaml --from-xy -6,-3 --to-xy 6.5,3.5 --spacing 0.1",
            "grid tradeoff maps/valley.asc --hazard-values 4 -o front.svg -o routes.png",
        ],
        brief: "start goal start_xy goal_xy spacing radius hazard_values cost_table output json",
        helps: &[("output", "Write .svg, .png, .csv, .json or .geojson files")],
    },
    Page {
        question: Question::Walk,
        about: "The route with the least damage",
        details: "A cell's damage is its value, or 1 on each hazard if hazards are named. Every \
                  cell of the route hurts, the start and the goal too. Of the routes that hurt \
                  least, this gives the shortest.",
        examples: &[
            "echo '[[0,1,0],[1,1,0],[0,2,0]]' | grid walk - --health 2",
            "grid walk maps/valley.asc --hazard-values 2..4 --health 30 --shortest",
        ],
        brief: "start goal health shortest moves output json",
        helps: &[],
    },
    Page {
        question: Question::Arrows,
        about: "The fewest arrows to turn so that they lead to the goal",
        details: "Each cell points at a neighbour. Of the routes that need the fewest changes, \
                  this gives the one of fewest steps. A pit has no arrow, so leaving it is one \
                  change.",
        examples: &[
            "echo '[[1,1,3],[3,2,2],[2,2,4]]' | grid arrows - --repaired fixed.csv",
            "echo '[[2,4,8],[1,0,16],[64,64,32]]' | grid arrows - --codes esri",
        ],
        brief: "start goal codes repaired output json",
        helps: &[],
    },
    Page {
        question: Question::Bottleneck,
        about: "The route whose lowest value is highest, or highest is lowest",
        details: "On depths this is a ship's best channel, and with --minimax on heights it is \
                  the lowest pass. Of the routes that are as good, this gives the shortest.",
        examples: &[
            "echo '[[5,4,5],[1,2,6],[7,4,6]]' | grid bottleneck -",
            "echo '[[0,9,2],[1,3,8],[7,2,1]]' | grid bottleneck - --minimax",
        ],
        brief: "start goal start_xy goal_xy minimax output json",
        helps: &[],
    },
    Page {
        question: Question::Field,
        about: "Every cell's distance to the nearest hazard",
        details: "Distances are exact, from centre to centre, in the map's unit. They are written \
                  as 32-bit floats, or as integers where they must all be whole.",
        examples: &[
            "echo '[[0,0,0],[0,1,0]]' | grid field - --metric euclidean",
            "grid field maps/office.yaml --signed -o distances.npy -o distances.png",
            "grid field maps/valley.asc --hazard-values 4 -o proximity.tif",
        ],
        brief: "squared signed nearest metric hazard_values output json",
        helps: &[RASTER_OUTPUT],
    },
    Page {
        question: Question::Info,
        about: "The map as it was understood",
        details: "This shows the format, shape, place and values of MAP, its walls and hazards, \
                  and every guess that was made. With -o it converts the values to another format.",
        examples: &["grid info maps/office.yaml", "grid info maps/valley.asc -o valley.tif"],
        brief: "hazard_values wall_values nodata output json",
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
