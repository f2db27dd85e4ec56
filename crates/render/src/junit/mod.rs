//! JUnit XML, with the class names, names and order that Cucumber's own formatter gives.

mod attachments;
mod case;
mod names;
mod text;
mod xml;

use std::io::{self, Write};
use std::time::Duration;

use cukeproof_rollup::Run;

pub use self::attachments::AttachmentLinks;
use self::case::{Case, Verdict};
use crate::calendar::calendar_time;
use crate::failures;

/// Writes a run with a [`Writer`] that has no options.
///
/// # Errors
/// When `output` fails.
pub fn write(run: &Run, output: impl Write) -> io::Result<()> {
    Writer::new().write(run, output)
}

/// Writes one `testsuite` with a `testcase` for each scenario that started. No two cases share class and name.
///
/// A failure of the run itself, missing results, and a run with no scenario each add a failing case of the class
/// `Test run`. Any outcome that the cases do not account for is in the suite's properties, with its reasons.
#[derive(Clone, Copy, Debug, Default)]
pub struct Writer<'a> {
    extended: bool,
    links: Option<&'a AttachmentLinks>,
}

impl<'a> Writer<'a> {
    /// A writer of what the schema of Jenkins' xUnit plug-in accepts.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether to add a case's `file`, `line` and `properties`, which strict schemas reject, and a skip's `message`.
    #[must_use]
    pub fn extended(self, extended: bool) -> Self {
        Writer { extended, ..self }
    }

    /// Links each case to its attachments.
    #[must_use]
    pub fn attachments(self, links: &'a AttachmentLinks) -> Self {
        Writer { links: Some(links), ..self }
    }

    /// Writes the document.
    ///
    /// # Errors
    /// When `output` fails.
    pub fn write(&self, run: &Run, mut output: impl Write) -> io::Result<()> {
        self.write_suite(run, &mut output)
    }

    /// Not generic, so that it is optimised with this crate and not with its caller.
    fn write_suite(&self, run: &Run, output: &mut dyn Write) -> io::Result<()> {
        let mut of_run = failures::of_run(run);
        of_run.extend(failures::of_empty_run(run));
        let (mut scenarios, run_names) = names::unique(run, &of_run);
        scenarios.sort_by_cached_key(|(scenario, _)| (scenario.file_path(), scenario.line()));

        let verdicts = scenarios.iter().map(|(scenario, _)| Verdict::of(scenario.status()));
        let count = |wanted| verdicts.clone().filter(|verdict| *verdict == wanted).count();
        let suite = xml::Suite {
            tests: scenarios.len() + of_run.len(),
            skipped: count(Verdict::Skipped),
            failures: count(Verdict::Failure) + of_run.len(),
            time: run.duration().unwrap_or_else(|| {
                run.scenarios().filter_map(|it| it.duration()).fold(Default::default(), Duration::saturating_add)
            }),
            started: run.started().and_then(calendar_time),
            properties: outcome_properties(run),
        };
        let of_scenarios = scenarios.into_iter().map(|(scenario, name)| Case::of_scenario(scenario, name, self.links));
        let cases = of_scenarios.chain(of_run.into_iter().zip(run_names).map(|(it, name)| Case::of_run(it, name)));
        xml::write(&suite, cases, self.extended, output)
    }
}

fn outcome_properties(run: &Run) -> Vec<(&'static str, String)> {
    if run.reasons().iter().all(|reason| reason.kind.is_shown_by_results()) {
        return Vec::new();
    }
    let reasons = run.reasons().iter().map(|reason| ("reason", reason.message.clone()));
    [("outcome", run.outcome().to_string())].into_iter().chain(reasons).collect()
}
