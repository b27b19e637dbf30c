//! The program behind `cargo xtask bench`.

use std::process::ExitCode;

use grid_benches::{Options, Table};

fn main() -> ExitCode {
    let Err(error) = run() else { return ExitCode::SUCCESS };
    eprintln!("error: {error:#}");
    ExitCode::FAILURE
}

fn run() -> anyhow::Result<()> {
    let Some(options) = Options::from_args()? else { return Ok(()) };
    let mut table = Table::new(&options)?;
    grid_benches::run(&options, &mut table)?;
    table.finish()
}
