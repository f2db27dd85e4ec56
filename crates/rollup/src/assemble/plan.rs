//! Pickles, and the test cases that plan to run them.

use std::ops::Range;
use std::sync::Arc;

use cukeproof_messages::{Id, Message, Pickle, TestCase, TestStep};
use foldhash::HashMap;

use super::{Assembler, present};
use crate::shard::{Case, Planned, Role};
use crate::short_id::{ShortId, ShortIds};

/// Up to this many steps, comparing each pair is faster than hashing.
const SHORT_PLAN: usize = 24;

impl Assembler {
    pub(super) fn pickle(&mut self, line: u64, pickle: Pickle) {
        let index = self.shard.pickles.len();
        if let Some(earlier) = self.pickle_ids.insert(&pickle.id, index) {
            if self.shard.pickle(Some(earlier)).is_some_and(|earlier| *earlier.whole() == pickle) {
                self.pickle_ids.insert(&pickle.id, earlier);
                return;
            }
            self.flaws.reused("pickle", &pickle.id, line);
        }
        self.shard.pickles.push(line, pickle, &self.shard.documents);
    }

    pub(super) fn test_case(&mut self, line: u64, message: TestCase) {
        let pickle = self.pickle_ids.get(&message.pickle_id);
        if pickle.is_none() {
            if !self.settling {
                return self.waiting.push((line, Message::TestCase(message)));
            }
            self.flaws.dangling("testCase.pickleId", "pickle", &message.pickle_id, line);
        }
        self.refer_to_run(&message.test_run_started_id, line);
        if self.shard.cases.is_empty() {
            self.make_room_for_each_pickle();
        }

        let (mut next_step, earlier_definitions) = (0, self.shard.matched_definitions.len());
        let mut plan = Vec::with_capacity(message.test_steps.len());
        for step in &message.test_steps {
            let role = self.role(line, step, pickle, &mut next_step);
            plan.push(Planned { role, definitions: self.definitions(line, step) });
        }
        let ids = ShortIds::of(message.test_steps.iter().map(|step| &step.id));
        if let Some(place) = reused_step_id(&ids, &plan) {
            self.flaws.reused("test step", &message.test_steps[place].id, line);
        }

        let index = self.shard.cases.len();
        if let Some(earlier) = self.case_ids.insert(&message.id, index) {
            let case = &self.shard.cases[earlier];
            let has_same_roles = case.plan.iter().map(|step| step.role).eq(plan.iter().map(|step| step.role));
            if case.pickle == pickle && self.plan_ids[earlier] == ids && has_same_roles {
                self.case_ids.insert(&message.id, earlier);
                return;
            }
            self.flaws.reused("test case", &message.id, line).hides_results = true;
        }
        let omitted = self.shard.pickle(pickle).map_or(0, |pickle| pickle.step_count() - gherkin_steps_in(&plan));
        let plan = self.shared(plan, earlier_definitions);
        let mut case = Case { line, pickle, plan, omitted, declared: true, ..Case::default() };
        if message.test_steps.iter().any(|step| step.step_match_arguments_lists.is_some()) {
            let lists = message.test_steps.into_iter().map(|step| step.step_match_arguments_lists.unwrap_or_default());
            case.match_arguments = lists.collect();
        }
        self.add_case(case, ids);
    }

    /// Most pickles get one test case and one attempt. Lists that grew by doubling would leave as much behind.
    fn make_room_for_each_pickle(&mut self) {
        let count = self.shard.pickles.len();
        self.shard.cases.reserve(count);
        self.plan_ids.reserve(count);
        self.case_ids.reserve_like(&self.pickle_ids);
        self.shard.attempts.reserve(count + count / 8);
        self.attempt_ids.reserve_like(&self.pickle_ids);
    }

    pub(super) fn add_case(&mut self, case: Case, step_ids: ShortIds) -> usize {
        self.shard.cases.push(case);
        self.plan_ids.push(step_ids);
        self.shard.cases.len() - 1
    }

    /// The rows of an outline have one plan, which is kept once.
    fn shared(&mut self, plan: Vec<Planned>, earlier_definitions: usize) -> Arc<[Planned]> {
        let matched = &self.shard.matched_definitions;
        let meaning = |step: &Planned| {
            (step.role, step.definitions.as_ref().map(|places| &matched[places.start as usize..places.end as usize]))
        };
        match self.shard.cases.last().filter(|last| last.plan.iter().map(meaning).eq(plan.iter().map(meaning))) {
            Some(last) => {
                self.shard.matched_definitions.truncate(earlier_definitions);
                last.plan.clone()
            }
            None => plan.into(),
        }
    }

    fn definitions(&mut self, line: u64, step: &TestStep) -> Option<Range<u32>> {
        let ids = step.step_definition_ids.as_ref()?;
        let matched = &mut self.shard.matched_definitions;
        let start = matched.len() as u32;
        matched.extend(ids.iter().filter(|id| !id.is_empty()).map(|id| self.step_definitions.refer(id, line) as u32));
        Some(start..matched.len() as u32).filter(|places| ids.is_empty() || !places.is_empty())
    }

    fn role(&mut self, line: u64, step: &TestStep, pickle: Option<usize>, next_step: &mut u32) -> Role {
        let hook = present(&step.hook_id).map(|id| self.hooks.refer(id, line));
        let Some(id) = present(&step.pickle_step_id) else {
            return hook.map_or(Role::Bare, |hook| Role::Hook(hook as u32));
        };
        let Some(pickle) = pickle else { return Role::Unresolved };
        match self.pickle_step(pickle, id, *next_step) {
            Some(index) => {
                *next_step = index + 1;
                Role::Gherkin(index)
            }
            None => {
                self.flaws.dangling("testCase.testSteps.pickleStepId", "step of its pickle", id, line);
                Role::Unresolved
            }
        }
    }

    fn pickle_step(&mut self, pickle: usize, id: &Id, likely: u32) -> Option<u32> {
        let view = self.shard.pickle(Some(pickle))?;
        if view.has_step_at(likely as usize, id) {
            return Some(likely);
        }
        let by_id = self.pickle_step_ids.entry(pickle);
        by_id.or_insert_with(|| view.step_ids().zip(0..).collect()).get(&id.into()).copied()
    }

    /// The place in a case's plan of the step with this id.
    pub(super) fn planned_step(&mut self, case: usize, id: &Id, likely: u32) -> Option<u32> {
        let (ids, id) = (&self.plan_ids[case], ShortId::from(id));
        if ids.get(likely as usize).as_ref() == Some(&id) {
            return Some(likely);
        }
        if ids.len() <= SHORT_PLAN {
            return ids.iter().position(|planned| planned == id).map(|index| index as u32);
        }
        let by_id = self.planned_step_ids.entry(case);
        by_id.or_insert_with(|| ids.iter().zip(0..).collect()).get(&id).copied()
    }
}

/// How many different Gherkin steps a plan runs.
fn gherkin_steps_in(plan: &[Planned]) -> usize {
    let indexes = plan.iter().filter_map(|step| if let Role::Gherkin(index) = step.role { Some(index) } else { None });
    if indexes.clone().is_sorted_by(|a, b| a < b) {
        return indexes.count();
    }
    indexes.collect::<foldhash::HashSet<_>>().len()
}

/// The place of the first step that has the id of an earlier, different one.
fn reused_step_id(ids: &ShortIds, plan: &[Planned]) -> Option<usize> {
    let differ =
        |earlier: usize, place: usize| ids.are_equal_at(earlier, place) && plan[earlier].role != plan[place].role;
    if plan.len() <= SHORT_PLAN {
        return (0..plan.len()).find(|place| (0..*place).any(|earlier| differ(earlier, *place)));
    }
    let mut seen = HashMap::default();
    (0..plan.len()).find(|place| seen.insert(ids.get(*place), *place).is_some_and(|earlier| differ(earlier, *place)))
}
