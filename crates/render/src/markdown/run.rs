use std::io::{self, Write};

use cukeproof_load::LoadedRun;
use cukeproof_rollup::{Group, Run, Scenario};
use cukeproof_sink::marks;

use super::syntax::{
    MOST_BYTES, capped, code, code_cell, code_link, counts_table, header, left_out, link, row, state, text,
};
use crate::diagram::mermaid;
use crate::failures::{self, FailedScenario};
use crate::{Grouping, words};

const NOTES_SHOWN: usize = 20;
const FAILURES_SHOWN: usize = 50;
const LONGEST_DIAGRAM: usize = 4000;
const ROOM_FOR_DIAGRAMS: usize = 20_000;

/// Writes a run's outcome with its reasons, its counts, and what went wrong.
///
/// # Errors
/// When `output` fails.
pub fn write_run(loaded: &LoadedRun, grouping: Option<Grouping>, output: impl Write) -> io::Result<()> {
    capped(output, |page| {
        write_outcome(&loaded.run, page)?;
        write_counts(loaded, page)?;
        let environments = failures::counts_by_environment(&loaded.run);
        if !environments.is_empty() {
            let rows: Vec<_> = environments.into_iter().map(|(name, counts)| (vec![text(name)], counts)).collect();
            counts_table(page, &["Environment"], &rows)?;
        }
        write_failures(loaded, page)?;
        grouping.map_or(Ok(()), |grouping| write_groups(grouping, loaded, page))
    })
}

fn write_outcome(run: &Run, output: &mut impl Write) -> io::Result<()> {
    writeln!(output, "{}{}{}\n", marks::MARKDOWN, state(run.outcome()), words::after_outcome(run))?;
    run.reasons()
        .iter()
        .take(NOTES_SHOWN)
        .try_for_each(|reason| writeln!(output, "- **Why:** {}", text(&reason.message)))
}

fn write_counts(loaded: &LoadedRun, output: &mut impl Write) -> io::Result<()> {
    let (summary, build) = (loaded.summary(), loaded.run.build());
    writeln!(output, "- {}", words::counts(summary.scenarios, "scenario"))?;
    writeln!(output, "- {}", words::step_and_hook_counts(&summary))?;
    let commit = build.commit.map(|commit| code(&format!("{commit:.10}")));
    let facts = [build.branch.as_deref().map(code), commit, build.build_url.map(|url| link("build", &url))];
    let facts: Vec<_> = facts.into_iter().flatten().collect();
    if !facts.is_empty() {
        writeln!(output, "- {}", facts.join(", "))?;
    }
    let errors = summary.errors.iter().map(|it| ("Error", &it.path, Some(it.line), &it.message));
    let warnings = summary.warnings.iter().map(|it| ("Warning", &it.path, it.line, &it.message));
    for (kind, path, line, message) in errors.chain(warnings).take(NOTES_SHOWN) {
        let message = words::first_lines(message, 3).join(" ");
        writeln!(output, "- **{kind}** {}: {}", code(&words::place(path, line)), text(&message))?;
    }
    left_out(output, summary.errors.len() + summary.warnings.len(), NOTES_SHOWN)
}

fn write_failures(loaded: &LoadedRun, output: &mut Vec<u8>) -> io::Result<()> {
    let failures = failures::among(loaded);
    if !failures.is_empty() {
        writeln!(output, "\n**What went wrong**\n")?;
    }
    let mut room = ROOM_FOR_DIAGRAMS;
    for failure in failures.iter().take(FAILURES_SHOWN) {
        write_failure(failure, loaded, &mut *output)?;
        let diagram = loaded.joined.telling_evidence(failure.scenario).and_then(|it| mermaid::diagram(&it.sequence));
        // A diagram that the cut at the end of a comment could reach would lose its closing fence.
        let fits = |it: &String| it.len() <= LONGEST_DIAGRAM.min(room) && output.len() + 2 * it.len() < MOST_BYTES;
        if let Some(diagram) = diagram.filter(fits) {
            room -= diagram.len();
            writeln!(output, "\n  ```mermaid\n  {}\n  ```\n", diagram.trim_end().replace('\n', "\n  "))?;
        }
    }
    match failures.len().saturating_sub(FAILURES_SHOWN) {
        0 => Ok(()),
        rest => writeln!(output, "\n…and {rest} more; `cukeproof scenarios` lists them all."),
    }
}

fn write_failure(failure: &FailedScenario<'_>, loaded: &LoadedRun, output: &mut impl Write) -> io::Result<()> {
    let (scenario, context) = (failure.scenario, &loaded.context);
    let place = code_link(&words::place(scenario.file_path(), scenario.line()), context.source_url(scenario));
    let links: String =
        context.tag_urls(scenario).map(|(tag, url)| format!(" {}", code_link(tag, Some(url)))).collect();
    writeln!(output, "- {place} {} ({}){links}", text(&failure.title), failure.state())?;
    let details = [("Step", failure.step.as_deref()), ("Message", failure.message)];
    let details = details.into_iter().filter_map(|(label, detail)| Some((label, detail?.to_owned())));
    for (label, detail) in details.chain(failure.notes()) {
        writeln!(output, "  - {label}: {}", code(&words::first_lines(&detail, 3).join(" ")))?;
    }
    Ok(())
}

fn write_groups(grouping: Grouping, loaded: &LoadedRun, output: &mut impl Write) -> io::Result<()> {
    let cells = |group: &Group| match &group.path {
        Some(path) => vec![text(&group.name), code_cell(path)],
        None => vec![code_cell(&group.name)],
    };
    let rows: Vec<_> = grouping.groups(loaded).iter().map(|group| (cells(group), group.scenarios)).collect();
    if rows.is_empty() { Ok(()) } else { counts_table(output, grouping.headings(), &rows) }
}

/// Writes a run's outcome, and a table of some of its scenarios. If that must be cut, the last rows are lost.
///
/// # Errors
/// When `output` fails.
pub fn write_scenarios(run: &Run, scenarios: &[Scenario<'_>], output: impl Write) -> io::Result<()> {
    capped(output, |page| {
        write_outcome(run, page)?;
        header(page, &["Status", "Scenario", "Row", "Place"], &[])?;
        scenarios.iter().try_for_each(|scenario| {
            let cells = [
                state(scenario.status()) + if scenario.is_flaky() { " (flaky)" } else { "" },
                text(&failures::title(scenario.name(), None, scenario.environment())),
                code_cell(&scenario.cells().map(words::cells).unwrap_or_default()),
                code_cell(&words::place(scenario.file_path(), scenario.line())),
            ];
            row(page, cells)
        })
    })
}
