//! Features, rules and backgrounds.

use indexmap::IndexSet;
use maud::{Markup, html};

use super::page_view::PageView;
use super::prose::prose;
use super::steps::written;
use crate::html::{bar, count, plain, tally};
use crate::report::node::{Node, NodeKind};
use crate::report::tags::TagMeaning;

/// With more scenarios than this, features in which nothing went wrong start closed, and only what is in view
/// is laid out.
const MOST_IN_VIEW: usize = 300;

impl<'a> PageView<'_, 'a> {
    pub(super) fn features(self) -> Markup {
        let shown: Vec<_> = self.tree.features.iter().filter(|it| self.overview.paging.shows(self.part, it)).collect();
        let all_open = !self.is_results() || self.part.is_some() || self.tree.cases.len() <= MOST_IN_VIEW;
        html! {
            @if shown.is_empty() { p.panel.padded.soft { "There are no features or scenarios." } }
            div.book.long[self.tree.cases.len() > MOST_IN_VIEW] {
                @if !self.is_results() && shown.len() > 1 {
                    nav.contents aria-label="Features" {
                        @for feature in &shown { a href={ "#" (self.id(&feature.anchor)) } { (plain(feature.title())) } }
                    }
                }
                div {
                    @for feature in shown {
                        @let went_wrong = self.tree.cases[feature.cases.clone()].iter().any(|case| case.went_wrong());
                        details.feature.group.panel id=(self.id(&feature.anchor)) open[all_open || went_wrong] lang=[language(feature)] dir=[feature.is_right_to_left().then_some("rtl")] {
                            summary.row.head { (self.feature_heading(feature)) }
                            (self.children(feature))
                        }
                    }
                }
            }
        }
    }

    pub(super) fn feature_heading(self, feature: &Node<'a>) -> Markup {
        let own: IndexSet<&str> = feature.children.iter().flat_map(|file| &file.tags).copied().collect();
        let of_cases = self.tree.cases[feature.cases.clone()].iter().flat_map(|case| &case.tags);
        let endpoint = own.iter().chain(of_cases).find_map(|tag| match TagMeaning::of(tag) {
            TagMeaning::Endpoint(path) => Some(path),
            _ => None,
        });
        html! {
            h3.name dir="auto" {
                (keyword(feature)) (plain(feature.title()))
                @if let Some(endpoint) = endpoint { " " code.endpoint title="Endpoint" { (plain(endpoint)) } }
                (labels(own))
            }
            span.sums lang=[language(feature).map(|_| "en")] {
                @if self.is_results() { (self.counts_by_environment(feature.cases.clone(), |it| html! { (tally(it)) (bar(it)) })) }
                @else { span.time { (count(self.tree.by_scenario(feature.cases.clone()).count(), "scenario")) } }
            }
        }
    }

    pub(super) fn children(self, parent: &Node<'a>) -> Markup {
        html! {
            @for node in parent.children.iter().filter(|it| it.kind == NodeKind::Background || self.overview.paging.shows(self.part, it)) {
                @match node.kind {
                    NodeKind::File | NodeKind::Feature => div.file.group {
                        div.about.head {
                            (prose(node.description))
                            @if !node.path.is_empty() { code.path { (plain(&node.path)) } }
                        }
                        (self.children(node))
                    },
                    NodeKind::Rule => section.rule.group {
                        div.about.head { h4 dir="auto" { (heading(node)) } (prose(node.description)) }
                        (self.children(node))
                    },
                    NodeKind::Background => details.background open[!self.is_results()] {
                        summary.row { span.mark.muted aria-hidden="true" { "↓" } span.name dir="auto" { (heading(node)) } }
                        div.body { (prose(node.description)) (written(node.steps, &[])) }
                    },
                    NodeKind::Scenario => (self.scenario(node)),
                    NodeKind::Outline => (self.outline(node)),
                    NodeKind::Examples => (self.examples(node)),
                }
            }
        }
    }
}

/// Its keyword, name and tags.
pub(super) fn heading(node: &Node<'_>) -> Markup {
    html! { (keyword(node)) (plain(&node.name)) (labels(node.tags.iter().copied())) }
}

fn keyword(node: &Node<'_>) -> Markup {
    let is_alone = node.name.is_empty() && node.path.is_empty();
    html! { @if !node.keyword.is_empty() { span.keyword { (plain(node.keyword)) @if !is_alone { ":" } } " " } }
}

fn labels<'a>(tags: impl IntoIterator<Item = &'a str>) -> Markup {
    html! {
        @for tag in tags {
            @match TagMeaning::of(tag) {
                TagMeaning::HappyPath => { " " span.tag.happy { "★ happy path" } },
                TagMeaning::Category(name) => { " " span.tag.category title="Category" { (plain(name)) } },
                TagMeaning::Label(tag) => { " " span.tag { (plain(tag)) } },
                TagMeaning::Endpoint(_) => {},
            }
        }
    }
}

fn language<'a>(feature: &Node<'a>) -> Option<&'a str> {
    let is_code = |code: &&str| code.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'-');
    feature.language.filter(|code| !["", "en"].contains(code)).filter(is_code)
}
