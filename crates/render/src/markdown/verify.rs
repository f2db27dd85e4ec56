use std::io::{self, Write};

use cukeproof_rollup::OpenError;
use cukeproof_text::more_like_it;
use cukeproof_verify::{Failure, Finding, Verification};

use super::syntax::{MOST_BYTES, capped, code, code_cell, counts_table, left_out, link, state, text};
use crate::words;

/// For the line that says how many reports are left out.
const ROOM_FOR_NOTE: usize = 100;
const REPORTS_LISTED: usize = 100;
const CAPABILITIES_LISTED: usize = 100;
const FAILURES_SHOWN: usize = 20;
const FINDINGS_SHOWN: usize = 30;

/// Writes each verdict with its capabilities, failures and findings, and names the inputs that could not be read.
///
/// Reports that were not accepted come first. Past 60 KB it says how many are left out.
///
/// # Errors
/// When `output` fails.
pub fn write_verifications(
    verifications: &[Verification],
    unreadable: &[OpenError],
    output: impl Write,
) -> io::Result<()> {
    let mut sorted: Vec<_> = verifications.iter().collect();
    sorted.sort_by_key(|verification| verification.is_accepted());
    let mut page = Vec::new();
    if verifications.len() != 1 || !unreadable.is_empty() {
        write_overview(&words::verdict_counts(verifications, unreadable.len()), &sorted, unreadable, &mut page)?;
    }
    for (index, verification) in sorted.iter().enumerate() {
        let before = page.len();
        write_one(verification, &mut page)?;
        if page.len() > MOST_BYTES - ROOM_FOR_NOTE && before > 0 {
            page.truncate(before);
            left_out(&mut page, sorted.len(), index)?;
            break;
        }
    }
    capped(output, |capped| capped.write_all(page.trim_ascii_start()))
}

fn write_overview(
    title: &str,
    sorted: &[&Verification],
    unreadable: &[OpenError],
    output: &mut impl Write,
) -> io::Result<()> {
    writeln!(output, "## {title}\n")?;
    for error in unreadable.iter().take(FAILURES_SHOWN) {
        writeln!(output, "- **Unreadable:** {}", brief(&error.to_string()))?;
    }
    let cells = |it: &Verification| {
        vec![
            code_cell(it.path()),
            state(it.verdict()),
            it.suite().completeness.to_string(),
            it.signature().state.to_string(),
        ]
    };
    let rows: Vec<_> = sorted.iter().take(REPORTS_LISTED).map(|it| (cells(it), it.counts())).collect();
    counts_table(output, &["Report", "Verdict", "Completeness", "Signature"], &rows)?;
    left_out(output, sorted.len(), REPORTS_LISTED)
}

fn write_one(verification: &Verification, output: &mut impl Write) -> io::Result<()> {
    let name = verification.envelope().map_or(verification.path().to_owned(), |it| words::provider(&it.provider));
    writeln!(output, "\n### {}: {}\n", brief(&name), code(verification.verdict().as_str()))?;
    writeln!(output, "- {}: {}", code(verification.path()), words::verdict_note(verification))?;
    if verification.signature().is_verified() {
        for (label, value) in verification.signature().details() {
            writeln!(output, "  - {label}: {}", code(value))?;
        }
    }
    if verification.outcome().is_some() {
        writeln!(output, "- {}", words::counts(verification.counts(), "scenario"))?;
    }
    words::reasons_of_stream(verification)
        .iter()
        .try_for_each(|it| writeln!(output, "- **Why:** {}", text(&it.message)))?;
    if verification.extension_counts() != Default::default() {
        writeln!(output, "- {}", words::counts(verification.extension_counts(), "extension scenario"))?;
    }
    if let Some(capabilities) = verification.capabilities() {
        let rows = words::capability_rows(capabilities);
        let rows: Vec<_> = rows.map(|(name, it)| (vec![code_cell(name), state(it.state)], it.scenarios)).collect();
        counts_table(output, &["Capability", "State"], &rows[..rows.len().min(CAPABILITIES_LISTED)])?;
        left_out(output, rows.len(), CAPABILITIES_LISTED)?;
    }
    let failures = words::gravest_first(verification.failures());
    if !failures.is_empty() {
        writeln!(output, "\n**Failures**\n")?;
        let is_report = verification.is_report();
        failures.iter().take(FAILURES_SHOWN).try_for_each(|failure| write_failure(failure, is_report, output))?;
        left_out(output, failures.len(), FAILURES_SHOWN)?;
    }
    if !verification.findings().is_empty() {
        writeln!(output, "\n**Findings**\n")?;
        verification.findings().iter().take(FINDINGS_SHOWN).try_for_each(|finding| write_finding(finding, output))?;
        left_out(output, verification.findings().len(), FINDINGS_SHOWN)?;
    }
    Ok(())
}

fn write_failure(failure: &Failure, is_report: bool, output: &mut impl Write) -> io::Result<()> {
    let place = code(&words::place(&failure.path, failure.line));
    let flaky = if failure.flaky { ", then passed on a retry" } else { "" };
    writeln!(output, "- {place} {} ({}{flaky})", brief(&failure.name), failure.status)?;
    let details = [
        ("Row", failure.example.as_ref().map(words::cells)),
        ("Step", failure.step.clone()),
        ("Message", failure.message.clone()),
    ];
    for (label, detail) in details {
        if let Some(detail) = detail {
            writeln!(output, "  - {label}: {}", code(&words::first_lines(&detail, 3).join(" ")))?;
        }
    }
    for deviation in &failure.deviations {
        let issue = deviation.issue.as_ref().map(|url| format!(" ({})", link("issue", url))).unwrap_or_default();
        writeln!(output, "  - Known deviation: {}{issue}", brief(words::deviation(deviation)))?;
    }
    if is_report && failure.deviations.is_empty() {
        writeln!(output, "  - **No deviation covers it.**")?;
    }
    Ok(())
}

fn write_finding(finding: &Finding, output: &mut impl Write) -> io::Result<()> {
    let denied = if finding.denied { " (denied)" } else { "" };
    let place = code(&words::place(&finding.path, finding.line));
    let message = format!("{place}: {}{}", text(&finding.message), more_like_it(finding.count.saturating_sub(1)));
    writeln!(output, "- **{}**{denied} `{}`: {message}\n  - {}", finding.severity, finding.code, finding.advice)
}

fn brief(message: &str) -> String {
    text(&words::first_lines(message, 3).join(" "))
}
