//! The wording that the terminal and Markdown share, so that both say the same.

use std::fmt::Write;

use cukeproof_compare::{Change, Diff, Edits, SideSummary};
use cukeproof_envelope::{KnownDeviation, Provider};
use cukeproof_rollup::{
    Capabilities, Capability, Completeness, Counts, Outcome, Reason, Run, Status, StepCounts, Summary,
};
use cukeproof_verify::{Failure, RESULTS_PER_SCENARIO_ONLY, Verdict, Verification};

use crate::html::{count, grouped, plain};

/// A user's text on one line: no colour codes, and escapes for whatever could move a cursor or reorder the line.
pub fn one_line(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for character in plain(text).chars() {
        match character {
            '\t' => line.push(' '),
            '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{2028}' | '\u{2029}' => {
                line.extend(character.escape_unicode());
            }
            _ if character.is_control() => line.extend(character.escape_default()),
            _ => line.push(character),
        }
    }
    line
}

/// The first lines of a message that are not blank, each as [`one_line`] of at most 300 bytes.
pub fn first_lines(text: &str, most: usize) -> Vec<String> {
    let mut lines = text.lines().filter(|line| !line.trim().is_empty());
    let shorten = |line: &str| {
        let kept = &line[..line.floor_char_boundary(300)];
        one_line(kept.trim_end()) + if kept.len() < line.len() { "…" } else { "" }
    };
    let mut first: Vec<_> = lines.by_ref().take(most).map(shorten).collect();
    if let Some(last) = first.last_mut().filter(|_| lines.next().is_some()) {
        last.push_str(" …");
    }
    first
}

/// What belongs beside a run's outcome: that its completeness is unproven, and that a quarantine lets it through.
pub fn outcome_notes(run: &Run) -> impl Iterator<Item = &'static str> + use<> {
    let is_excused = run.passes_gate() && run.outcome() == Outcome::Failed;
    let notes =
        [(is_excused, "only in quarantine"), (run.completeness() == Completeness::Unproven, "completeness unproven")];
    notes.into_iter().filter_map(|(holds, note)| holds.then_some(note))
}

/// The same, each after a comma.
pub fn after_outcome(run: &Run) -> String {
    outcome_notes(run).flat_map(|note| [", ", note]).collect()
}

/// `incomplete: 2 shards were expected, and 1 was read`.
pub fn with_reasons(outcome: Outcome, reasons: &[Reason]) -> String {
    let messages: Vec<_> = reasons.iter().map(|reason| one_line(&reason.message)).collect();
    if messages.is_empty() { outcome.to_string() } else { format!("{outcome}: {}", messages.join("; ")) }
}

/// A status in words: `not run` where JSON has `notRun`.
pub fn status(status: Status) -> &'static str {
    if status == Status::NotRun { "not run" } else { status.as_str() }
}

/// The columns of a table of these counts: passed, skipped and failed, then each other status that occurs.
pub fn status_columns(rows: impl Iterator<Item = Counts> + Clone) -> Vec<Status> {
    let always = [Status::Passed, Status::Skipped, Status::Failed];
    let is_shown = |status: &Status| always.contains(status) || rows.clone().any(|counts| counts.of(*status) > 0);
    Status::ALL.iter().copied().filter(is_shown).collect()
}

/// `29 scenarios: 23 passed, 5 skipped, 1 failed`, then any that were quarantined, retried or never started.
pub fn counts(counts: Counts, noun: &str) -> String {
    let mut text = breakdown(noun, |status| counts.of(status));
    let remarks = [
        (counts.quarantined, "quarantined"),
        (counts.retried, "retried"),
        (counts.flaky, "flaky"),
        (counts.not_run, "more not run"),
    ];
    for (number, words) in remarks {
        if number > 0 {
            let _ = write!(text, "; {} {words}", grouped(number));
        }
    }
    text
}

/// `266 steps: 220 passed, 45 skipped, 1 failed`.
pub fn step_counts(steps: StepCounts) -> String {
    breakdown("step", |status| steps.of(status))
}

/// A run's counts of steps, and then of hooks if it has any.
pub fn step_and_hook_counts(summary: &Summary) -> String {
    let hooks = (summary.hooks != StepCounts::default()).then(|| breakdown("hook", |status| summary.hooks.of(status)));
    step_counts(summary.steps_without_hooks()) + &hooks.map(|hooks| format!("; {hooks}")).unwrap_or_default()
}

fn breakdown(noun: &str, of: impl Fn(Status) -> usize) -> String {
    let started = Status::ALL.iter().filter(|status| **status != Status::NotRun);
    listing(noun, started.map(|status| (of(*status), status.as_str())))
}

fn listing<'a>(noun: &str, parts: impl Iterator<Item = (usize, &'a str)> + Clone) -> String {
    let total = count(parts.clone().map(|(number, _)| number).sum(), noun);
    let present: Vec<_> = parts.filter(|it| it.0 > 0).map(|(it, word)| format!("{} {word}", grouped(it))).collect();
    if present.is_empty() { total } else { format!("{total}: {}", present.join(", ")) }
}

/// `4 reports: 2 passed, 1 invalid, 1 unreadable`.
pub fn verdict_counts(verifications: &[Verification], unreadable: usize) -> String {
    let verdicts = [Verdict::Passed, Verdict::KnownDeviations, Verdict::Failed, Verdict::Invalid];
    let parts = verdicts.map(|it| (verifications.iter().filter(|one| one.verdict() == it).count(), it.as_str()));
    listing("report", parts.into_iter().chain([(unreadable, "unreadable")]))
}

/// `flagd 0.3.0 (rust, file)`.
pub fn provider(provider: &Provider) -> String {
    let version = provider.version.as_ref().map(|version| format!(" {version}")).unwrap_or_default();
    let configuration = provider.configuration.as_ref().map(|name| format!(", {name}")).unwrap_or_default();
    format!("{}{version} ({}{configuration})", provider.name, provider.language)
}

/// A side of a diff by its provider, or else by its path.
pub fn report_name(side: &SideSummary) -> String {
    side.provider.as_ref().map_or_else(|| side.path.clone(), provider)
}

/// A pair of reports by their provider: `flagd 0.3.0 → 0.4.0 (rust, file)`.
pub fn pair_name(pair: &Diff) -> String {
    let (Some(old), Some(mut new)) = (&pair.old.provider, pair.new.provider.clone()) else {
        return report_name(&pair.new);
    };
    if old.version != new.version {
        let [from, to] = [&old.version, &new.version].map(|version| version.as_deref().unwrap_or("no version"));
        new.version = Some(format!("{from} → {to}"));
    }
    provider(&new)
}

/// A changed scenario's name, after its environment: `[firefox] Pay by card`.
pub fn change_name(change: &Change) -> String {
    change.environment.as_ref().map_or_else(|| change.name.clone(), |name| format!("[{name}] {}", change.name))
}

/// A changed scenario's former key if it moved, and its edits.
pub fn edits(change: &Change) -> impl Iterator<Item = String> {
    let former = change.previous_key.iter().filter(|_| change.edits.is_none()).map(|key| format!("was {key}"));
    former.chain(change.edits.iter().flat_map(Edits::lines))
}

/// Why a side's outcome is not `passed`, where its counts do not say.
pub fn reasons_of_side(side: &SideSummary) -> impl Iterator<Item = &Reason> {
    side.reasons.iter().filter(|reason| !reason.kind.is_shown_by_results())
}

/// What belongs beside a verdict: how much it rests on, the signature's state, and whether a warning was denied.
pub fn verdict_note(verification: &Verification) -> String {
    let mut note = verification.suite().to_string();
    if let Some(outcome) = verification.outcome().filter(|_| !verification.is_report()) {
        note = format!("a bare stream whose outcome is {outcome}; {note}");
    }
    if verification.has_results_per_scenario_only() {
        let _ = write!(note, "; {RESULTS_PER_SCENARIO_ONLY}");
    }
    if verification.is_report() {
        let _ = write!(note, "; {}", verification.signature().state.phrase());
    }
    if verification.verdict().is_success() && !verification.is_accepted() {
        note.push_str("; not accepted, because a warning is denied");
    }
    note
}

/// Why a bare stream's outcome is not `passed`, where its failures do not say. A report has findings for that.
pub fn reasons_of_stream(verification: &Verification) -> Vec<Reason> {
    let is_shown = |reason: &Reason| !verification.is_report() && !reason.kind.is_shown_by_results();
    verification.reasons().into_iter().filter(is_shown).collect()
}

/// The mandatory scenarios, then each capability.
pub fn capability_rows(capabilities: &Capabilities) -> impl Iterator<Item = (&str, &Capability)> + Clone {
    let tags = capabilities.tags.iter().map(|(tag, capability)| (tag.as_str(), capability));
    [("mandatory", &capabilities.mandatory)].into_iter().chain(tags)
}

/// The failures, with those that no deviation covers first.
pub fn gravest_first(failures: &[Failure]) -> Vec<&Failure> {
    let mut sorted: Vec<_> = failures.iter().collect();
    sorted.sort_by_key(|failure| !failure.deviations.is_empty());
    sorted
}

/// `path:line`.
pub fn place(path: &str, line: Option<impl std::fmt::Display>) -> String {
    line.map_or_else(|| path.to_owned(), |line| format!("{path}:{line}"))
}

/// `key=dark-mode type=Integer`, with quotes round a value that is empty or has spaces.
pub fn cells(cells: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>) -> String {
    let cell = |column: &str, value: &str| {
        let quote = if value.is_empty() || value.contains(char::is_whitespace) { "\"" } else { "" };
        format!("{column}={quote}{value}{quote}")
    };
    cells.into_iter().map(|(column, value)| cell(column.as_ref(), value.as_ref())).collect::<Vec<_>>().join(" ")
}

/// A deviation's summary, without its issue.
pub fn deviation(deviation: &KnownDeviation) -> &str {
    deviation.summary.as_deref().unwrap_or("acknowledged, with no summary")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_steer_a_terminal() {
        assert_eq!(one_line("\u{1b}[2Jgone\rpassed\n\u{9b}\u{202e}é"), r"gone\rpassed\n\u{9b}\u{202e}é");
    }

    #[test]
    fn a_long_message_says_that_it_was_cut() {
        assert_eq!(first_lines("a\n\nb\nc", 2), ["a", "b …"]);
        assert_eq!(first_lines(&"é".repeat(200), 2), ["é".repeat(150) + "…"]);
    }
}
