//! The first page of a report that is split: its features as links, and an index for searching all the parts.

use indexmap::IndexSet;
use maud::{Markup, PreEscaped, html};
use serde::Serialize;

use super::page_view::PageView;
use crate::html::plain;
use crate::report::attempt_view::AttemptView;
use crate::report::case::Case;
use crate::report::node::{Node, NodeKind};
use crate::report::step_view::StepView;

/// So much of a message can be searched for.
const MESSAGE_CHARACTERS: usize = 1000;

/// Each text is listed once, and cases refer to it by its place. `catalog.js` describes the fields.
#[derive(Default, Serialize)]
struct SearchIndex<'s> {
    texts: IndexSet<String>,
    cases: Vec<IndexedCase<'s>>,
}

#[derive(Serialize)]
struct IndexedCase<'s>(&'s str, Option<usize>, u8, [usize; 4], Vec<usize>, Vec<usize>);

impl SearchIndex<'_> {
    fn text(&mut self, text: &str) -> usize {
        let text = plain(text);
        self.texts.get_index_of(&*text).unwrap_or_else(|| self.texts.insert_full(text.into_owned()).0)
    }
}

impl<'s, 'a> PageView<'s, 'a> {
    pub(super) fn catalog(self) -> Markup {
        let json = self.search_index.get_or_init(|| {
            let mut index = SearchIndex::default();
            self.tree.features.iter().for_each(|feature| self.list(feature, feature, &[], &mut index));
            serde_json::to_string(&index).unwrap_or_default().replace('<', "\\u003c")
        });
        html! {
            @let last = self.overview.paging.parts.len().saturating_sub(1);
            p #pages-to-print .notice.warn {
                "This page lists only the features. To print their scenarios, print the pages "
                code { (self.page_kind.file(Some(0))) } " to " code { (self.page_kind.file(Some(last))) } "."
            }
            ul #results .panel.entries hidden {}
            ul #contents .panel {
                @for feature in &self.tree.features {
                    li { a.row href=(self.link(self.page_kind, feature.cases.start, &feature.anchor)) { (self.feature_heading(feature)) } }
                }
            }
            script #catalog type="application/json" { (PreEscaped(json)) }
        }
    }

    /// `above` are the texts of all that encloses the node.
    fn list(self, feature: &Node<'a>, node: &'s Node<'a>, above: &[usize], index: &mut SearchIndex<'s>) {
        let backgrounds = node.children.iter().filter(|child| child.kind == NodeKind::Background);
        let mut texts = above.to_vec();
        texts.extend([node].into_iter().chain(backgrounds).map(|node| index.text(&words_of(node))));
        node.children.iter().for_each(|child| self.list(feature, child, &texts, index));
        if node.is_outline_without_rows() {
            let columns = node.children.iter().flat_map(|block| &block.columns);
            texts.extend(columns.map(|it| index.text(it)));
            let (feature, part) = (feature.title(), self.overview.paging.part_of(node.cases.start));
            let shown = ["|muted|⊞|no rows", &node.tags.join("\n"), feature, node.name].map(|it| index.text(it));
            index.cases.push(IndexedCase(&node.anchor, part, 0, shown, Vec::new(), texts.clone()));
        }
        for place in node.cases.clone().filter(|_| node.children.is_empty()) {
            let case = &self.tree.cases[place];
            let look = case.look();
            let status = [case.status_name(), look.tone.class(), look.sign, look.word].join("|");
            let facets = self.facets(case).unwrap_or_default();
            let shown = [&status, &facets, feature.title(), case.name].map(|it| index.text(it));
            let cells =
                case.cells.iter().flat_map(|(column, value)| [column, value]).map(|it| index.text(it)).collect();
            let own: IndexSet<_> = self.words_of_run(case).iter().map(|it| index.text(it)).collect();
            let (part, others) = (self.overview.paging.part_of(place), texts.iter().copied().chain(own).collect());
            index.cases.push(IndexedCase(&case.anchor, part, case.is_flaky().into(), shown, cells, others));
        }
    }

    /// What a case's attempts say that its feature does not.
    fn words_of_run(self, case: &Case<'a>) -> Vec<String> {
        let (mut words, is_written) = (Vec::new(), case.is_written());
        let calls = case.sequences(self.data.joined).into_iter().flat_map(|sequence| &sequence.calls);
        words.extend(calls.map(|call| format!("{} {}", call.method, call.target())));
        if !is_written || !case.passed_at_once() {
            for attempt in AttemptView::all(case, self.data) {
                words.extend(attempt.steps.iter().filter(|_| !is_written).map(StepView::words));
                words.push(format!("{:.MESSAGE_CHARACTERS$}", attempt.reason().message));
            }
        }
        words
    }
}

fn words_of(node: &Node<'_>) -> String {
    let steps = node.steps.iter().map(|step| StepView::written(step, &[]).words());
    [node.name, &node.path, node.description].map(str::to_owned).into_iter().chain(steps).collect::<Vec<_>>().join(" ")
}
