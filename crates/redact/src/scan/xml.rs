//! XML and HTML elements. Attributes with secret names are found as assignments.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::extent::trimmed;
use super::mask::pattern;
use super::names::{Names, holds_labelled_value};

/// An opening or closing tag: its slash, name, attributes, and the slash of one that is empty.
static TAG: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"<(/?)((?:NAME:)?NAME)((?:[ \t\r\n](?:"[^"<]*"|'[^'<]*'|[^<>"'])*?)?)(/?)>"#));
static ATTRIBUTE: LazyLock<Regex> = LazyLock::new(|| pattern(r#"((?:NAME:)?NAME) *= *(?:"([^"]*)"|'([^']*)')"#));
/// A closing tag also closes up to so many elements that HTML lets stay open.
const MOST_LEFT_OPEN: usize = 100;
/// HTML's elements that have no content and no closing tag.
const VOID: [&str; 3] = ["input", "meta", "param"];

/// An element that is not closed yet.
#[derive(Default)]
struct Open<'t> {
    name: &'t str,
    content_start: usize,
    is_secret: bool,
    /// Whether a child such as `<name>password</name>` makes its children such as `<value>` secret.
    has_secret_label: bool,
    labelled_values: Vec<Range<usize>>,
}

pub(super) fn find(text: &str, names: &Names) -> Vec<Range<usize>> {
    let (mut secrets, mut open) = (Vec::new(), vec![Open::default()]);
    for tag in TAG.captures_iter(text) {
        let (Some(name), Some(attributes)) = (tag.get(2).map(|it| it.as_str()), tag.get(3)) else { continue };
        if tag[1].is_empty() {
            let is_named = names.is_secret(local(name));
            let mut is_labelled = false;
            for attribute in ATTRIBUTE.captures_iter(attributes.as_str()) {
                let Some(value) = attribute.get(2).or(attribute.get(3)) else { continue };
                is_labelled |= names.is_secret_label(&attribute[1], value.as_str());
                if is_named && !attribute[1].starts_with("xmlns") && !attribute[1].eq_ignore_ascii_case("type") {
                    secrets.push(attributes.start() + value.start()..attributes.start() + value.end());
                }
            }
            let has_value = attributes.as_str().contains("value=") || attributes.as_str().contains("content=");
            if tag[4].is_empty() && !(VOID.contains(&name) && (has_value || name == "input")) {
                let (content_start, is_secret) = (tag.get_match().end(), is_named || is_labelled);
                open.push(Open { name, content_start, is_secret, ..Open::default() });
            }
        } else if let Some(depth) = open.iter().rev().take(MOST_LEFT_OPEN).position(|it| it.name == name) {
            for _ in 0..=depth {
                close(&mut open, text, tag.get_match().start(), names, &mut secrets);
            }
        }
    }
    while !open.is_empty() {
        close(&mut open, text, text.len(), names, &mut secrets);
    }
    secrets
}

/// Closes the innermost element, whose content ends at `end`.
fn close(open: &mut Vec<Open<'_>>, text: &str, end: usize, names: &Names, secrets: &mut Vec<Range<usize>>) {
    let Some(element) = open.pop() else { return };
    let (name, content) = (local(element.name), trimmed(text, element.content_start..end));
    if element.is_secret && (!names.is_secret(name) || names.hides(name, &text[content.clone()])) {
        secrets.push(content.clone());
    }
    secrets.extend(element.labelled_values.into_iter().filter(|_| element.has_secret_label));
    if let Some(parent) = open.last_mut() {
        parent.has_secret_label |= names.is_secret_label(name, &text[content.clone()]);
        parent.labelled_values.extend(holds_labelled_value(name).then_some(content));
    }
}

fn local(name: &str) -> &str {
    name.rsplit(':').next().unwrap_or(name)
}
