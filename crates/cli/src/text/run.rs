use std::io::{self, Write};

use cukeproof_render::words::{self, one_line};
use cukeproof_rollup::{Group, Outcome, Scenario, Summary};

use super::{BAD, DIM, GOOD, WARN, paint, table};

pub fn write_summary(summary: &Summary, groups: &[Group], output: &mut dyn Write) -> io::Result<()> {
    let style = match summary.outcome {
        Outcome::Passed => GOOD,
        Outcome::Failed => BAD,
        _ => WARN,
    };
    let time = summary.duration_ms.map(|time| format!(" ({:.3} s)", time / 1000.0)).unwrap_or_default();
    writeln!(output, "Outcome: {}{time}", paint(style, summary.outcome))?;
    writeln!(output, "{}", words::counts(summary.scenarios, "scenario"))?;
    writeln!(output, "{}", words::step_counts(summary.steps))?;
    for error in &summary.errors {
        let place = paint(DIM, words::place(&error.path, Some(error.line)));
        writeln!(output, "{} {place}: {}", paint(BAD, "run error"), words::first_lines(&error.message, 3).join(" "))?;
    }
    let Some(first) = groups.first() else { return Ok(()) };
    let cells = |it: &Group| [one_line(&it.name)].into_iter().chain(it.path.iter().map(|it| paint(DIM, it))).collect();
    let rows = groups.iter().map(|group| (cells(group), group.scenarios)).collect();
    table::write_counts(if first.path.is_some() { &["feature", "file"] } else { &["tag"] }, rows, output)
}

pub fn write_scenarios(scenarios: &[Scenario<'_>], output: &mut dyn Write) -> io::Result<()> {
    let row = |scenario: &Scenario<'_>| {
        let cells = scenario.cells().map(|cells| format!(" [{}]", words::cells(cells))).unwrap_or_default();
        let retried = match scenario.attempts().len() {
            0 | 1 => String::new(),
            count if scenario.is_flaky() => paint(WARN, format_args!(" (flaky: {count} attempts)")),
            count => format!(" ({count} attempts)"),
        };
        let place = paint(DIM, words::place(scenario.path(), scenario.line()));
        vec![super::status(scenario.status()), place, one_line(scenario.name()) + &one_line(&cells) + &retried]
    };
    table::write(&scenarios.iter().map(row).collect::<Vec<_>>(), "", usize::MAX, output)
}
