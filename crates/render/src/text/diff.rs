use std::io::{self, Write};

use crate::words::{self, one_line};
use cukeproof_compare::{Change, ChangeKind, ClaimChanges, Comparison, Diff, RegistryDiff, RunRegression, SideSummary};

use super::{BAD, BOLD, DIM, GOOD, paint};

/// What got worse is always shown whole.
const OTHERS_SHOWN: usize = 20;
const MESSAGE_LINES: usize = 4;

/// Writes what changed, gravest first.
pub fn write_comparison(comparison: &Comparison, output: &mut dyn Write) -> io::Result<()> {
    let synopsis = match comparison {
        Comparison::Runs(diff) => write_runs(diff, output).map(|()| diff.synopsis())?,
        Comparison::Registries(diff) => write_registries(diff, output).map(|()| diff.synopsis())?,
    };
    let (style, answer) = if comparison.is_worse() { (BAD, "Worse") } else { (GOOD, "No worse") };
    writeln!(output, "\n{}: {synopsis}", paint(style, answer))
}

fn write_registries(diff: &RegistryDiff, output: &mut dyn Write) -> io::Result<()> {
    writeln!(output, "Old: {}\nNew: {}", paint(BOLD, &diff.old_path), paint(BOLD, &diff.new_path))?;
    let line = |report: &SideSummary| {
        format!(
            "{}  {}  {}",
            one_line(&words::report_name(report)),
            paint(DIM, &report.path),
            one_line(&report.standing())
        )
    };
    let (differing, unchanged): (Vec<_>, Vec<_>) = diff.paired.iter().partition(|pair| pair.has_differences());
    write_list(&paint(BOLD, "unchanged providers"), unchanged.iter().map(|pair| line(&pair.new)), output)?;
    let added_style = if diff.added.iter().any(RegistryDiff::is_added_for_the_worse) { BAD } else { BOLD };
    write_list(&paint(added_style, "added providers"), diff.added.iter().map(line), output)?;
    write_list(&paint(BAD, "removed providers"), diff.removed.iter().map(line), output)?;
    write_setbacks("the folders as a whole", &diff.setbacks, output)?;
    for pair in differing {
        let (style, answer) = if pair.worse { (BAD, "worse") } else { (BOLD, "changed") };
        writeln!(output, "\n== {} {}: {}", paint(BOLD, words::pair_name(pair)), paint(style, answer), pair.synopsis())?;
        write_runs(pair, output)?;
    }
    Ok(())
}

fn write_runs(diff: &Diff, output: &mut dyn Write) -> io::Result<()> {
    for (label, side) in [("Old", &diff.old), ("New", &diff.new)] {
        writeln!(output, "{label}: {}  {}", paint(BOLD, &side.path), one_line(&side.standing()))?;
        writeln!(output, "     {}", words::counts(side.scenarios, "scenario"))?;
        words::reasons_of_side(side).try_for_each(|reason| writeln!(output, "     {}", one_line(&reason.message)))?;
    }
    write_setbacks("the run as a whole", &diff.setbacks, output)?;
    let claim = diff.claim.iter().flat_map(ClaimChanges::sentences).map(|sentence| one_line(&sentence));
    write_list(&paint(BOLD, "the claim"), claim, output)?;
    diff.changes().try_for_each(|(kind, changes)| write_changes(kind, changes, output))
}

fn write_setbacks(heading: &str, setbacks: &[RunRegression], output: &mut dyn Write) -> io::Result<()> {
    let lines = setbacks.iter().map(|setback| words::first_lines(&setback.message, MESSAGE_LINES).join(" "));
    write_list(&paint(BAD, heading), lines, output)
}

fn write_list(heading: &str, lines: impl Iterator<Item = String>, output: &mut dyn Write) -> io::Result<()> {
    let list: String = lines.map(|line| format!("  {line}\n")).collect();
    if list.is_empty() { Ok(()) } else { write!(output, "\n{heading}\n{list}") }
}

fn write_changes(kind: ChangeKind, changes: &[Change], output: &mut dyn Write) -> io::Result<()> {
    let (in_full, others): (Vec<_>, Vec<_>) = changes.iter().partition(|change| is_shown_in_full(kind, change));
    let style = if in_full.iter().any(|change| change.worse) { BAD } else { BOLD };
    writeln!(output, "\n{} ({})", paint(style, kind), changes.len())?;
    for change in in_full.iter().chain(others.iter().take(OTHERS_SHOWN)) {
        let place = paint(DIM, words::place(&change.path, change.line));
        let row = change.example.as_ref().map(|cells| format!(" [{}]", words::cells(cells))).unwrap_or_default();
        writeln!(
            output,
            "  {}  {place}  {}{}",
            change.transition(),
            one_line(&words::change_name(change)),
            one_line(&row)
        )?;
        let details = change.step.iter().chain(&change.message).filter(|_| is_shown_in_full(kind, change));
        let edits = words::edits(change).filter(|_| matches!(kind, ChangeKind::Edited | ChangeKind::Moved));
        for line in details.cloned().chain(edits).flat_map(|detail| words::first_lines(&detail, MESSAGE_LINES)) {
            writeln!(output, "      {line}")?;
        }
    }
    match others.len().saturating_sub(OTHERS_SHOWN) {
        0 => Ok(()),
        rest => writeln!(output, "  …and {rest} more; `--format json` lists them all"),
    }
}

/// What got worse, or would have but for the quarantine.
fn is_shown_in_full(kind: ChangeKind, change: &Change) -> bool {
    change.worse || (change.quarantined && kind != ChangeKind::StillFailing)
}
