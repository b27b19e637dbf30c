//! Answers for people: a headline, a few facts, a drawing of a small map, and what would help.

mod drawing;
mod info;
mod no_route;
mod pairs;
mod planned;
mod puzzles;
mod rasters;
mod text;
mod tradeoff;

use grid_job::{Job, Question, Solution, Status};
pub(crate) use planned::reply;
pub(crate) use text::{Output, Text};

pub(crate) fn describe(job: &Job, solution: &Solution, output: Output) -> Text {
    let (text, answer) = (Text::new(&solution.headline), &solution.answer);
    if let Some(reason) = &solution.no_route {
        return no_route::describe(text, reason, job, output.is_drawn);
    }
    if job.setup.options.pairs.is_some() {
        return if output.is_json { text } else { pairs::describe(text, answer, job) };
    }
    let text = match (job.setup.question, job.plan(), job.map(), &answer.front) {
        (Question::Field, ..) => rasters::field(text, job, solution, output),
        (Question::Info, _, Some(map), _) => info::describe(solution, map),
        (Question::Walk, _, Some(map), _) => puzzles::walk(text, job, map, answer),
        (Question::Arrows, ..) => puzzles::arrows(text, job, answer),
        (_, _, Some(map), _) => puzzles::bottleneck(text, job, map, answer),
        (_, Some(plan), _, Some(front)) => tradeoff::describe(text, front, plan, &job.setup),
        (Question::Safest, Some(plan), ..) => planned::safest(text, job, plan, answer),
        (_, Some(plan), ..) if answer.status == Status::Found => {
            planned::cheapest(text, job, plan, answer)
        }
        _ if output.is_json => text,
        _ => rasters::surface(text, job, solution),
    };
    text.fact("allocation", answer.from_ids.as_deref().and_then(rasters::allocation_key))
}
