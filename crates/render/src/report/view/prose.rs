//! Descriptions, which by convention are Markdown, and in practice are mostly plain text.
//!
//! So every line break stays, and markup that was probably not meant is shown as it was typed.

use std::ops::Range;

use maud::{Markup, PreEscaped, html};
use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use crate::html::{is_web_url, nothing, plain};

/// HTML in it stays text, an image is only a link, and only http(s) is linked.
pub(super) fn prose(description: &str) -> Markup {
    if description.trim().is_empty() {
        return nothing();
    }
    let source = dedented(&plain(description));
    let parser = Parser::new_ext(&source, Options::ENABLE_TABLES);
    let mut definitions: Vec<_> = parser.reference_definitions().iter().map(|(_, it)| it.span.clone()).collect();
    let mut rewriter = Rewriter { source: &source, ..Rewriter::default() };
    parser.into_offset_iter().for_each(|(event, range)| rewriter.add(event, range));
    // Markdown swallows a line such as `[note]: later`.
    definitions.sort_by_key(|range| range.start);
    definitions.into_iter().for_each(|range| rewriter.add_paragraph_as_typed(range));

    let mut markup = String::new();
    pulldown_cmark::html::push_html(&mut markup, rewriter.events.into_iter());
    html! { div.prose dir="auto" { (PreEscaped(markup)) } }
}

#[derive(Default)]
struct Rewriter<'s> {
    source: &'s str,
    events: Vec<Event<'s>>,
    /// How many tags are open within one that is shown as typed, itself included.
    skipped_depth: usize,
    /// Where the last text ended in the source.
    text_end: usize,
    is_in_code: bool,
    is_in_table: bool,
    last_item_number: Option<u64>,
}

impl<'s> Rewriter<'s> {
    fn add(&mut self, event: Event<'s>, range: Range<usize>) {
        let typed = &self.source[range.clone()];
        match event {
            Event::Start(_) if self.skipped_depth > 0 => self.skipped_depth += 1,
            Event::End(_) if self.skipped_depth > 0 => self.skipped_depth -= 1,
            _ if self.skipped_depth > 0 => {}
            Event::Start(tag) => self.start(tag, range),
            Event::End(end) => self.end(end),
            Event::Text(_) if !self.is_in_code => {
                // Markdown drops a backslash before punctuation, as in `C:\data\*.csv`.
                let is_escaped = range.start > self.text_end && self.source[..range.start].ends_with('\\');
                let keeps_backslash = is_escaped && !(self.is_in_table && typed.starts_with('|'));
                self.add_as_typed(range.start - usize::from(keeps_backslash)..range.end);
            }
            Event::Html(_) | Event::InlineHtml(_) => self.add_as_typed(range),
            Event::SoftBreak | Event::HardBreak => {
                self.events.extend(typed.starts_with('\\').then(|| Event::Text("\\".into())));
                self.events.push(Event::HardBreak);
            }
            event => self.events.push(event),
        }
    }

    fn start(&mut self, tag: Tag<'s>, range: Range<usize>) {
        let typed = &self.source[range.clone()];
        if !self.is_meant(&tag, &range) {
            self.skipped_depth = 1;
            return match tag {
                Tag::HtmlBlock | Tag::BlockQuote(_) | Tag::Table(_) | Tag::List(_) => {
                    self.add_paragraph_as_typed(range)
                }
                _ => self.add_as_typed(range),
            };
        }
        self.is_in_code |= matches!(tag, Tag::CodeBlock(_));
        self.is_in_table |= matches!(tag, Tag::Table(_));
        let event = match tag {
            Tag::Heading { .. } => {
                Event::Start(Tag::Heading { level: HeadingLevel::H6, id: None, classes: Vec::new(), attrs: Vec::new() })
            }
            Tag::Image { link_type, dest_url, title, id } => Event::Start(Tag::Link { link_type, dest_url, title, id }),
            // An item keeps its number, unless the author left the counting to Markdown by repeating one.
            Tag::Item => {
                let number = typed.trim_start().split(['.', ')']).next().and_then(|digits| digits.parse().ok());
                let before = std::mem::replace(&mut self.last_item_number, number);
                let own_number = number.filter(|_| number != before);
                own_number.map_or(Event::Start(tag), |number| Event::Html(format!("<li value=\"{number}\">").into()))
            }
            tag => Event::Start(tag),
        };
        self.events.push(event);
    }

    fn end(&mut self, end: TagEnd) {
        self.is_in_code &= end != TagEnd::CodeBlock;
        self.is_in_table &= end != TagEnd::Table;
        self.events.push(Event::End(match end {
            TagEnd::Heading(_) => TagEnd::Heading(HeadingLevel::H6),
            TagEnd::Image => TagEnd::Link,
            end => end,
        }));
    }

    fn is_meant(&self, tag: &Tag<'_>, range: &Range<usize>) -> bool {
        let typed = &self.source[range.clone()];
        match tag {
            Tag::Emphasis | Tag::Strong => is_emphasis(&self.source[..range.start], typed, &self.source[range.end..]),
            Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. } => is_web_url(dest_url),
            // As in `> 100 items` and `>= 18`.
            Tag::BlockQuote(_) => {
                !typed.trim_start_matches(['>', ' ']).starts_with(|it: char| it.is_ascii_digit() || it == '=')
            }
            // Markdown drops the cells that the heading has no column for.
            Tag::Table(columns) => typed
                .lines()
                .all(|row| row.trim().trim_matches('|').replace("\\|", "").split('|').count() <= columns.len()),
            // As in `+ 5 EUR` and `- $10`.
            Tag::List(None) => {
                !typed.lines().filter_map(|line| line.trim_start().strip_prefix(['+', '-'])).any(|rest| {
                    rest.trim_start_matches([' ', '$', '€', '£', '¥']).starts_with(|it: char| it.is_ascii_digit())
                })
            }
            Tag::HtmlBlock => false,
            _ => true,
        }
    }

    fn add_as_typed(&mut self, range: Range<usize>) {
        self.text_end = range.end;
        for (number, line) in self.source[range].lines().enumerate() {
            self.events.extend((number > 0).then_some(Event::HardBreak));
            self.events.push(Event::Text(line.into()));
        }
    }

    fn add_paragraph_as_typed(&mut self, range: Range<usize>) {
        self.events.push(Event::Start(Tag::Paragraph));
        self.add_as_typed(range);
        self.events.push(Event::End(TagEnd::Paragraph));
    }
}

/// Whether stars or underscores stand around whole words, as they do not in `2*3*4`, `*.csv and b.*` or `__init__`.
fn is_emphasis(before: &str, typed: &str, after: &str) -> bool {
    let within = typed.trim_matches(['*', '_']);
    let joins = |it: char| it.is_ascii_alphanumeric() || "/\\".contains(it);
    let is_identifier = typed.starts_with("__") && !within.contains(|it: char| it.is_uppercase() || it == ' ');
    let goes_on = after.strip_prefix('.').unwrap_or(after).starts_with(joins);
    !(before.ends_with(|it| joins(it) || ")].".contains(it))
        || goes_on
        || is_identifier
        || within.starts_with(['.', '/', '\\', ',', ')', '-'])
        || within.ends_with(['/', '\\', '(', '-']))
}

fn dedented(text: &str) -> String {
    let indent_of = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let indent = text.lines().filter(|line| !line.trim().is_empty()).map(indent_of).min().unwrap_or(0);
    text.lines().map(|line| line.get(indent..).unwrap_or_default()).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    fn shown(description: &str) -> String {
        let markup = super::prose(description).into_string();
        markup.trim_start_matches(r#"<div class="prose" dir="auto">"#).trim_end_matches("</div>").replace('\n', "")
    }

    #[test]
    fn plain_text_keeps_every_character_and_line() {
        let texts = [
            r"Files matching C:\data\*.csv and *.tsv are read by __init__ at 2*3*4 threads.",
            r"\\server\share\_old and ^\d+\.\d+\[x\]$",
            "C:\\temp\\\nthe next line",
            "**/*.js and **/*.ts, *.csv and report.*, count(*) and sum(*), 2**3**4, (a)*(b)*(c)",
            "snake_case_name, 0 */5 * * *, a * b * c",
            "&amp; &copy; <file> <ada@shed.test> items[0](x)",
            "<file> is moved\nto done",
            "<div>\n*raw*",
            "> 100 items\n>= 18 years",
            "[note]: later",
            "+ 5 EUR\n+ 2 EUR",
            "- $10",
            "a | b\n--|--\n1 | 2 | 3",
        ];
        for text in texts {
            let escaped = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('\n', "<br />");
            assert_eq!(shown(text), format!("<p>{escaped}</p>"));
        }
    }

    #[test]
    fn markdown_that_was_meant_still_works() {
        let cases = [
            ("    As a *member*\n    I want a drill", "<p>As a <em>member</em><br />I want a drill</p>"),
            (
                "**Net**: _before_ tax (*always*).",
                "<p><strong>Net</strong>: <em>before</em> tax (<em>always</em>).</p>",
            ),
            (
                "***both*** __Two words__ これは**重要**です",
                "<p><em><strong>both</strong></em> <strong>Two words</strong> これは<strong>重要</strong>です</p>",
            ),
            ("# Terms\n- `a\\*b`", "<h6>Terms</h6><ul><li><code>a\\*b</code></li></ul>"),
            ("5. fifth\n9. ninth", r#"<ol start="5"><li value="5">fifth</li><li value="9">ninth</li></ol>"#),
            ("1. one\n1. two", r#"<ol><li value="1">one</li><li>two</li></ol>"#),
            ("> Be kind", "<blockquote><p>Be kind</p></blockquote>"),
            ("```\na &amp; \\*\n```", "<pre><code>a &amp;amp; \\*</code></pre>"),
        ];
        for (text, markup) in cases {
            assert_eq!(shown(text), markup);
        }
        assert!(shown("| a |\n|---|\n| x \\| y |").contains("<td>x | y</td>"));
    }

    #[test]
    fn nothing_in_a_description_is_markup_or_is_fetched() {
        assert_eq!(shown("<script>x</script>"), "<p>&lt;script&gt;x&lt;/script&gt;</p>");
        assert_eq!(shown("[a](javascript:x)"), "<p>[a](javascript:x)</p>");
        assert_eq!(shown("![a](https://a.test/b.png)"), r#"<p><a href="https://a.test/b.png">a</a></p>"#);
    }
}
