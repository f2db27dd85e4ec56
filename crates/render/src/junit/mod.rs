//! JUnit XML, with the class names, names and order that Cucumber's own formatter gives.

mod case;

use std::io::{self, Write};
use std::time::Duration;

use cukeproof_rollup::Run;
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use self::case::{Case, Verdict};
use crate::html::plain;

/// Writes one `testsuite` with a `testcase` for each scenario that started.
///
/// A failure of the run itself, and a run that was cut short, each add a failing case.
///
/// # Errors
/// When `output` fails.
pub fn write(run: &Run, output: impl Write) -> io::Result<()> {
    let mut scenarios: Vec<_> = run.scenarios().collect();
    scenarios.sort_by_cached_key(|scenario| (scenario.path(), scenario.line()));
    let of_the_run = Case::of_run(run);
    let verdicts = scenarios.iter().map(|it| Verdict::of(it.status())).chain(of_the_run.iter().map(|it| it.verdict));
    let count = |wanted| verdicts.clone().filter(|verdict| *verdict == wanted).count().to_string();
    let started = run.started().and_then(|time| jiff::SignedDuration::try_from(time.since_epoch()).ok());
    let timestamp = started.and_then(|since_epoch| jiff::Timestamp::from_duration(since_epoch).ok());

    let mut xml = Writer::new_with_indent(output, ' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    xml.create_element("testsuite")
        .with_attribute(("name", "Cucumber"))
        .with_attribute(("time", &*seconds(run.duration())))
        .with_attribute(("tests", &*(scenarios.len() + of_the_run.len()).to_string()))
        .with_attribute(("skipped", &*count(Verdict::Skipped)))
        .with_attribute(("failures", &*count(Verdict::Failure)))
        .with_attribute(("errors", "0"))
        .with_attributes(timestamp.map(|time| time.to_string()).as_deref().map(|time| ("timestamp", time)))
        .write_inner_content(|xml| {
            scenarios.into_iter().map(Case::of_scenario).chain(of_the_run).try_for_each(|case| write_case(xml, &case))
        })?;
    xml.into_inner().write_all(b"\n")
}

fn write_case(xml: &mut Writer<impl Write>, case: &Case<'_>) -> io::Result<()> {
    let element = xml
        .create_element("testcase")
        .with_attribute(("classname", &*attribute(case.class)))
        .with_attribute(("name", &*attribute(&case.name)))
        .with_attribute(("time", &*seconds(case.time)));
    let content = |xml: &mut Writer<_>| {
        if let Some(name) = case.verdict.element() {
            let (kind, message) = (case.kind.map(attribute), case.message.as_deref().map(attribute));
            let element = xml
                .create_element(name)
                .with_attributes(kind.as_deref().map(|kind| ("type", kind)))
                .with_attributes(message.as_deref().map(|message| ("message", message)));
            match &case.details {
                Some(details) => element.write_text_content(BytesText::new(&legal(details)))?,
                None => element.write_empty()?,
            };
        }
        if !case.steps.is_empty() {
            xml.create_element("system-out").write_text_content(BytesText::new(&legal(&case.steps)))?;
        }
        Ok(())
    };
    element.write_inner_content(content).map(drop)
}

fn seconds(time: Option<Duration>) -> String {
    (time.unwrap_or_default().as_millis() as f64 / 1000.0).to_string()
}

/// XML 1.0 has no way to write most control characters, not even escaped.
fn legal(text: &str) -> String {
    let is_legal = |it: &char| matches!(it, '\t' | '\n' | '\r' | ' '..='\u{fffd}' | '\u{10000}'..);
    plain(text).chars().filter(is_legal).collect()
}

/// Parsers turn a line break in an attribute into a space, so the details hold the message as it was.
fn attribute(text: &str) -> String {
    legal(text).replace(['\t', '\n', '\r'], " ")
}
