use std::io::{self, Write};

use cukeproof_compare::{Change, ClaimChanges, Diff, RegistryDiff, RunRegression, SideSummary};

use super::syntax::{capped, code, code_cell, header, left_out, row, text};
use crate::words;

/// So that one long list does not crowd the others out of a comment.
const MOST_BYTES_IN_A_LIST: usize = 6000;

/// Writes what changed between two runs, gravest first. A long list is cut short, and says so.
///
/// # Errors
/// When `output` fails.
pub fn write_diff(diff: &Diff, output: impl Write) -> io::Result<()> {
    capped(output, |page| {
        write_answer(diff.worse, &diff.synopsis(), page)?;
        write_runs(diff, page)
    })
}

/// Writes which providers changed between two folders of reports, gravest first. It is cut short if it would not fit
/// a pull request comment, and says so.
///
/// # Errors
/// When `output` fails.
pub fn write_registry_diff(diff: &RegistryDiff, output: impl Write) -> io::Result<()> {
    let line = |report: &SideSummary| format!("{}: {}", words::report_name(report), report.standing());
    let (mut differing, unchanged): (Vec<_>, Vec<_>) = diff.paired.iter().partition(|pair| pair.has_differences());
    differing.sort_by_key(|pair| !pair.worse);
    capped(output, |page| {
        write_answer(diff.worse, &diff.synopsis(), page)?;
        writeln!(page, "From {} to {}.", code(&diff.old_path), code(&diff.new_path))?;
        write_sentences("Warnings", &diff.warnings, page)?;
        write_sentences("The folders as a whole", &messages(&diff.setbacks), page)?;
        write_sentences("Removed providers", &Vec::from_iter(diff.removed.iter().map(line)), page)?;
        write_sentences("Added providers", &Vec::from_iter(diff.added.iter().map(line)), page)?;
        for pair in differing {
            let answer = if pair.worse { "✕ Worse" } else { "Changed" };
            writeln!(page, "\n#### {answer}: {}; {}\n", brief(&words::pair_name(pair)), pair.synopsis())?;
            write_runs(pair, page)?;
        }
        write_sentences("Unchanged providers", &Vec::from_iter(unchanged.iter().map(|pair| line(&pair.new))), page)
    })
}

fn write_answer(worse: bool, synopsis: &str, output: &mut impl Write) -> io::Result<()> {
    writeln!(output, "### {}: {synopsis}\n", if worse { "✕ Worse" } else { "✓ No worse" })
}

fn messages(setbacks: &[RunRegression]) -> Vec<String> {
    setbacks.iter().map(|setback| setback.message.clone()).collect()
}

fn write_runs(diff: &Diff, output: &mut impl Write) -> io::Result<()> {
    for (label, side) in [("Old", &diff.old), ("New", &diff.new)] {
        let counts = words::counts(side.scenarios, "scenario");
        writeln!(output, "- {label}: {}, {}; {counts}", code(&side.path), text(&side.standing()))?;
        words::reasons_of_side(side).try_for_each(|reason| writeln!(output, "  - {}", text(&reason.message)))?;
    }
    write_sentences("Warnings", &diff.warnings, output)?;
    write_sentences("The run as a whole", &messages(&diff.setbacks), output)?;
    write_sentences("The claim", &diff.claim.as_ref().map(ClaimChanges::sentences).unwrap_or_default(), output)?;
    for (kind, changes) in diff.changes() {
        writeln!(output, "\n**{} {kind}**", changes.len())?;
        header(output, &["Change", "Scenario", "Row", "Place", "Message"], &[])?;
        let mut changes: Vec<_> = changes.iter().collect();
        changes.sort_by_key(|change| !change.worse);
        write_what_fits(&changes, |change, line| write_change(change, line), output)?;
    }
    Ok(())
}

fn write_sentences(heading: &str, sentences: &[String], output: &mut impl Write) -> io::Result<()> {
    if !sentences.is_empty() {
        writeln!(output, "\n**{heading}**\n")?;
    }
    write_what_fits(sentences, |sentence, line| writeln!(line, "- {}", brief(sentence)), output)
}

fn write_change(change: &Change, output: &mut Vec<u8>) -> io::Result<()> {
    let said: Vec<_> = change.message.iter().chain(&change.step).take(1).cloned().chain(words::edits(change)).collect();
    let cells = [
        change.transition(),
        brief(&words::change_name(change)),
        code_cell(&shortened(&change.example.as_ref().map(words::cells).unwrap_or_default())),
        code_cell(&shortened(&words::place(&change.path, change.line))),
        said.iter().map(|it| code_cell(&shortened(it))).collect::<Vec<_>>().join("; "),
    ];
    row(output, cells)
}

fn write_what_fits<T>(
    items: &[T],
    write: impl Fn(&T, &mut Vec<u8>) -> io::Result<()>,
    output: &mut impl Write,
) -> io::Result<()> {
    let (mut list, mut shown) = (Vec::new(), 0);
    for item in items {
        let before = list.len();
        write(item, &mut list)?;
        if list.len() > MOST_BYTES_IN_A_LIST && before > 0 {
            list.truncate(before);
            break;
        }
        shown += 1;
    }
    output.write_all(&list)?;
    left_out(output, items.len(), shown)
}

fn shortened(message: &str) -> String {
    words::first_lines(message, 2).join(" ")
}

fn brief(message: &str) -> String {
    text(&shortened(message))
}
