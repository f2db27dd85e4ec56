//! Lightens and splits a report that a browser would be slow to open.

use std::ops::Range;

use cukeproof_captures::Joined;

use super::case::{Case, Subject};
use super::data::ReportData;
use super::feature_tree::FeatureTree;
use super::node::Node;

/// Weights are in steps, or what takes a browser as long to draw.
const HEAVIEST_WHOLE: usize = 12_000;
const HEAVIEST_PART: usize = 8000;
const BRIEF_ROW_WEIGHT: usize = 5;
const CALL_WEIGHT: usize = 8;

/// Which of a report's two documents a page belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum PageKind {
    Results,
    Specifications,
}

impl PageKind {
    pub const BOTH: [PageKind; 2] = [PageKind::Results, PageKind::Specifications];

    /// Its id in a report that is a single file.
    pub fn view_id(self) -> &'static str {
        if self == PageKind::Results { "results-view" } else { "specifications-view" }
    }

    /// The name of its first page, or of a part counted from 0.
    pub fn file(self, part: Option<usize>) -> String {
        match (self, part) {
            (PageKind::Results, None) => "index.html".to_owned(),
            (PageKind::Results, Some(part)) => format!("results-{}.html", part + 1),
            (PageKind::Specifications, None) => "specifications.html".to_owned(),
            (PageKind::Specifications, Some(part)) => format!("specifications-{}.html", part + 1),
        }
    }
}

/// The cases on each part. With no parts, the first pages hold them all.
pub(super) struct Paging {
    pub parts: Vec<Range<usize>>,
    /// For each case of a heavy run, whether it is an outline's row whose steps the page does not repeat.
    brief_rows: Vec<bool>,
}

impl Paging {
    /// A feature is split only if it is too heavy for a part of its own. A heavy run's tree gains the outlines that its
    /// format left out, so that their rows can be brief too.
    pub fn new(tree: &mut FeatureTree<'_>, data: &ReportData<'_>, may_split: bool) -> Self {
        let mut weights: Vec<usize> = tree.cases.iter().map(|case| weight(case, data.joined)).collect();
        let (mut parts, mut brief_rows) = (Vec::new(), Vec::new());
        if weights.iter().sum::<usize>() > HEAVIEST_WHOLE && !data.include_hooks {
            tree.infer_outlines();
            brief_rows.extend(tree.cases.iter().map(|case| case.is_row_without_details(data.joined)));
            weights
                .iter_mut()
                .zip(&brief_rows)
                .filter(|(_, is_brief)| **is_brief)
                .for_each(|(it, _)| *it = BRIEF_ROW_WEIGHT);
        }
        if may_split && weights.iter().sum::<usize>() > HEAVIEST_WHOLE {
            let (mut start, mut load) = (0, 0);
            for feature in &tree.features {
                let whole: usize = weights[feature.cases.clone()].iter().sum();
                for place in feature.cases.clone() {
                    let coming = if place == feature.cases.start { whole } else { weights[place] };
                    if load > 0 && load + coming > HEAVIEST_PART {
                        parts.push(start..place);
                        (start, load) = (place, 0);
                    }
                    load += weights[place];
                }
            }
            parts.push(start..weights.len());
        }
        Paging { parts, brief_rows }
    }

    pub fn is_brief_row(&self, case: usize) -> bool {
        self.brief_rows.get(case) == Some(&true)
    }

    pub fn has_brief_rows(&self) -> bool {
        self.brief_rows.contains(&true)
    }

    /// The part that holds the case at this place.
    pub fn part_of(&self, case: usize) -> Option<usize> {
        Some(self.parts.partition_point(|part| part.end <= case).min(self.parts.len().checked_sub(1)?))
    }

    /// Whether a page shows some of this node. One with no cases goes with the cases on either side of it.
    pub fn shows(&self, part: Option<usize>, node: &Node<'_>) -> bool {
        let last = node.cases.end.saturating_sub(1).max(node.cases.start);
        let with_the_case_before = node.cases.is_empty() && self.part_of(last.saturating_sub(1)) == part;
        (self.part_of(node.cases.start)..=self.part_of(last)).contains(&part) || with_the_case_before
    }

    /// Those of a node's cases that are on a page.
    pub fn cases(&self, part: Option<usize>, node: &Node<'_>) -> Range<usize> {
        let Some(part) = part.map(|part| &self.parts[part]) else { return node.cases.clone() };
        node.cases.start.clamp(part.start, part.end)..node.cases.end.clamp(part.start, part.end)
    }
}

fn weight(case: &Case<'_>, joined: &Joined) -> usize {
    let steps = match case.subject {
        Subject::Scenario(it) => it.step_count() * it.attempts().len().max(1),
        Subject::Test(test) => test.attempts.iter().map(|attempt| attempt.steps.len()).sum(),
        Subject::Absent => 0,
    };
    let arrows = case.sequences(joined).iter().map(|it| it.events.len().min(crate::diagram::MOST_ROWS)).sum::<usize>();
    2 + steps + arrows * CALL_WEIGHT / 2
}
