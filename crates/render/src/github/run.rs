use std::io::{self, Write};

use cukeproof_load::LoadedRun;

use super::annotation::{Annotation, Level, write_all};
use crate::{failures, words};

/// Writes an error for each failure, and for each other reason why the run is not green. A quarantined failure, a flaky
/// scenario and a fault of the inputs are warnings.
///
/// # Errors
/// When `output` fails.
pub fn write_run(loaded: &LoadedRun, output: impl Write) -> io::Result<()> {
    let (summary, failed) = (loaded.summary(), failures::among(loaded));
    let is_shown = !summary.errors.is_empty() || failed.iter().any(|it| !it.scenario.is_flaky());
    let mut annotations = Vec::new();
    for reason in summary.reasons.iter().filter(|it| !(is_shown && it.kind.is_shown_by_results())) {
        annotations.push(Annotation::new(
            Level::Error,
            format!("The run is {}", reason.kind.outcome()),
            &reason.message,
        ));
    }
    for error in &summary.errors {
        let annotation = Annotation::new(Level::Error, "The run failed", &error.message);
        annotations.push(annotation.at(&error.path, Some(error.line)));
    }
    for failure in failed {
        let level = Level::error_if(failure.fails_the_run());
        let title = format!("{} ({})", failure.title, failure.state());
        let notes: String = failure.notes().map(|(label, note)| format!("{label}: {note}\n")).collect();
        let message = notes + &failures::explanation(failure.step.as_deref(), failure.message, &title);
        annotations
            .push(Annotation::new(level, title, message).at(failure.scenario.file_path(), failure.scenario.line()));
    }
    annotations.extend(summary.warnings.iter().map(Annotation::of_warning));
    let (notes, counts) = (words::after_outcome(&loaded.run), words::counts(summary.scenarios, "scenario"));
    write_all(&annotations, &format!("Outcome: {}{notes}; {counts}", summary.outcome), output)
}
