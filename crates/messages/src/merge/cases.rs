//! Test cases under their new ids. With reruns, several become one, whose plan is the latest run's.

use std::collections::{HashMap, HashSet};

use super::CaseAddress;
use super::declarations::Declarations;
use super::ids::{Counter, Scope};
use super::survey::Segment;
use crate::{Id, Message, TestCase};

pub(super) struct Cases<'a> {
    joins: &'a HashMap<CaseAddress, CaseAddress>,
    pub merged: Vec<Merged>,
    /// The place in `merged` of each test case, if there are joins.
    places: HashMap<CaseAddress, usize>,
    /// The pickles of test cases that were joined to one with another pickle.
    pub replaced_pickles: HashSet<Id>,
    /// Other content under an id that is taken. It stays, so that the merged run is as suspect as its input.
    conflicting: Vec<TestCase>,
}

#[derive(Default)]
pub(super) struct Merged {
    pub case: TestCase,
    /// How many attempts the runs so far had.
    pub attempts: u32,
    pub failed: bool,
    /// The steps that each run planned, by the number of its first attempt. Empty unless there are several.
    pub plans: HashMap<u32, HashSet<Id>>,
    /// The id of a step, by what it runs and how many such steps come before it.
    step_ids: HashMap<(Option<Id>, usize), Id>,
    first_attempt_of_plan: u32,
}

impl<'a> Cases<'a> {
    pub fn new(joins: &'a HashMap<CaseAddress, CaseAddress>) -> Self {
        let (places, replaced_pickles) = Default::default();
        Cases { joins, merged: Vec::new(), places, replaced_pickles, conflicting: Vec::new() }
    }

    pub fn take_from(
        &mut self,
        segment: &mut Segment,
        (input, place): (usize, usize),
        declarations: &Declarations,
        counter: &mut Counter,
    ) {
        let results: HashMap<Id, (u32, bool)> = (segment.last_attempts().into_iter())
            .map(|(case, last)| (case.clone(), (last.order.0.saturating_add(1), !last.failures.is_empty())))
            .collect();
        let mut repeats = HashMap::<Id, usize>::new();
        for mut case in std::mem::take(&mut segment.cases) {
            let (old_id, pickle_id) = (case.id.clone(), case.pickle_id.clone());
            let old_steps: Vec<_> = case.test_steps.iter().map(|step| step.pickle_step_id.clone()).collect();
            rename_references(&mut case, segment, counter);
            if let Some(&(index, _)) = segment.merged_cases.get(&old_id) {
                case.id = self.merged[index].case.id.clone();
                for step in &mut case.test_steps {
                    segment.renames.rename(Scope::StepsOf(old_id.clone()), &mut step.id, counter);
                }
                self.conflicting.extend(Some(case).filter(|case| *case != self.merged[index].case));
                continue;
            }
            let repeat = *repeats.entry(pickle_id.clone()).and_modify(|count| *count += 1).or_default();
            let (address, next) = (CaseAddress { input, segment: place, pickle_id, repeat }, self.merged.len());
            let index = self.joins.get(&address).and_then(|first| self.places.get(first)).copied().unwrap_or(next);
            if !self.joins.is_empty() {
                self.places.insert(address, index);
            }
            if index == next {
                self.merged.push(Merged::default());
            }
            let merged = &mut self.merged[index];
            if index != next && merged.case.pickle_id != case.pickle_id {
                let same_steps = declarations.pair_steps(&case.pickle_id, &merged.case.pickle_id);
                for (step, old) in case.test_steps.iter_mut().zip(old_steps) {
                    if let Some((old, same)) = old.zip(step.pickle_step_id.as_ref().and_then(|id| same_steps.get(id))) {
                        segment.renames.replace(Scope::PickleSteps, old, (*same).clone());
                        step.pickle_step_id = Some((*same).clone());
                    }
                }
                self.replaced_pickles.insert(std::mem::replace(&mut case.pickle_id, merged.case.pickle_id.clone()));
            }
            case.id = if index == next { counter.next() } else { merged.case.id.clone() };
            segment.renames.alias(Scope::Cases, &old_id, &case.id);
            segment.merged_cases.insert(old_id.clone(), (index, merged.attempts));
            merged.rename_steps(&mut case, &old_id, segment, counter);
            if self.joins.is_empty() {
                merged.step_ids = HashMap::new();
            }
            match results.get(&old_id) {
                Some(&(attempts, failed)) => merged.add_run(case, attempts, failed),
                None if merged.attempts == 0 => merged.case = case,
                None => {}
            }
        }
    }

    pub fn messages(&self, run: &Id) -> impl Iterator<Item = Message> {
        let cases = self.merged.iter().map(|merged| &merged.case).chain(&self.conflicting);
        let run = Some(run).filter(|run| !run.is_empty());
        cases.map(move |case| Message::TestCase(TestCase { test_run_started_id: run.cloned(), ..case.clone() }))
    }
}

impl Merged {
    fn rename_steps(&mut self, case: &mut TestCase, old_case: &Id, segment: &mut Segment, counter: &mut Counter) {
        let mut repeats = HashMap::<Option<Id>, usize>::new();
        for step in &mut case.test_steps {
            let runs = step.pickle_step_id.clone().or_else(|| step.hook_id.clone());
            let repeat = *repeats.entry(runs.clone()).and_modify(|count| *count += 1).or_default();
            let id = self.step_ids.entry((runs, repeat)).or_insert_with(|| counter.next());
            segment.renames.alias(Scope::StepsOf(old_case.clone()), &step.id, id);
            step.id = id.clone();
        }
    }

    fn add_run(&mut self, case: TestCase, attempts: u32, failed: bool) {
        let steps = |case: &TestCase| case.test_steps.iter().map(|step| step.id.clone()).collect();
        if self.attempts > 0 {
            self.plans.insert(self.first_attempt_of_plan, steps(&self.case));
            self.plans.insert(self.attempts, steps(&case));
        }
        self.first_attempt_of_plan = self.attempts;
        (self.case, self.attempts, self.failed) = (case, self.attempts.saturating_add(attempts), failed);
    }

    /// The steps of the merged plan, if the run whose first attempt has this number was followed by another.
    pub fn plan_that_replaced(&self, first_attempt: u32) -> Option<&HashSet<Id>> {
        self.plans.get(&self.first_attempt_of_plan).filter(|_| first_attempt < self.first_attempt_of_plan)
    }
}

fn rename_references(case: &mut TestCase, segment: &mut Segment, counter: &mut Counter) {
    let renames = &mut segment.renames;
    case.test_run_started_id = None;
    renames.rename(Scope::Pickles, &mut case.pickle_id, counter);
    for step in &mut case.test_steps {
        renames.rename_optional(Scope::PickleSteps, &mut step.pickle_step_id, counter);
        renames.rename_optional(Scope::Hooks, &mut step.hook_id, counter);
        for id in step.step_definition_ids.iter_mut().flatten() {
            renames.rename(Scope::StepDefinitions, id, counter);
        }
    }
}
