//! The styles and scripts of a page. It holds only those that it needs, so that a small report stays small.

use super::page_view::PageView;
use crate::report::node::{Node, NodeKind};
use crate::{diagram, history};

impl PageView<'_, '_> {
    pub(super) fn styles(self) -> Vec<&'static str> {
        let (data, overview, is_single_file) = (self.data, self.overview, self.embedding.is_some());
        let features = &self.tree.features;
        needed([
            (true, include_str!("report.css")),
            (self.is_results(), include_str!("results.css")),
            (!self.is_results() || is_single_file, include_str!("specifications.css")),
            (features.iter().any(has_examples), include_str!("examples.css")),
            (overview.paging.has_brief_rows(), include_str!("brief_rows.css")),
            (features.iter().any(Node::is_right_to_left), include_str!("right_to_left.css")),
            (!data.verifications.is_empty(), include_str!("conformance.css")),
            (!overview.environments.is_empty(), include_str!("environments.css")),
            (!overview.paging.parts.is_empty(), include_str!("parts.css")),
            (is_single_file, include_str!("single_file.css")),
            (overview.has_traffic || data.joined.outside_any_test().is_some(), diagram::STYLE),
            (data.trends.is_some(), history::STYLE),
            (true, include_str!("small_screen.css")),
            (true, include_str!("print.css")),
        ])
    }

    /// Each uses names from those before it.
    pub(super) fn script(self) -> String {
        let has_brief_rows = self.overview.paging.has_brief_rows();
        let scripts = needed([
            (true, include_str!("query.js")),
            (true, include_str!("place.js")),
            (true, include_str!("listing.js")),
            (self.is_catalog() || has_brief_rows, include_str!("elements.js")),
            (has_brief_rows, include_str!("brief_rows.js")),
            (self.is_catalog(), include_str!("catalog.js")),
            (self.embedding.is_some(), include_str!("single_file.js")),
            (true, include_str!("report.js")),
        ]);
        scripts.concat()
    }
}

fn needed(all: impl IntoIterator<Item = (bool, &'static str)>) -> Vec<&'static str> {
    all.into_iter().filter_map(|(is_needed, source)| is_needed.then_some(source)).collect()
}

fn has_examples(node: &Node<'_>) -> bool {
    node.kind == NodeKind::Examples || node.children.iter().any(has_examples)
}
