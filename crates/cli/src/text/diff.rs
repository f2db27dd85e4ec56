use std::io::{self, Write};

use cukeproof_compare::{Change, ChangeKind, ClaimChanges, Diff};
use cukeproof_render::words::{self, one_line};

use super::{BAD, BOLD, DIM, GOOD, paint};

/// What got worse is always shown whole.
const OTHERS_SHOWN: usize = 20;
const MESSAGE_LINES: usize = 4;

pub fn write(diff: &Diff, output: &mut dyn Write) -> io::Result<()> {
    for (label, side) in [("Old", &diff.old), ("New", &diff.new)] {
        writeln!(output, "{label}: {}  {}", paint(BOLD, &side.path), one_line(&side.standing()))?;
        writeln!(output, "     {}", words::counts(side.scenarios, "scenario"))?;
    }
    let setbacks = diff.setbacks.iter().map(|it| words::first_lines(&it.message, MESSAGE_LINES).join(" "));
    write_list(&paint(BAD, "the run as a whole"), setbacks, output)?;
    let claim = diff.claim.iter().flat_map(ClaimChanges::sentences).map(|sentence| one_line(&sentence));
    write_list(&paint(BOLD, "the claim"), claim, output)?;
    for (kind, changes) in diff.changes() {
        write_changes(kind, changes, output)?;
    }
    let (style, answer) = if diff.worse { (BAD, "Worse") } else { (GOOD, "No worse") };
    writeln!(output, "\n{}: {}", paint(style, answer), diff.synopsis())
}

fn write_list(heading: &str, lines: impl Iterator<Item = String>, output: &mut dyn Write) -> io::Result<()> {
    let list: String = lines.map(|line| format!("  {line}\n")).collect();
    if list.is_empty() { Ok(()) } else { write!(output, "\n{heading}\n{list}") }
}

fn write_changes(kind: ChangeKind, changes: &[Change], output: &mut dyn Write) -> io::Result<()> {
    let (worse, others): (Vec<_>, Vec<_>) = changes.iter().partition(|change| change.worse);
    let style = if worse.is_empty() { BOLD } else { BAD };
    writeln!(output, "\n{} ({})", paint(style, kind), changes.len())?;
    for change in worse.iter().chain(others.iter().take(OTHERS_SHOWN)) {
        let place = paint(DIM, words::place(&change.path, change.line));
        let row = change.example.as_ref().map(|cells| format!(" [{}]", words::cells(cells))).unwrap_or_default();
        writeln!(output, "  {}  {place}  {}{}", change.transition(), one_line(&change.name), one_line(&row))?;
        let details = change.step.iter().chain(&change.message).filter(|_| change.worse);
        for line in details.flat_map(|detail| words::first_lines(detail, MESSAGE_LINES)) {
            writeln!(output, "      {line}")?;
        }
    }
    match others.len().saturating_sub(OTHERS_SHOWN) {
        0 => Ok(()),
        rest => writeln!(output, "  …and {rest} more; `--format json` lists them all"),
    }
}
