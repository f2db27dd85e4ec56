//! The list of scenarios that a runner takes to run them again.

use std::io::{self, Write};

use cukeproof_load::LoadedRun;
use cukeproof_rollup::Scenario;
use indexmap::IndexSet;

use crate::words;

/// Writes `path:line` once for each scenario or outline row, or the path alone if its line is not known. A scenario
/// whose file is not known is left out.
///
/// With `missing`, the scenarios of the suite that did not run follow.
///
/// # Errors
/// When `output` fails.
pub fn write(loaded: &LoadedRun, scenarios: &[Scenario<'_>], missing: bool, output: impl Write) -> io::Result<()> {
    let place = |scenario: &Scenario<'_>| {
        // Cucumber-JVM would look for a bare path on the disk.
        let scheme = if scenario.uri().starts_with("classpath:") { "classpath:" } else { "" };
        Some((format!("{scheme}{}", loaded.context.runnable_path(*scenario)?), scenario.line()))
    };
    let of_suite = if missing { loaded.context.missing_from_suite(&loaded.run) } else { Vec::new() };
    write_places(scenarios.iter().filter_map(place).chain(of_suite), output)
}

/// Writes each file and line once, in the same form.
///
/// # Errors
/// When `output` fails.
pub fn write_places(places: impl IntoIterator<Item = (String, Option<u32>)>, mut output: impl Write) -> io::Result<()> {
    places.into_iter().collect::<IndexSet<_>>().iter().try_for_each(|(path, line)| {
        // A runner would take `-x` for an option and `@x` for another list, and GitHub `::x` for a command.
        let prefix = if path.trim_start().starts_with(['-', '@', ':']) { "./" } else { "" };
        writeln!(output, "{prefix}{}", words::one_line(&words::place(path, *line)))
    })
}

/// Writes all that a rerun could settle: what failed or gave no answer, and what should have run and did not.
///
/// # Errors
/// When `output` fails.
pub fn write_unsettled(loaded: &LoadedRun, output: impl Write) -> io::Result<()> {
    let is_unsettled =
        |it: &Scenario<'_>| it.status().is_failure() || it.status().is_inconclusive() || loaded.run.gate().misses(*it);
    write(loaded, &loaded.run.all_scenarios().filter(is_unsettled).collect::<Vec<_>>(), true, output)
}
