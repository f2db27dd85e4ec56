use std::io::{self, Write};

use crate::history::words::{self, Section};
use crate::words::{counts, one_line};
use anstyle::Style;
use cukeproof_history::{Added, Mark, Pruned, RunInfo, Strip, Trend, Trends};
use cukeproof_rollup::Status;

use super::run::write_reasons;
use super::{BAD, BOLD, DIM, GOOD, WARN, outcome, paint};

/// More would push what needs attention off the screen.
const STABLE_SHOWN: usize = 100;

/// Says what became of a run that was given to a history.
pub fn write_added(added: Added, run: &RunInfo, output: &mut dyn Write) -> io::Result<()> {
    let verb = if added.added { "Added" } else { "Nothing changed: the history already holds" };
    writeln!(output, "{verb} the run of {}", words::run(run))?;
    writeln!(output, "Outcome: {}; {}", outcome(run.outcome), counts(run.scenarios, "scenario"))?;
    write_reasons(&run.reasons, output)?;
    if added.replaced > 0 {
        writeln!(output, "It replaces {} that held an earlier state of it", words::run_count(added.replaced))?;
    }
    writeln!(output, "The history holds {}", words::run_count(added.stored_runs))
}

/// Says how many runs were removed.
pub fn write_pruned(pruned: Pruned, output: &mut dyn Write) -> io::Result<()> {
    let [removed, stored] = [pruned.removed, pruned.stored_runs].map(words::run_count);
    writeln!(output, "Removed {removed}; the history holds {stored}")
}

/// Writes each scenario's strip, with what needs attention first. Without `all`, stable scenarios are cut short.
pub fn write_trends(trends: &Trends, all: bool, output: &mut dyn Write) -> io::Result<()> {
    writeln!(output, "History: {}", words::window(trends))?;
    let Some(last) = trends.runs().last() else { return Ok(()) };
    let build = last.build_url.as_ref().map(|url| format!("  {}", paint(DIM, url))).unwrap_or_default();
    writeln!(output, "Last run: {}, {}{build}", outcome(last.outcome), words::run(last))?;
    write_reasons(&last.reasons, output)?;
    writeln!(output, "{}", words::trend_counts(trends))?;
    for section in words::sections(trends) {
        let most = if all || section.needs_attention { usize::MAX } else { STABLE_SHOWN };
        write_section(trends, &section, most, output)?;
    }
    let explain = |mark: Mark| format!("{} {}", paint(style_of(mark), mark.symbol()), words::mark(mark));
    let legend: Vec<_> = words::marks_used(trends).map(explain).collect();
    if legend.is_empty() { Ok(()) } else { writeln!(output, "\nOldest run first:  {}", legend.join("  ")) }
}

fn write_section(trends: &Trends, section: &Section<'_>, most: usize, output: &mut dyn Write) -> io::Result<()> {
    let style = match section.trend {
        Trend::NewlyFailing | Trend::Failing => BAD,
        Trend::Fixed => GOOD,
        _ if section.needs_attention => WARN,
        _ => BOLD,
    };
    writeln!(output, "\n{} ({})", paint(style, section.title), section.scenarios.len())?;
    for scenario in section.scenarios.iter().take(most) {
        let notes = words::notes(trends, scenario, one_line);
        let notes = if notes.is_empty() { String::new() } else { format!("  ({})", notes.join("; ")) };
        writeln!(output, "  {}  {}{notes}", strip(&scenario.strip), one_line(&scenario.key))?;
        if let Some(cause) = words::cause(scenario) {
            writeln!(output, "  {:width$}    {}", "", paint(DIM, cause), width = trends.runs().len())?;
        }
    }
    match section.scenarios.len().saturating_sub(most) {
        0 => Ok(()),
        rest => writeln!(output, "  …and {rest} more; `--all` lists them"),
    }
}

fn strip(strip: &Strip) -> String {
    let spell = |marks: &[Mark]| paint(style_of(marks[0]), marks.iter().map(|it| it.symbol()).collect::<String>());
    strip.marks().chunk_by(|a, b| a == b).map(spell).collect()
}

fn style_of(mark: Mark) -> Style {
    match mark.status {
        _ if mark.flaky => WARN,
        Status::Passed => GOOD,
        Status::Skipped | Status::NotRun => DIM,
        _ => BAD,
    }
}
