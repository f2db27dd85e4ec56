//! Tells the files that cukeproof wrote from anyone else's, by what they start with.

use std::io::Read;

use crate::FileSink;

/// What our writers put near the start of their files.
pub mod marks {
    /// In a page.
    pub const PAGE: &str = r#"<meta name="generator" content="cukeproof">"#;
    /// The text of a comment in JUnit XML.
    pub const XML_COMMENT: &str = " Written by cukeproof ";
    /// At the start of a run's summary in Markdown.
    pub const MARKDOWN: &str = "### Run: ";
}

const HEAD_BYTES: u64 = 1024;

/// Whether the file called `name` in `sink` is there, and is one that cukeproof wrote.
pub fn is_own_file(sink: &dyn FileSink, name: &str) -> bool {
    let mut head = Vec::new();
    if sink.open(name).is_none_or(|file| file.take(HEAD_BYTES).read_to_end(&mut head).is_err()) {
        return false;
    }
    let (head, (folder, file)) =
        (String::from_utf8_lossy(&head), name.split_at(name.rfind('/').map_or(0, |at| at + 1)));
    let has_all = |texts: &[&str]| texts.iter().all(|text| head.contains(text));
    let is_beside = |own: &str| is_own_file(sink, &format!("{folder}{own}"));
    match file.rsplit_once('.').unwrap_or_default() {
        // It is named for its content.
        _ if folder.ends_with("attachments/") => true,
        (_, "html") => head.contains(marks::PAGE),
        (_, "xml") => head.contains(marks::XML_COMMENT),
        (_, "md") => head.starts_with(marks::MARKDOWN),
        (_, "svg") => has_all(&["<svg ", r#"height="20""#, r#"role="img""#]) && is_own_file(sink, &site_index(name)),
        ("ctrf", _) => has_all(&[r#""generatedBy": "cukeproof"#]),
        ("summary", _) => has_all(&["\"schemaVersion\"", "\"outcome\"", "\"reasons\""]),
        ("matrix", _) => {
            head.contains("\"schemaVersion\"") && (head.contains("\"revisions\"") || is_beside("index.html"))
        }
        // A list of places has no room for a mark.
        ("@rerun", _) => is_beside("summary.json"),
        _ => false,
    }
}

/// The first page of the site that a badge belongs to: `badges/ID.svg`, or `providers/ID/badge.svg`.
fn site_index(badge: &str) -> String {
    let root = ["badges/", "providers/"].iter().filter_map(|folder| badge.find(folder)).min().unwrap_or(0);
    format!("{}index.html", &badge[..root])
}
