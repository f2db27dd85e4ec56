//! Gherkin's translations gain keywords, and a parser that lacks one reads its line as a description.

use cukeproof_messages::{Background, Feature, Scenario, Step};
use foldhash::HashSet;

/// Whether a line that is prose to our parser is a title or step to theirs.
pub(super) fn took_keyword_for_prose(ours: &Feature, theirs: &Feature) -> bool {
    ours.language != "en" && !Lines::of(ours).prose.is_disjoint(&Lines::of(theirs).keyworded)
}

/// A feature's lines, without their spaces.
#[derive(Default)]
struct Lines {
    prose: HashSet<String>,
    keyworded: HashSet<String>,
}

impl Lines {
    fn of(feature: &Feature) -> Self {
        let mut lines = Lines::default();
        lines.add_title(&feature.keyword, &feature.name, &feature.description);
        for child in &feature.children {
            lines.add_child(child.background.as_deref(), child.scenario.as_ref());
            if let Some(rule) = &child.rule {
                lines.add_title(&rule.keyword, &rule.name, &rule.description);
                rule.children.iter().for_each(|it| lines.add_child(it.background.as_deref(), it.scenario.as_ref()));
            }
        }
        lines
    }

    fn add_child(&mut self, background: Option<&Background>, scenario: Option<&Scenario>) {
        if let Some(background) = background {
            self.add_title(&background.keyword, &background.name, &background.description);
            self.add_steps(&background.steps);
        }
        if let Some(scenario) = scenario {
            self.add_title(&scenario.keyword, &scenario.name, &scenario.description);
            self.add_steps(&scenario.steps);
            scenario.examples.iter().for_each(|it| self.add_title(&it.keyword, &it.name, &it.description));
        }
    }

    fn add_title(&mut self, keyword: &str, name: &str, description: &str) {
        self.keyworded.insert(unspaced(&format!("{keyword}:{name}")));
        self.prose.extend(description.lines().map(unspaced));
    }

    fn add_steps(&mut self, steps: &[Step]) {
        self.keyworded.extend(steps.iter().map(|step| unspaced(&format!("{}{}", step.keyword, step.text))));
    }
}

fn unspaced(line: &str) -> String {
    line.split_whitespace().collect()
}
