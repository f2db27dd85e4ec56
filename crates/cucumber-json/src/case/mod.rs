//! Puts a feature's elements together: backgrounds with their scenarios, and retries with what they repeat.

mod plan;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use cukeproof_messages::StepStatus;

use self::plan::MOST_ATTEMPTS;
pub(crate) use self::plan::{Attempt, Case, Ids};
use crate::Dialect;
use crate::element::{Element, Heading, Kind, Role};

/// What ties a background of cucumber-rs to its scenario, which may come before or after it: the same id and line.
type ScenarioId = (String, u32);

/// The cases of the feature that is being read.
#[derive(Default)]
pub(crate) struct Cases {
    ids: Ids,
    cases: Vec<Case>,
    /// Backgrounds that ran for the next scenario, by their line in the feature.
    waiting_backgrounds: Vec<Element>,
    /// cucumber-rs's backgrounds and scenarios whose other half has not come yet.
    unpaired_backgrounds: HashMap<ScenarioId, Element>,
    unpaired_scenarios: HashMap<ScenarioId, usize>,
    /// The backgrounds that are listed without results, by the lines of their steps.
    template_backgrounds: HashMap<u32, Arc<Heading>>,
    outline_templates: Vec<Element>,
}

/// A feature and a rule can each have one.
const MOST_BACKGROUNDS: usize = 2;

impl Cases {
    pub fn as_mut_slice(&mut self) -> &mut [Case] {
        &mut self.cases
    }

    pub fn add(&mut self, element: Element) {
        match element.kind {
            Kind::Scenario => self.add_scenario(element),
            Kind::Background => self.add_background(element),
            Kind::OutlineTemplate { .. } => self.outline_templates.push(element),
        }
    }

    fn add_background(&mut self, mut background: Element) {
        let heading = Arc::new(match background.dialect {
            // All but the keyword is the scenario's.
            Dialect::Rust => Heading { line: 0, name: String::new(), tags: vec![], ..background.heading.clone() },
            _ => background.heading.clone(),
        });
        let is_template = !background.has_results();
        for step in &mut background.steps {
            let Role::Gherkin(step) = &mut step.role else { continue };
            step.background = Some(heading.clone());
            if is_template && step.line > 0 {
                self.template_backgrounds.insert(step.line, heading.clone());
            }
        }
        match background.dialect {
            Dialect::Behave if is_template => {}
            Dialect::Rust => match self.unpaired_scenarios.remove(&scenario_id(&background)) {
                Some(case) => self.cases[case].insert_background(background, &mut self.ids),
                None => {
                    let replaced = self.unpaired_backgrounds.insert(scenario_id(&background), background);
                    replaced.into_iter().for_each(|orphan| self.add_orphan(orphan));
                }
            },
            _ => {
                let waiting = &self.waiting_backgrounds;
                if waiting.len() == MOST_BACKGROUNDS || waiting.iter().any(|it| it.heading == background.heading) {
                    self.add_waiting_as_orphans();
                }
                self.waiting_backgrounds.push(background);
            }
        }
    }

    fn add_scenario(&mut self, mut scenario: Element) {
        let mut repeats_a_template = false;
        for step in &mut scenario.steps {
            let Role::Gherkin(step) = &mut step.role else { continue };
            step.background = self.template_backgrounds.get(&step.line).cloned();
            repeats_a_template |= step.background.is_some();
        }
        let mut backgrounds = std::mem::take(&mut self.waiting_backgrounds);
        backgrounds.retain(|background| background.has_results() || !repeats_a_template);
        match self.unpaired_backgrounds.remove(&scenario_id(&scenario)) {
            Some(background) => backgrounds.push(background),
            None if scenario.dialect == Dialect::Rust => {
                self.unpaired_scenarios.insert(scenario_id(&scenario), self.cases.len());
            }
            None => {}
        }
        for background in backgrounds.into_iter().rev() {
            scenario.before.splice(..0, background.before);
            scenario.steps.splice(..0, background.steps);
            scenario.after.splice(..0, background.after);
            scenario.attachments.splice(..0, background.attachments);
            scenario.started = scenario.started.or(background.started);
            if scenario.dialect == Dialect::Unknown {
                scenario.dialect = background.dialect;
            }
        }
        let retries = scenario.split_off_retries();
        match self.cases.last_mut().filter(|case| case.is_retried_by(&scenario)) {
            Some(case) => case.add_attempt(scenario, &mut self.ids),
            None => self.cases.push(Case::attempted(scenario, &mut self.ids)),
        }
        for retry in retries {
            match self.cases.last_mut().filter(|case| case.attempts.len() < MOST_ATTEMPTS) {
                Some(case) => case.add_attempt(retry, &mut self.ids),
                None => self.cases.push(Case::attempted(retry, &mut self.ids)),
            }
        }
    }

    /// A background without a scenario stands for it if it did not pass: cucumber-rs writes nothing else then.
    fn add_orphan(&mut self, mut background: Element) {
        if background.dialect == Dialect::Rust || background.statuses().any(|status| status != StepStatus::Passed) {
            for step in &mut background.steps {
                if let (Role::Gherkin(step), false) = (&mut step.role, background.dialect == Dialect::Rust) {
                    step.background = None;
                }
            }
            self.cases.push(Case::attempted(background, &mut self.ids));
        }
    }

    fn add_waiting_as_orphans(&mut self) {
        for background in std::mem::take(&mut self.waiting_backgrounds) {
            self.add_orphan(background);
        }
    }

    /// The feature's cases in authored order, so that namesakes are told apart alike however they were scheduled.
    pub fn finish_feature(&mut self) -> Vec<Case> {
        self.add_waiting_as_orphans();
        let mut unpaired: Vec<_> = self.unpaired_backgrounds.drain().collect();
        unpaired.sort_by(|(one, _), (other, _)| one.cmp(other));
        unpaired.into_iter().for_each(|(_, background)| self.add_orphan(background));
        self.add_rows_without_results();

        let Cases { ids, mut cases, .. } = std::mem::take(self);
        self.ids = ids;
        cases.sort_by_key(|case| case.heading.line);
        cases
    }

    /// Cucumber-JVM 1 lists an outline's rows after it. Ruby 2.0 does not, whatever became of them.
    fn add_rows_without_results(&mut self) {
        let lines: HashSet<u32> = self.cases.iter().map(|case| case.heading.line).collect();
        let outline_ids: HashSet<String> =
            self.cases.iter().filter_map(|case| Some(case.element_id.rsplitn(3, ';').nth(2)?.to_owned())).collect();
        for template in std::mem::take(&mut self.outline_templates) {
            let Kind::OutlineTemplate { row_lines } = &template.kind else { continue };
            if outline_ids.contains(&template.id) || row_lines.iter().any(|line| lines.contains(line)) {
                continue;
            }
            let own_line = row_lines.is_empty().then_some(template.heading.line);
            for line in row_lines.iter().copied().chain(own_line) {
                let Heading { keyword, name, .. } = &template.heading;
                let (keyword, name, tags) = (keyword.clone(), name.clone(), template.heading.tags.clone());
                let heading = Heading { line, keyword, name, description: String::new(), tags };
                self.cases.push(Case::new(template.file_line, String::new(), heading, &mut self.ids));
            }
        }
    }
}

fn scenario_id(element: &Element) -> ScenarioId {
    (element.id.clone(), element.heading.line)
}
