use std::io::{self, Write};

use cukeproof_compare::{Change, ClaimChanges, Diff};

use super::syntax::{code, code_cell, header, left_out, row, text};
use crate::words;

/// Ten lists of this size fit a GitHub comment, which may have 65,536 characters.
const MOST_BYTES_IN_A_LIST: usize = 6000;

/// Writes what changed between two runs, gravest first. A long list is cut short, and says so.
///
/// # Errors
/// When `output` fails.
pub fn write_diff(diff: &Diff, mut output: impl Write) -> io::Result<()> {
    writeln!(output, "### {}: {}\n", if diff.worse { "✕ Worse" } else { "✓ No worse" }, diff.synopsis())?;
    for (label, side) in [("Old", &diff.old), ("New", &diff.new)] {
        let counts = words::counts(side.scenarios, "scenario");
        writeln!(output, "- {label}: {}, {}; {counts}", code(&side.path), brief(&side.standing()))?;
    }
    let setbacks = diff.setbacks.iter().map(|setback| setback.message.clone());
    write_sentences("The run as a whole", &setbacks.collect::<Vec<_>>(), &mut output)?;
    write_sentences("The claim", &diff.claim.as_ref().map(ClaimChanges::sentences).unwrap_or_default(), &mut output)?;
    for (kind, changes) in diff.changes() {
        writeln!(output, "\n**{} {kind}**", changes.len())?;
        header(&mut output, &["Change", "Scenario", "Row", "Place", "Message"], &[])?;
        let mut changes: Vec<_> = changes.iter().collect();
        changes.sort_by_key(|change| !change.worse);
        write_what_fits(&changes, |change, line| write_change(change, line), &mut output)?;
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
    let cells = [
        change.transition(),
        brief(&change.name),
        code_cell(&shortened(&change.example.as_ref().map(words::cells).unwrap_or_default())),
        code_cell(&shortened(&words::place(&change.path, change.line))),
        code_cell(&shortened(change.message.as_ref().or(change.step.as_ref()).map_or("", String::as_str))),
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
