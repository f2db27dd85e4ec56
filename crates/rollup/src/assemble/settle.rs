//! The end of a shard: resolves what waited, and gives each attempt its status.

use cukeproof_messages::{Message, StepStatus};
use foldhash::{HashMap, HashSet};

use super::Assembler;
use crate::flaw::Flaws;
use crate::shard::{AttemptRecord, Case, Planned, Role, StepRecord, UNPLANNED};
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
        step_definitions.finish("testCase.testSteps.stepDefinitionIds", "step definition", &mut flaws);
        runs.finish("testRunStartedId", "run", &mut flaws);

        // Some runners cannot see steps, and report each scenario as one. That is sound only if they all are.
        let is_one_bare_step = |case: &Case| matches!(case.plan[..], [Planned { role: Role::Bare, .. }]);
        let steps_are_hidden = shard.cases.iter().all(|case| is_one_bare_step(case) || case.plan.is_empty());
        for case in &mut shard.cases {
            if steps_are_hidden && is_one_bare_step(case) {
                case.omitted = 0;
            }
            case.attempts.sort_by_key(|attempt| shard.attempts[*attempt].line);
        }
        for attempt in &mut shard.attempts {
            settle_attempt(attempt, &shard.cases[attempt.case], &mut flaws);
        }
        for last in shard.cases.iter().filter_map(|case| case.attempts.last()) {
            check_skip(&shard.attempts[*last], &mut flaws);
        }
        shard.flaws = flaws.0;
        shard
    }

    fn check_suggestions(&mut self) {
        if self.suggested_steps.is_empty() {
            return;
        }
        let steps = self.shard.pickles.iter().flat_map(|(_, pickle)| &pickle.steps);
        let known: HashSet<_> = steps.map(|step| &step.id).collect();
        for (line, id) in self.suggested_steps.iter().filter(|(_, id)| !known.contains(id)) {
            self.flaws.dangling("suggestion.pickleStepId", "pickle step", id, *line);
        }
    }
}

fn settle_attempt(attempt: &mut AttemptRecord, case: &Case, flaws: &mut Flaws) {
    if !attempt.steps.is_sorted_by(|a, b| a.index < b.index) {
        attempt.steps.sort_by_key(|step| step.index);
        attempt.steps.dedup_by(|later, earlier| {
            let same_step = later.index == earlier.index && later.index != UNPLANNED;
            if same_step {
                merge(earlier, later, flaws);
            }
            same_step
        });
    }
    let answered = attempt.steps.iter().filter(|step| step.index != UNPLANNED && step.finish.is_some()).count();
    attempt.missing_results = case.plan.len() - answered + case.omitted;
    let unplanned = attempt.steps.last().is_some_and(|step| step.index == UNPLANNED);
    let whole = attempt.finished.is_some() && attempt.missing_results == 0 && case.declared && !unplanned;
    let results = attempt.steps.iter().filter_map(|step| Some(step.finish.as_ref()?.result.status));
    attempt.status = Status::of_attempt(results, whole);
}

fn check_skip(attempt: &AttemptRecord, flaws: &mut Flaws) {
    let mut finishes = attempt.steps.iter().filter_map(|step| step.finish.as_ref());
    if attempt.status == Status::Skipped
        && let Some(finish) = finishes.find(|finish| finish.result.status == StepStatus::Unknown)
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
