//! Each line on its own, and how the lines' ids fit together.

use cukeproof_messages::ProblemKind;
use cukeproof_rollup::FlawKind;

use super::subject::Subject;
use crate::code::Code;
use crate::finding::{Finding, Findings, quoted};

pub(super) fn check(subject: &Subject<'_>, findings: &mut Findings) {
    let name = subject.run.shards().first().map_or(subject.path, |shard| shard.name());
    for problem in subject.run.logs().iter().flat_map(|log| log.problems()) {
        let code = match problem.kind {
            ProblemKind::UnknownField | ProblemKind::UnknownMessage => Code::UnknownField,
            _ => Code::MalformedMessage,
        };
        let finding = Finding::new(code, name, problem.lines.first().copied(), &problem.message).times(problem.count);
        findings.push(finding.warning_if(!subject.is_report()));
    }

    for shard in subject.run.shards() {
        for flaw in shard.flaws() {
            let code = match flaw.kind {
                FlawKind::Unfinished | FlawKind::LostMessage | FlawKind::MixedDetail => Code::IncompleteRun,
                FlawKind::RetryFlag | FlawKind::RepeatedEnd => Code::RetryMismatch,
                FlawKind::WrongDigest => Code::DigestMismatch,
                // The rules on attempts report it, with its scenario.
                FlawKind::UnknownResult => continue,
                _ => Code::BrokenReference,
            };
            let finding = Finding::new(code, shard.name(), flaw.line, &flaw.message).times(flaw.count);
            // Some runners write no end after a run hook has failed, and that run is only failed.
            let is_explained = flaw.is_early_end() && shard.run_hooks().iter().any(|hook| hook.status().is_failure());
            findings.push(finding.warning_if((!flaw.hides_results || is_explained) && !subject.is_report()));
        }
    }

    if let Some((envelope, _)) = subject.report {
        let claimed = &envelope.results.format;
        if subject.is_cucumber_json() != (claimed == "cucumber-json") {
            let actual = if subject.is_cucumber_json() { "Cucumber JSON" } else { "not Cucumber JSON" };
            let message = format!("`results.format` is {}, but the results are {actual}", quoted(claimed));
            findings.push(Finding::new(Code::UnsupportedFormat, name, None, message));
        }
    }
    if subject.is_report() && !subject.is_cucumber_json() {
        for kind in ["meta", "testRunStarted", "testRunFinished"] {
            let count = subject.message_count(kind);
            if count != 1 {
                let message = format!("a report has exactly one `{kind}` message, and this one has {count}");
                findings.push(Finding::new(Code::IncompleteRun, name, None, message));
            }
        }
    }
}
