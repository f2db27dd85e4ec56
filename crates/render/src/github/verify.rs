use std::io::{self, Write};

use cukeproof_rollup::OpenError;
use cukeproof_verify::{Failure, Severity, Verdict, Verification};

use super::annotation::{Annotation, Level, write_all};
use crate::{failures, words};

/// Writes an error for each input that could not be read and for each finding and failure that keeps a report from
/// being accepted, and a warning for the other findings and failures.
///
/// # Errors
/// When `output` fails.
pub fn write_verifications(
    verifications: &[Verification],
    unreadable: &[OpenError],
    output: impl Write,
) -> io::Result<()> {
    let unreadable_input =
        |error: &OpenError| Annotation::new(Level::Error, "An input cannot be read", error.to_string());
    let mut annotations: Vec<_> = unreadable.iter().map(unreadable_input).collect();
    for verification in verifications {
        let first = annotations.len();
        let mut is_explained = false;
        for failure in verification.failures() {
            let fails = failure.deviations.is_empty() && !verification.is_accepted();
            is_explained |= fails;
            annotations.push(of_failure(failure, Level::error_if(fails)));
        }
        for finding in verification.findings() {
            let fails = finding.severity == Severity::Error || finding.denied;
            is_explained |= fails;
            let more = cukeproof_text::more_like_it(finding.count.saturating_sub(1));
            let message = format!("{}{more}\n{}", finding.message, finding.advice);
            let annotation = Annotation::new(Level::error_if(fails), finding.code.to_string(), message);
            annotations.push(annotation.at(&finding.path, finding.line));
        }
        // Where failures could crowd out what makes a report invalid, or nothing else says why, the verdict leads.
        if verification.verdict() == Verdict::Invalid || !(is_explained || verification.is_accepted()) {
            let title = format!("The verdict is {}", verification.verdict());
            let why = verification.findings().first().map(|finding| finding.message.clone());
            let why = why.or_else(|| words::reasons_of_stream(verification).into_iter().next().map(|it| it.message));
            let annotation = Annotation::new(Level::Error, title, why.unwrap_or(words::verdict_note(verification)));
            annotations.insert(first, annotation.at(verification.path(), None::<u64>));
        }
    }
    write_all(&annotations, &words::verdict_counts(verifications, unreadable.len()), output)
}

fn of_failure(failure: &Failure, level: Level) -> Annotation<'_> {
    let row = failure.example.as_ref().map(words::cells);
    let flaky = if failure.flaky { ", then passed on a retry" } else { "" };
    let title = format!("{} ({}{flaky})", failures::title(&failure.name, row, None), failure.status);
    let mut message = failures::explanation(failure.step.as_deref(), failure.message.as_deref(), &title);
    for deviation in &failure.deviations {
        message.insert_str(0, &format!("Known deviation: {}\n", words::deviation(deviation)));
    }
    Annotation::new(level, title, message).at(&failure.path, failure.line)
}
