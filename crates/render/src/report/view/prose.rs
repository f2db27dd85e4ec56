//! Descriptions, which by convention are Markdown.

use maud::{Markup, PreEscaped, html};
use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use crate::html::{is_web_url, plain};

/// Lines no longer than this were broken on purpose, as in "As a… I want… So that…".
const SHORT_LINE: usize = 60;

/// HTML in it stays text, an image is only a link, and only http(s) is linked.
pub(super) fn prose(description: &str) -> Markup {
    if description.trim().is_empty() {
        return html! {};
    }
    let text = dedented(&plain(description));
    let keeps_breaks = text.lines().all(|line| line.chars().count() <= SHORT_LINE);
    let mut endings = Vec::new();
    let events = Parser::new_ext(&text, Options::ENABLE_TABLES).filter_map(|event| match event {
        Event::Html(text) | Event::InlineHtml(text) => Some(Event::Text(text)),
        Event::Start(Tag::HtmlBlock) => Some(Event::Start(Tag::Paragraph)),
        Event::End(TagEnd::HtmlBlock) => Some(Event::End(TagEnd::Paragraph)),
        Event::Start(Tag::Heading { .. }) => Some(Event::Start(Tag::Heading {
            level: HeadingLevel::H6,
            id: None,
            classes: Vec::new(),
            attrs: Vec::new(),
        })),
        Event::End(TagEnd::Heading(_)) => Some(Event::End(TagEnd::Heading(HeadingLevel::H6))),
        Event::Start(Tag::Link { link_type, dest_url, title, id } | Tag::Image { link_type, dest_url, title, id }) => {
            let is_linked = is_web_url(&dest_url);
            endings.push(if is_linked {
                Event::End(TagEnd::Link)
            } else {
                Event::Text(format!(" ({dest_url})").into())
            });
            is_linked.then_some(Event::Start(Tag::Link { link_type, dest_url, title, id }))
        }
        Event::End(TagEnd::Link | TagEnd::Image) => endings.pop(),
        Event::SoftBreak if keeps_breaks => Some(Event::HardBreak),
        event => Some(event),
    });
    let mut markup = String::new();
    pulldown_cmark::html::push_html(&mut markup, events);
    html! { div.prose dir="auto" { (PreEscaped(markup)) } }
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
    fn the_common_indent_goes_and_short_lines_stay_lines() {
        assert_eq!(shown("    As a *member*\n    I want a drill"), "<p>As a <em>member</em><br />I want a drill</p>");
    }

    #[test]
    fn nothing_in_a_description_is_markup_or_is_fetched() {
        assert_eq!(shown("<script>x</script>"), "<p>&lt;script&gt;x&lt;/script&gt;</p>");
        assert_eq!(shown("[a](javascript:x)"), "<p>a (javascript:x)</p>");
        assert_eq!(shown("![a](https://a.test/b.png)"), r#"<p><a href="https://a.test/b.png">a</a></p>"#);
    }
}
