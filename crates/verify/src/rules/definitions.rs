//! In a report, a step that passed had exactly one definition. An undefined or ambiguous one cannot pass.

use cukeproof_rollup::{Scenario, Status, Step, StepKind};
use foldhash::HashSet;

use super::subject::Subject;
use crate::code::Code;
use crate::finding::{Finding, Findings, quoted};

pub(super) fn check(subject: &Subject<'_>, findings: &mut Findings) {
    if !subject.is_report() {
        return;
    }
    let definitions = |step: Step<'_>| step.definitions().map(Iterator::count);
    // Some producers name no definition for any step, with an empty list or with none.
    let (mut any_named, mut any_unsaid) = (false, false);
    let mut all_have_one = true;
    // Over these nested lists `for_each` is much quicker than `for`.
    subject.judged().flat_map(passed_steps).map(definitions).for_each(|count| {
        any_named |= count > Some(0);
        any_unsaid |= count.is_none();
        all_have_one &= count == Some(1);
    });
    let suggestions = subject.run.shards().iter().flat_map(|shard| shard.suggestions());
    let suggested: HashSet<_> = suggestions.map(|suggestion| &suggestion.pickle_step_id).collect();
    if all_have_one && suggested.is_empty() {
        return;
    }
    let is_suggested = |step: Step<'_>| matches!(step.kind(), StepKind::Gherkin(it) if suggested.contains(&it.id));
    for scenario in subject.judged() {
        for step in passed_steps(scenario) {
            let (detail, may_be_honest) = match definitions(step) {
                _ if !suggested.is_empty() && is_suggested(step) => {
                    ("the stream suggests code for it, as for an undefined step", false)
                }
                Some(0) => ("its list of definitions is empty", !any_named && !any_unsaid),
                None if any_named => ("it names no definition, as the other steps do", false),
                None | Some(1) => continue,
                Some(_) => ("it matches several definitions", false),
            };
            let predicate = format_args!("is PASSED at {}, but {detail}", quoted(&step.label()));
            let finding = Finding::on(Code::ContradictoryResult, scenario, step.stream_line(), predicate);
            findings.push(finding.warning_if(may_be_honest));
        }
    }
}

fn passed_steps(scenario: Scenario<'_>) -> impl Iterator<Item = Step<'_>> {
    let steps = scenario.attempts().flat_map(|attempt| attempt.steps());
    steps.filter(|step| step.is_gherkin() && step.status() == Status::Passed)
}
