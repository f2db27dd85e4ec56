//! The end of a shard: resolves what waited, and gives each attempt its status.

use cukeproof_messages::{Message, StepStatus};
use foldhash::{HashMap, HashSet};

use super::{Assembler, retries};
use crate::flaw::Flaws;
use crate::shard::{AttemptRecord, Case, Planned, Role};
use crate::step_records::{StepRecord, UNPLANNED};
use crate::{FlawKind, Shard, Status};

impl Assembler {
    pub fn finish(mut self) -> Shard {
        self.settling = true;
        let mut waiting = std::mem::take(&mut self.waiting);
        waiting.sort_by_key(|(_, message)| match message {
            Message::TestCase(_) => 0,
            Message::TestCaseStarted(_) | Message::TestRunHookStarted(_) => 1,
            _ => 2,
        });
        let mut run_hook_ids = HashMap::default();
        for (line, message) in waiting {
            match message {
                Message::TestRunHookStarted(started) => self.run_hook_started(line, started, &mut run_hook_ids),
                Message::TestRunHookFinished(finished) => self.run_hook_finished(line, finished, &run_hook_ids),
                message => self.resolve(line, message),
            }
        }
        self.place_attachments(&run_hook_ids);
        self.check_run_ended();
        self.check_suggestions();

        let Assembler { mut shard, mut flaws, hooks, step_definitions, runs, .. } = self;
        shard.hooks = hooks.finish("hookId", "hook", &mut flaws);
        shard.step_definitions =
            step_definitions.finish("testCase.testSteps.stepDefinitionIds", "step definition", &mut flaws);
        runs.finish("testRunStartedId", "run", &mut flaws);

        excuse_hidden_steps(&mut shard, &mut flaws);
        for attempt in &mut shard.attempts {
            settle_attempt(attempt, &shard.cases[attempt.case], &mut flaws);
        }
        retries::settle(&mut shard, &mut flaws);
        shard.deciding_attempts().for_each(|attempt| check_skip(attempt, &mut flaws));
        shard.flaws = flaws;
        crate::losses::read_run_notes(&mut shard);
        shard
    }

    fn check_suggestions(&mut self) {
        if self.shard.suggestions.is_empty() {
            return;
        }
        let known: HashSet<_> = self.shard.pickle_views().flat_map(|(_, pickle)| pickle.step_ids()).collect();
        let suggestions = self.shard.suggestions.iter();
        for (line, it) in suggestions.filter(|(_, it)| !known.contains(&(&it.pickle_step_id).into())) {
            self.flaws.dangling("suggestion.pickleStepId", "pickle step", &it.pickle_step_id, *line);
        }
    }
}

/// Some runners cannot see steps, and report each scenario as one. That is sound only if they all are, or if `merge`
/// joined such a run to another.
fn excuse_hidden_steps(shard: &mut Shard, flaws: &mut Flaws) {
    let is_one_bare_step = |case: &Case| matches!(case.plan[..], [Planned { role: Role::Bare, .. }]);
    let all_are = shard.cases.iter().all(|case| is_one_bare_step(case) || case.plan.is_empty());
    if !all_are && shard.merged_runs().is_none_or(|runs| runs < 2) {
        return;
    }
    for case in shard.cases.iter_mut().filter(|case| is_one_bare_step(case) && case.omitted > 0) {
        case.omitted = 0;
        if !all_are {
            let text = "a scenario has one result for all its steps, and others have one for each";
            flaws.note(FlawKind::MixedDetail, "test case", case.line, || text.to_owned());
        }
    }
}

fn settle_attempt(attempt: &mut AttemptRecord, case: &Case, flaws: &mut Flaws) {
    if !attempt.steps.outlines().is_sorted_by(|a, b| a.index < b.index) {
        let steps = attempt.steps.whole_mut();
        steps.sort_by_key(|step| step.index);
        steps.dedup_by(|later, earlier| {
            let same_step = later.index == earlier.index && later.index != UNPLANNED;
            if same_step {
                merge(earlier, later, flaws);
            }
            same_step
        });
    }
    let answered = attempt.steps.outlines().filter(|step| step.index != UNPLANNED && step.status.is_some()).count();
    attempt.missing_results = case.plan.len() - answered + case.omitted;
    let unplanned = attempt.steps.outlines().next_back().is_some_and(|step| step.index == UNPLANNED);
    let whole = attempt.finished.is_some() && attempt.missing_results == 0 && case.declared && !unplanned;
    let results = attempt.steps.outlines().filter_map(|step| step.status.map(Status::from));
    attempt.status = Status::of_steps(results, whole);
}

fn check_skip(attempt: &AttemptRecord, flaws: &mut Flaws) {
    if attempt.status == Status::Skipped
        && let Some(place) = attempt.steps.outlines().position(|step| step.status == Some(StepStatus::Unknown))
        && let Some(finish) = &attempt.steps.whole()[place].finish
    {
        let message = || "a step of a skipped scenario has an unknown result".to_owned();
        flaws.note(FlawKind::UnknownResult, "step", finish.line, message).hides_results = true;
    }
}

fn merge(earlier: &mut StepRecord, later: &mut StepRecord, flaws: &mut Flaws) {
    earlier.started = earlier.started.or(later.started);
    let Some(second) = later.finish.take() else { return };
    if let Some(first) = &earlier.finish {
        flaws
            .note(FlawKind::RepeatedResult, "step", second.line, || "a step has two results in one attempt".to_owned());
        if first.result.status >= second.result.status {
            return;
        }
    }
    earlier.finish = Some(second);
}
