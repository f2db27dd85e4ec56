//! The first page of a report that is split: its features as links, and an index for searching all the parts.

use indexmap::IndexSet;
use maud::{Markup, PreEscaped, html};
use serde_json::{Value, json};

use super::Sheet;
use crate::html::plain;
use crate::report::attempt::Take;
use crate::report::book::Node;

/// So much of a message can be searched for.
const MESSAGE_CHARACTERS: usize = 300;

impl<'a> Sheet<'_, 'a> {
    pub(super) fn catalog(self) -> Markup {
        let mut index = Index::default();
        for feature in &self.book.features {
            self.list(feature, &[], &mut index);
        }
        let pages: Vec<_> = (0..self.paging.parts.len()).map(|part| self.volume.file(Some(part))).collect();
        let json = json!({"pages": pages, "texts": index.texts, "cases": index.cases}).to_string();
        html! {
            ul #results .panel.entries hidden {}
            ul #contents .panel {
                @for feature in &self.book.features {
                    li { a.row href=(self.link(self.volume, feature.cases.start, &feature.anchor)) { (self.feature_heading(feature)) } }
                }
            }
            script #catalog type="application/json" { (PreEscaped(json.replace('<', "\\u003c"))) }
        }
    }

    fn list(self, node: &Node<'a>, headings: &[usize], index: &mut Index) {
        let headings = [headings, &[index.text(node.name), index.text(node.description)]].concat();
        node.children.iter().for_each(|child| self.list(child, &headings, index));
        for place in node.cases.clone().filter(|_| node.children.is_empty()) {
            let (case, mut texts) = (&self.book.cases[place], IndexSet::<usize>::from_iter(headings.iter().copied()));
            for take in Take::all(case, self.material) {
                texts.extend(take.lines.iter().map(|line| index.text(&line.label())));
                texts.insert(index.text(&format!("{:.MESSAGE_CHARACTERS$}", take.reason().message)));
                let calls = take.evidence.iter().flat_map(|evidence| &evidence.sequence.calls);
                texts.extend(calls.map(|call| index.text(&format!("{} {}", call.method, call.target()))));
            }
            let look = case.look();
            let status = format!("{}|{}|{}|{}", case.status_name(), look.tone.class(), look.sign, look.word);
            let facets = self.facets(case).unwrap_or_default();
            let shown =
                [&status, &facets, self.book.feature_of(place), case.name, &case.row_text()].map(|it| index.text(it));
            index.cases.push(json!([case.anchor, self.paging.part_of(place), u8::from(case.is_flaky()), shown, texts]));
        }
    }
}

/// Steps repeat, so each text is listed once and cases refer to it by its place.
#[derive(Default)]
struct Index {
    texts: IndexSet<String>,
    cases: Vec<Value>,
}

impl Index {
    fn text(&mut self, text: &str) -> usize {
        let text = plain(text);
        self.texts.get_index_of(&*text).unwrap_or_else(|| self.texts.insert_full(text.into_owned()).0)
    }
}
