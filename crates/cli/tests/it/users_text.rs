//! Users' text stays text in every format.

use cukeproof_test_support::{Draft, Stream};

use crate::support::{piped, run};

const EVERYWHERE: &[&str] = &["source", "gherkinDocument", "pickle", "testStepFinished"];

fn report_with(text: &str) -> Draft {
    let mut draft = Draft::fixture("known-deviation");
    let escaped = serde_json::to_string(text).unwrap();
    draft.stream.replace(EVERYWHERE, "dark-mode", escaped.trim_matches('"'));
    draft.stream.find("testStepFinished", "\"FAILED\"")["testStepResult"]["exception"]["message"] = text.into();
    draft.envelope["provider"]["name"] = text.into();
    draft.envelope["knownDeviations"][0]["summary"] = text.into();
    draft
}

#[test]
fn no_control_character_reaches_the_terminal() {
    let written = report_with("a\u{1b}[2J\u{1b}]0;title\u{7}\r\u{9b}\u{8}b").write();
    for words in ["verify", "scenarios", "scenarios -f keys", "verify -f markdown"] {
        let ran = run(words, &[&written.envelope]);
        assert!(ran.out.contains("flags.feature"), "{words}: {}", ran.out);
        assert!(!(ran.out + &ran.err).contains(|it: char| it.is_control() && it != '\n'), "{words}");
    }
}

#[test]
fn markdown_gains_no_markup() {
    use pulldown_cmark::{Event, Options, Parser, Tag};
    let markup = |text: &str, words| {
        let out = run(words, &[&report_with(text).write().envelope]).out;
        let events = Parser::new_ext(&out, Options::all());
        let is_markup = |it: &Event<'_>| {
            matches!(it, Event::Html(_) | Event::InlineHtml(_) | Event::InlineMath(_))
                || matches!(it, Event::Start(Tag::Link { .. } | Tag::Image { .. } | Tag::Emphasis | Tag::TableCell))
        };
        events.filter(is_markup).count()
    };
    for words in ["verify -f markdown", "scenarios -f markdown"] {
        assert_eq!(markup("<b>x</b> ![a](b) *c* ``` $d$ [e](f)", words), markup("plain", words), "{words}");
    }
}

#[test]
fn a_spreadsheet_gets_no_formula() {
    let mut stream = Stream::fixture("runs/shard-1");
    stream.replace(EVERYWHERE, "Adding many", "=1+1,\\\"x\\\"");
    let out = piped(&stream.text(), "scenarios - -f csv").out;
    let rows: Vec<_> = csv::Reader::from_reader(out.as_bytes()).into_records().map(Result::unwrap).collect();
    assert_eq!(rows.len(), 4);
    assert!(rows.iter().flatten().any(|cell| cell == "'=1+1,\"x\""), "{out}");
    assert!(!rows.iter().flatten().any(|cell| cell.starts_with(['=', '+', '@'])), "{out}");
}

#[test]
fn xml_stays_well_formed() {
    let written = report_with("\u{1b}[31mred\u{1b}[0m ]]> <a> & \u{0}\u{ffff}\" end").write();
    let out = run("junit", &[&written.envelope]).out;
    let xml = roxmltree::Document::parse(&out).unwrap();
    let message = xml.descendants().find_map(|node| node.attribute("message").filter(|_| node.has_tag_name("failure")));
    assert!(message.unwrap().starts_with("red ]]> <a> & ") && message.unwrap().ends_with("\" end"), "{message:?}");
}
