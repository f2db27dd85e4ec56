use std::io::{self, Write};

use cukeproof_load::LoadedRun;
use cukeproof_rollup::{Group, Reason, Run, Scenario};

use super::{BAD, DIM, GOOD, WARN, outcome, paint, table};
use crate::Grouping;
use crate::failures::{self, FailedScenario};
use crate::words::{self, one_line};

const MESSAGE_LINES_SHOWN: usize = 8;

/// Writes a run's outcome with its reasons, its counts, and what went wrong.
pub fn write_run(loaded: &LoadedRun, grouping: Option<Grouping>, output: &mut dyn Write) -> io::Result<()> {
    write_outcome_line(&loaded.run, output)?;
    let summary = loaded.summary();
    writeln!(output, "{}", words::counts(summary.scenarios, "scenario"))?;
    writeln!(output, "{}", words::step_and_hook_counts(&summary))?;
    for error in &summary.errors {
        let place = paint(DIM, words::place(&error.path, Some(error.line)));
        writeln!(output, "{} {place}: {}", paint(BAD, "run error"), words::first_lines(&error.message, 3).join(" "))?;
    }
    let environments = failures::counts_by_environment(&loaded.run);
    if !environments.is_empty() {
        let rows = environments.into_iter().map(|(name, counts)| (vec![one_line(name)], counts)).collect();
        table::write_counts(&["environment"], rows, output)?;
    }
    failures::among(loaded).iter().try_for_each(|failure| write_failure(failure, loaded, output))?;
    grouping.map_or(Ok(()), |grouping| write_groups(grouping, loaded, output))
}

/// Writes the verdicts of a run's reports, its outcome unless a verdict stands for that, and its counts.
pub fn write_outcome(loaded: &LoadedRun, output: &mut dyn Write) -> io::Result<()> {
    for report in &loaded.verifications {
        let verdict = paint(if report.verdict().is_success() { GOOD } else { BAD }, report.verdict());
        writeln!(output, "Verdict: {verdict} ({}) {}", words::verdict_note(report), one_line(report.path()))?;
    }
    match loaded.verdict() {
        Some(_) => write_reasons(loaded.run.reasons().iter().filter(|it| !it.kind.is_shown_by_results()), output)?,
        None => write_outcome_line(&loaded.run, output)?,
    }
    writeln!(output, "{}", words::counts(loaded.joined.counts(&loaded.run), "scenario"))
}

fn write_outcome_line(run: &Run, output: &mut dyn Write) -> io::Result<()> {
    let time = run.duration().map(|time| format!(" ({:.3} s)", time.as_micros() as f64 / 1e6)).unwrap_or_default();
    writeln!(output, "Outcome: {}{time}{}", outcome(run.outcome()), words::after_outcome(run))?;
    write_reasons(run.reasons(), output)
}

pub(super) fn write_reasons<'a>(
    reasons: impl IntoIterator<Item = &'a Reason>,
    output: &mut dyn Write,
) -> io::Result<()> {
    reasons.into_iter().try_for_each(|reason| writeln!(output, "  {}", one_line(&reason.message)))
}

fn write_failure(failure: &FailedScenario<'_>, loaded: &LoadedRun, output: &mut dyn Write) -> io::Result<()> {
    let state = paint(if failure.fails_the_run() { BAD } else { WARN }, failure.state());
    let place = paint(DIM, words::place(failure.scenario.file_path(), failure.scenario.line()));
    writeln!(output, "\n{state} {place} {}", one_line(&failure.title))?;
    if let Some(step) = &failure.step {
        writeln!(output, "  {}", one_line(step))?;
    }
    let message = words::first_lines(failure.message.unwrap_or_default(), MESSAGE_LINES_SHOWN);
    message.iter().try_for_each(|line| writeln!(output, "    {line}"))?;
    let links = loaded.context.tag_urls(failure.scenario).map(|(tag, url)| ("Link", format!("{tag} {url}")));
    let mut notes = failure.notes().chain(links);
    notes.try_for_each(|(label, note)| {
        writeln!(output, "  {} {}", paint(DIM, format_args!("{label}:")), one_line(&note))
    })
}

fn write_groups(grouping: Grouping, loaded: &LoadedRun, output: &mut dyn Write) -> io::Result<()> {
    let cells = |it: &Group| [one_line(&it.name)].into_iter().chain(it.path.iter().map(|it| paint(DIM, it))).collect();
    let rows: Vec<_> = grouping.groups(loaded).iter().map(|group| (cells(group), group.scenarios)).collect();
    if rows.is_empty() { Ok(()) } else { table::write_counts(grouping.headings(), rows, output) }
}

/// Writes a line for each scenario.
pub fn write_scenarios(scenarios: &[Scenario<'_>], output: &mut dyn Write) -> io::Result<()> {
    let row = |scenario: &Scenario<'_>| {
        let retried = match scenario.attempts().len() {
            0 | 1 => String::new(),
            count if scenario.is_flaky() => paint(WARN, format_args!(" (flaky: {count} attempts)")),
            count => format!(" ({count} attempts)"),
        };
        let place = paint(DIM, words::place(scenario.file_path(), scenario.line()));
        vec![super::status(scenario.status()), place, one_line(&failures::title_of(*scenario)) + &retried]
    };
    table::write(&scenarios.iter().map(row).collect::<Vec<_>>(), "", usize::MAX, output)
}
