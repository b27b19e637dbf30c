//! The crate as a binding uses it: keywords and arrays in, answers and rasters out.
#![allow(clippy::unwrap_used, reason = "the helpers are test code too")]

use grid_core::{Grid, Values};
use grid_job::{
    Answer, Error, ErrorKind, Job, Observer, Options, Question, Raster, Request, Solution, Source,
    Spelling, Value, Word,
};
use serde_json::json;

fn value(json: &serde_json::Value) -> Value {
    match json {
        serde_json::Value::Array(items) => Value::List(items.iter().map(value).collect()),
        serde_json::Value::Bool(on) => Value::Switch(*on),
        _ => json.as_f64().map_or(Value::Null, Value::Number),
    }
}

fn options(keywords: &serde_json::Value) -> Options {
    let keywords = keywords.as_object().unwrap().iter();
    Options::from_keywords(keywords.map(|(name, json)| (name, value(json)))).unwrap()
}

fn request(question: Question, rows: &[[i32; 3]], keywords: serde_json::Value) -> Request {
    let map = Source::Layer(Box::new(Values::from(Grid::from_rows(rows).unwrap()).into()));
    Request { question, map, options: options(&keywords), rasters: vec![] }
}

fn solve(request: Request) -> Result<Solution, Error> {
    Job::open(request, Observer { spelling: Spelling::Keywords, ..Observer::default() })?.solve()
}

#[test]
fn a_keyword_means_what_its_flag_does() {
    let texts = [
        ("start", "1,2"),
        ("start", "0,1"),
        ("goal_xy", "-3,4.5"),
        ("cell_size", "30,20"),
        ("moves", "8"),
        ("wall_values", "2,7"),
    ];
    let flags = Options::from_keywords(texts.map(|(name, text)| (name, Value::Text(text.into()))));
    let keywords = json!({
        "start": [[1, 2], [0, 1]], "goal_xy": [-3, 4.5], "cell_size": [30, 20], "moves": 8,
        "wall_values": [2, 7], "radius": null,
    });
    let parts =
        |it: Options| (it.start, it.goal, it.cell_size, it.moves, it.wall_values, it.radius);
    assert_eq!(parts(options(&keywords)), parts(flags.unwrap()));
}

#[test]
fn every_answer_reads_back_from_its_json() {
    let (arrows, open, shut) = ([[1, 2, 3], [4, 1, 1]], [[0, 0, 0]], [[0, 1, 0]]);
    for (_, question) in Question::words() {
        let maps: &[&[_]] = if question == Question::Arrows { &[&arrows] } else { &[&open, &shut] };
        for map in maps {
            let health = (question == Question::Walk).then_some(1);
            let answer = solve(request(question, map, json!({"health": health}))).unwrap().answer;
            let line = serde_json::to_string(&answer).unwrap();
            assert_eq!(serde_json::from_str::<Answer>(&line).unwrap(), answer, "{line}");
        }
    }
}

#[test]
fn a_surface_comes_back_in_memory() {
    let request = request(Question::Cheapest, &[[1, 5, 1]], json!({"start": [0, 2]}));
    let solution = solve(Request { rasters: vec![Raster::Surface], ..request }).unwrap();
    let costs = Values::from(Grid::from_rows([[6.0, 5.0, 0.0]]).unwrap());
    assert_eq!(solution.raster(Raster::Surface), Some(&costs));
}

#[test]
fn errors_and_warnings_can_name_keywords() {
    let worded = |error: Error| (error.kind, Spelling::Keywords.of(&error.message));
    let failure =
        |question, map, keywords| worded(solve(request(question, map, keywords)).unwrap_err());
    assert!(failure(Question::Cheapest, &[[1, -99, 1]], json!({})).1.ends_with("add nodata=-99"));
    assert!(
        failure(Question::Route, &[[0; 3]], json!({"start": [93, 0]})).1.contains("start=(93, 0)")
    );
    assert_eq!(
        failure(Question::Walk, &[[0; 3]], json!({"radius": 1})).0,
        ErrorKind::UnknownOption
    );

    let negative = Value::List(vec![Value::Number(-1.0), Value::Number(0.0)]);
    let (kind, message) = worded(Options::from_keywords([("start", negative)]).unwrap_err());
    assert!(
        kind == ErrorKind::Invalid
            && message.starts_with("start=(-1, 0)")
            && !message.contains("--")
    );

    let idle = solve(request(Question::Walk, &[[0; 3]], json!({"cut_corners": true}))).unwrap();
    assert!(idle.answer.warnings[0].ends_with("add moves=8"));
}
