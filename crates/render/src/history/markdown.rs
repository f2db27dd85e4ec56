use std::io::{self, Write};

use cukeproof_history::{ScenarioTrend, Trends};

use super::words::{self, Section};
use crate::markdown::syntax::{capped, code, code_cell, header, left_out, link, row, state, text};

/// So that one long list leaves room in a comment for the other five.
const MOST_BYTES_IN_A_TABLE: usize = 9000;

/// Writes each scenario's strip, with what needs attention first. A long list is cut short, and says so.
///
/// # Errors
/// When `output` fails.
pub fn write_markdown(trends: &Trends, output: impl Write) -> io::Result<()> {
    capped(output, |page| write_page(trends, page))
}

fn write_page(trends: &Trends, output: &mut impl Write) -> io::Result<()> {
    writeln!(output, "### History: {}", words::window(trends))?;
    let Some(last) = trends.runs().last() else { return Ok(()) };
    let build = last.build_url.as_ref().map(|url| format!(", {}", link("build", url))).unwrap_or_default();
    writeln!(output, "\n- Last run: {}, {}{build}", state(last.outcome), code(&words::run(last)))?;
    last.reasons.iter().try_for_each(|reason| writeln!(output, "  - {}", text(&reason.message)))?;
    writeln!(output, "- {}", words::trend_counts(trends))?;
    let legend: Vec<_> = words::marks_used(trends).map(|it| format!("`{}` {}", it.symbol(), words::mark(it))).collect();
    if !legend.is_empty() {
        writeln!(output, "- Oldest run first: {}", legend.join(", "))?;
    }
    for section in words::sections(trends) {
        writeln!(output, "\n**{} {}**", section.scenarios.len(), section.title)?;
        write_table(trends, &section, output)?;
    }
    Ok(())
}

fn write_table(trends: &Trends, section: &Section<'_>, output: &mut impl Write) -> io::Result<()> {
    header(output, &["Runs", "Scenario", "Notes"], &[])?;
    let (mut rows, mut shown) = (Vec::new(), 0);
    for scenario in &section.scenarios {
        if rows.len() > MOST_BYTES_IN_A_TABLE {
            break;
        }
        row(&mut rows, cells(trends, scenario))?;
        shown += 1;
    }
    output.write_all(&rows)?;
    left_out(output, section.scenarios.len(), shown)
}

fn cells(trends: &Trends, scenario: &ScenarioTrend) -> [String; 3] {
    let notes = words::notes(trends, scenario, code_cell).into_iter();
    let notes: Vec<_> = notes.chain(words::cause(scenario).map(|cause| code_cell(&cause))).collect();
    [code(&scenario.strip.to_string()), text(&scenario.key), notes.join("; ")]
}
