//! One scenario: the steps and hooks that its attempts share, and each attempt's results.

use std::collections::BTreeMap;

use cukeproof_messages::{Attachment, StepStatus, TestStepResult, Timestamp};

use crate::element::{Element, Heading, Role, Step};
use crate::status;

/// Each attempt gets a result for the hooks of all the others, so their number needs a limit.
pub(super) const MOST_ATTEMPTS: usize = 100;

/// Counts out the numbers that the ids of cases, attempts and steps are made from.
#[derive(Default)]
pub(crate) struct Ids(u64);

impl Ids {
    pub fn next(&mut self) -> u64 {
        self.0 += 1;
        self.0
    }
}

pub(crate) struct Case {
    pub id: u64,
    pub file_line: u64,
    pub element_id: String,
    pub heading: Heading,
    pub is_row: bool,
    pub is_unselected: bool,
    /// Each step's id and what it runs.
    pub plan: Vec<(u64, Role)>,
    pub attempts: Vec<Attempt>,
}

pub(crate) struct Attempt {
    pub id: u64,
    pub file_line: u64,
    pub started: Option<Timestamp>,
    /// By the step's id. A step that the element lists without a result has `None`.
    pub results: BTreeMap<u64, Option<TestStepResult>>,
    /// Those that have not been handed over yet, by the step's id. The attempt's own have none.
    pub attachments: BTreeMap<Option<u64>, Vec<Attachment>>,
}

impl Attempt {
    pub fn statuses(&self) -> impl Iterator<Item = StepStatus> {
        self.results.values().flatten().map(|result| result.status)
    }

    fn record(&mut self, id: u64, step: Step) -> Role {
        self.results.insert(id, step.result);
        self.attach(Some(id), step.attachments);
        step.role
    }

    fn attach(&mut self, step: Option<u64>, attachments: Vec<Attachment>) {
        if !attachments.is_empty() {
            self.attachments.entry(step).or_default().extend(attachments);
        }
    }
}

impl Case {
    pub fn new(file_line: u64, element_id: String, heading: Heading, ids: &mut Ids) -> Self {
        let (plan, attempts) = Default::default();
        Case { id: ids.next(), file_line, element_id, heading, is_row: false, is_unselected: false, plan, attempts }
    }

    pub fn attempted(element: Element, ids: &mut Ids) -> Self {
        let mut case = Case::new(element.file_line, element.id.clone(), element.heading.clone(), ids);
        (case.is_row, case.is_unselected) = (element.is_row(), element.is_unselected);
        case.add_attempt(element, ids);
        if case.is_unselected {
            case.attempts.clear();
        }
        case
    }

    pub fn has_failure(&self) -> bool {
        self.attempts.iter().flat_map(Attempt::statuses).any(status::is_failure)
    }

    pub fn is_retried_by(&self, element: &Element) -> bool {
        let planned = self.plan.iter().filter_map(|(_, role)| role.gherkin());
        element.dialect.repeats_retries()
            && !element.is_unselected
            && self.attempts.len() < MOST_ATTEMPTS
            && element.heading.line > 0
            && (&self.element_id, &self.heading) == (&element.id, &element.heading)
            && self.attempts.last().is_some_and(|last| last.statuses().any(status::is_failure))
            && planned.eq(element.steps.iter().filter_map(|step| step.role.gherkin()))
    }

    /// Attempts have the same Gherkin steps. A hook that only this one lists joins the plan in its place.
    pub fn add_attempt(&mut self, element: Element, ids: &mut Ids) {
        let Element { file_line, started, .. } = element;
        let mut attempt =
            Attempt { id: ids.next(), file_line, started, results: BTreeMap::new(), attachments: BTreeMap::new() };
        attempt.attach(None, element.attachments);
        let mut earlier = std::mem::take(&mut self.plan).into_iter().peekable();
        let steps = element.before.len() + element.steps.len() + element.after.len();
        self.plan.reserve_exact(steps);
        for step in element.before.into_iter().chain(element.steps).chain(element.after) {
            if step.role.gherkin().is_some() {
                self.plan.extend(std::iter::from_fn(|| earlier.next_if(|(_, role)| role.gherkin().is_none())));
            }
            let id = earlier.next_if(|(_, role)| *role == step.role).map_or_else(|| ids.next(), |(id, _)| id);
            self.plan.push((id, attempt.record(id, step)));
        }
        self.plan.extend(earlier);
        self.attempts.push(attempt);
    }

    /// Puts a background that was written after its scenario where it ran: after the before hooks.
    pub fn insert_background(&mut self, background: Element, ids: &mut Ids) {
        let Some(attempt) = self.attempts.last_mut() else { return };
        let is_before_hook = |role: &Role| matches!(role, Role::Hook(site) if site.hook_type == Some(cukeproof_messages::HookType::BeforeTestCase));
        let at = self.plan.iter().take_while(|(_, role)| is_before_hook(role)).count();
        attempt.attach(None, background.attachments);
        let steps = background.before.into_iter().chain(background.steps).chain(background.after);
        let planned = steps.map(|step| {
            let id = ids.next();
            (id, attempt.record(id, step))
        });
        self.plan.splice(at..at, planned);
    }
}
