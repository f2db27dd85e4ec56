//! A feature, rule, scenario or other part of a feature file, with the cases under it.

use std::borrow::Cow;
use std::ops::Range;

use cukeproof_messages::{Step, Tag};

use super::case::Case;
use super::step_view::StepView;
use super::tags::TagMeaning;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum NodeKind {
    /// All the files whose features have one name.
    #[default]
    Feature,
    File,
    Background,
    Rule,
    Scenario,
    Outline,
    Examples,
}

#[derive(Default)]
pub(super) struct Node<'a> {
    pub kind: NodeKind,
    /// Set for a scenario and a background.
    pub line: u32,
    pub keyword: &'a str,
    pub name: Cow<'a, str>,
    pub description: &'a str,
    /// The tags that are written on it.
    pub tags: Vec<&'a str>,
    pub steps: &'a [Step],
    /// In place of `steps`, for an outline that is inferred from its rows.
    pub inferred_steps: Vec<StepView<'a>>,
    pub columns: Vec<&'a str>,
    pub path: String,
    pub language: Option<&'a str>,
    /// The id in the pages of a feature, or of an outline with no rows.
    pub anchor: String,
    pub children: Vec<Node<'a>>,
    /// Its own cases, until the tree takes them.
    pub own: Vec<Case<'a>>,
    /// The places in the tree of all the cases under it.
    pub cases: Range<usize>,
}

impl<'a> Node<'a> {
    pub fn new(kind: NodeKind, keyword: &'a str, name: &'a str, description: &'a str, tags: &'a [Tag]) -> Self {
        let tags = tags.iter().map(|tag| tag.name.as_str()).collect();
        Node { kind, keyword, name: name.into(), description, tags, ..Node::default() }
    }

    pub fn is_happy_path(&self) -> bool {
        let is_tagged = |node: &Node<'_>| node.tags.iter().any(|tag| TagMeaning::of(tag) == TagMeaning::HappyPath);
        matches!(self.kind, NodeKind::Scenario | NodeKind::Outline)
            && (is_tagged(self) || self.children.iter().any(is_tagged))
    }

    pub fn is_right_to_left(&self) -> bool {
        matches!(self.language, Some("ar" | "fa" | "he" | "ur"))
    }

    pub fn is_outline_without_rows(&self) -> bool {
        self.kind == NodeKind::Outline && self.cases.is_empty()
    }

    /// Adds the scenarios of another piece of this file, and puts all in the order of their lines.
    pub fn add_piece(&mut self, piece: Node<'a>) {
        self.children.extend(piece.children);
        self.children.sort_by_key(|child| child.line);
        self.children.dedup_by(|later, first| {
            let texts = |node: &Node<'a>| node.steps.iter().map(|step| &step.text);
            let is_same = (later.kind, later.line, &later.name) == (first.kind, first.line, &first.name)
                && (later.line > 0 || (!later.steps.is_empty() && texts(later).eq(texts(first))));
            if is_same {
                first.own.append(&mut later.own);
            }
            is_same
        });
    }

    /// Puts happy paths first among their neighbours, and moves the cases into `tree`.
    pub fn order_and_move_cases(&mut self, tree: &mut Vec<Case<'a>>) {
        self.children
            .sort_by_key(|it| (it.kind != NodeKind::Background, it.kind == NodeKind::Rule, !it.is_happy_path()));
        let first = tree.len();
        tree.append(&mut self.own);
        self.children.iter_mut().for_each(|child| child.order_and_move_cases(tree));
        self.cases = first..tree.len();
    }

    pub fn title(&self) -> &str {
        [&*self.name, &self.path, "(no name)"].into_iter().find(|it| !it.is_empty()).unwrap_or_default()
    }
}
