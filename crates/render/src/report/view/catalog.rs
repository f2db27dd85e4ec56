//! The first page of a report that is split: its features as links, and an index for searching all the parts.

use foldhash::fast::RandomState;
use indexmap::IndexSet;
use maud::{Markup, PreEscaped, html};
use serde::ser::SerializeSeq;
use serde::{Serialize, Serializer};

use super::page_view::PageView;
use crate::html::plain;
use crate::report::attempt_view::AttemptView;
use crate::report::case::Case;
use crate::report::node::{Node, NodeKind};
use crate::report::step_view::StepView;

/// So much of a message can be searched for.
const MESSAGE_CHARACTERS: usize = 1000;

/// Each text and each list of texts is there once, and cases refer to it by its place. `catalog.js` describes the fields.
#[derive(Default, Serialize)]
struct SearchIndex<'s> {
    texts: IndexSet<String, RandomState>,
    lists: IndexSet<Vec<usize>, RandomState>,
    cases: Vec<IndexedCase<'s>>,
}

struct IndexedCase<'s> {
    id: &'s str,
    places: Vec<usize>,
}

impl Serialize for IndexedCase<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(None)?;
        list.serialize_element(self.id)?;
        self.places.iter().try_for_each(|place| list.serialize_element(place))?;
        list.end()
    }
}

impl<'s> SearchIndex<'s> {
    fn text(&mut self, text: &str) -> usize {
        let text = plain(text);
        self.texts.get_index_of(&*text).unwrap_or_else(|| self.texts.insert_full(text.into_owned()).0)
    }

    fn list(&mut self, places: &[usize]) -> usize {
        self.lists.get_index_of(places).unwrap_or_else(|| self.lists.insert_full(places.to_vec()).0)
    }

    /// `facts` are its part, look, facets and feature.
    fn add(&mut self, id: &'s str, name: &str, facts: [&str; 4], cells: &[(&str, &str)], others: &[usize]) {
        let (facts, columns) = (facts.map(|it| self.text(it)), Vec::from_iter(cells.iter().map(|it| self.text(it.0))));
        let mut places = vec![self.text(name), self.list(&facts), self.list(&columns), self.list(others)];
        places.extend(cells.iter().map(|(_, value)| self.text(value)));
        self.cases.push(IndexedCase { id, places });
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
        let part_of = |place| self.overview.paging.part_of(place).unwrap_or_default().to_string();
        if node.is_outline_without_rows() {
            texts.extend(node.children.iter().flat_map(|block| &block.columns).map(|it| index.text(it)));
            let facts = [&part_of(node.cases.start), "|muted|⊞|no rows", &node.tags.join("\n"), feature.title()];
            index.add(&node.anchor, &node.name, facts, &[], &texts);
        }
        for place in node.cases.clone().filter(|_| node.children.is_empty()) {
            let case = &self.tree.cases[place];
            let (look, is_flaky) = (case.look(), if case.is_flaky() { "true" } else { "" });
            let status = [case.status_name(), look.tone.class(), look.sign, look.word, is_flaky].join("|");
            let facts = [&part_of(place), &status, &self.facets(case).unwrap_or_default(), feature.title()];
            let words = if self.overview.paging.is_brief_row(place) { Vec::new() } else { self.words_of_run(case) };
            let own: IndexSet<_, RandomState> = words.iter().map(|it| index.text(it)).collect();
            index.add(&case.anchor, case.name, facts, &case.cells, &Vec::from_iter(texts.iter().copied().chain(own)));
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
    let steps = steps.chain(node.inferred_steps.iter().map(StepView::words));
    [&*node.name, &node.path, node.description]
        .map(str::to_owned)
        .into_iter()
        .chain(steps)
        .collect::<Vec<_>>()
        .join(" ")
}
