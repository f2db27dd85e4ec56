use std::io::{self, Write};

use crate::words::{self, one_line};
use cukeproof_rollup::CapabilityState;
use cukeproof_verify::{Code, Failure, Finding, Severity, SignatureState, Verdict, Verification};

use super::{BAD, BOLD, DIM, GOOD, WARN, paint, table};

const FAILURES_SHOWN: usize = 20;
const MESSAGE_LINES: usize = 4;

/// Writes each verdict with its capabilities, failures and findings. `unreadable` more inputs could not be read.
pub fn write_verifications(
    verifications: &[Verification],
    unreadable: usize,
    output: &mut dyn Write,
) -> io::Result<()> {
    let several = verifications.len() + unreadable > 1;
    for verification in verifications {
        write_one(verification, output)?;
        if several {
            writeln!(output)?;
        }
    }
    if several {
        writeln!(output, "{}", paint(BOLD, words::verdict_counts(verifications, unreadable)))?;
        let row = |it: &Verification| {
            vec![verdict(it), it.suite().completeness.to_string(), signature(it), one_line(it.path())]
        };
        table::write(&verifications.iter().map(row).collect::<Vec<_>>(), "  ", usize::MAX, output)?;
    }
    Ok(())
}

fn verdict(verification: &Verification) -> String {
    let style = match verification.verdict() {
        Verdict::Passed => GOOD,
        Verdict::KnownDeviations => WARN,
        _ => BAD,
    };
    paint(style, verification.verdict())
}

fn signature(verification: &Verification) -> String {
    let state = verification.signature().state;
    let style = match state {
        SignatureState::Verified => GOOD,
        SignatureState::Invalid => BAD,
        _ => DIM,
    };
    paint(style, state.phrase())
}

fn write_one(verification: &Verification, output: &mut dyn Write) -> io::Result<()> {
    match verification.envelope() {
        Some(envelope) => writeln!(
            output,
            "{}  {}",
            paint(BOLD, words::provider(&envelope.provider)),
            paint(DIM, verification.path())
        )?,
        None => writeln!(output, "{}", paint(BOLD, verification.path()))?,
    }
    writeln!(output, "Verdict: {} ({})", verdict(verification), words::verdict_note(verification))?;
    words::reasons_of_stream(verification).iter().try_for_each(|it| writeln!(output, "  {}", one_line(&it.message)))?;
    if verification.signature().is_verified() {
        for (label, value) in verification.signature().details() {
            writeln!(output, "  {} {}", paint(DIM, format_args!("{label:10}")), one_line(value))?;
        }
    }
    if verification.outcome().is_some() {
        writeln!(output, "{}", words::counts(verification.counts(), "scenario"))?;
    }
    if verification.extension_counts() != Default::default() {
        writeln!(output, "{}", words::counts(verification.extension_counts(), "extension scenario"))?;
    }
    if let Some(capabilities) = verification.capabilities() {
        let rows = words::capability_rows(capabilities);
        let rows = rows.map(|(name, capability)| (vec![one_line(name), state(capability.state)], capability.scenarios));
        table::write_counts(&["capability", "state"], rows.collect(), output)?;
    }
    let failures = words::gravest_first(verification.failures());
    for failure in failures.iter().take(FAILURES_SHOWN) {
        write_failure(failure, verification.is_report(), output)?;
    }
    if failures.len() > FAILURES_SHOWN {
        let rest = failures.len() - FAILURES_SHOWN;
        writeln!(output, "\n…and {rest} more; `cukeproof scenarios --status failed` lists them all")?;
    }
    verification
        .findings()
        .chunk_by(|a, b| (a.code, a.severity) == (b.code, b.severity))
        .try_for_each(|findings| write_findings(findings, verification.is_report(), output))
}

fn state(state: CapabilityState) -> String {
    let style = match state {
        CapabilityState::Passed => GOOD,
        CapabilityState::Failed => BAD,
        CapabilityState::NotDeclared | CapabilityState::NotApplicable => DIM,
        _ => WARN,
    };
    paint(style, state)
}

fn write_failure(failure: &Failure, is_report: bool, output: &mut dyn Write) -> io::Result<()> {
    let place = paint(DIM, words::place(&failure.path, failure.line));
    let flaky = if failure.flaky { " (then passed on a retry)" } else { "" };
    writeln!(output, "\n{} {place} {}{flaky}", super::status(failure.status), paint(BOLD, &failure.name))?;
    let mut details = vec![
        ("row", failure.example.as_ref().map(words::cells)),
        ("step", failure.step.clone()),
        ("message", failure.message.clone()),
    ];
    for deviation in &failure.deviations {
        let issue = deviation.issue.as_deref().unwrap_or_default();
        details.push(("deviation", Some(format!("{}\n{issue}", words::deviation(deviation)))));
    }
    details.extend((is_report && failure.deviations.is_empty()).then(|| ("deviation", Some("none".to_owned()))));
    for (label, detail) in details {
        let labels = std::iter::once(label).chain(std::iter::repeat(""));
        for (label, line) in labels.zip(words::first_lines(&detail.unwrap_or_default(), MESSAGE_LINES)) {
            writeln!(output, "  {} {line}", paint(DIM, format_args!("{label:10}")))?;
        }
    }
    Ok(())
}

/// Findings of one code share a heading and their advice.
fn write_findings(findings: &[Finding], is_report: bool, output: &mut dyn Write) -> io::Result<()> {
    let Some(first) = findings.first() else { return Ok(()) };
    let (style, severity) = match first.severity {
        _ if first.denied => (BAD, "denied warning"),
        Severity::Warning => (WARN, "warning"),
        _ => (BAD, "error"),
    };
    writeln!(output, "\n{}", paint(style, format_args!("{severity}[{}]", first.code)))?;
    if first.code == Code::UnacknowledgedFailure && is_report {
        // Each is set out above.
        let count: u64 = findings.iter().map(|finding| finding.count).sum();
        writeln!(output, "  no deviation covers {count} of the failures above")?;
    } else {
        findings.iter().try_for_each(|finding| writeln!(output, "  {}", one_line(&finding.to_string())))?;
    }
    writeln!(output, "  {} {}", paint(DIM, "help:"), first.advice)
}
