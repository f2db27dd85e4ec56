//! The manual's pages, and the code blocks in them.

use std::fs;
use std::path::PathBuf;

use cukeproof_test_support::{files, fixture};
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

pub struct Block {
    pub language: String,
    pub code: String,
}

/// A page, by its path in the repository.
pub fn page(path: &str) -> String {
    fs::read_to_string(fixture("..").join(path)).unwrap().replace("\r\n", "\n")
}

const OUTSIDE_DOCS: [&str; 8] = [
    "README.md",
    "CHANGELOG.md",
    "CONTRIBUTING.md",
    "adapters/README.md",
    "adoptions/README.md",
    "examples/shop/README.md",
    "fixtures/README.md",
    "fixtures/runners/README.md",
];

/// The path and text of each page.
pub fn pages() -> impl Iterator<Item = (PathBuf, String)> {
    let paths = files(fixture("../docs"), ".md").into_iter().chain(OUTSIDE_DOCS.map(|it| fixture("..").join(it)));
    paths.map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
}

pub fn blocks(page: &str) -> Vec<Block> {
    let (mut blocks, mut events) = (Vec::new(), Parser::new(page));
    while let Some(event) = events.next() {
        if let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) = event {
            let text = |event| if let Event::Text(text) = event { Some(text.into_string()) } else { None };
            blocks.push(Block { language: language.into_string(), code: events.by_ref().map_while(text).collect() });
        }
    }
    blocks
}
