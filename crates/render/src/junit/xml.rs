//! The elements, in the order that Surefire's schema wants them.

use std::io::{self, BufWriter, Write};
use std::time::Duration;

use cukeproof_sink::marks;
use cukeproof_text::LogSafeWriter;
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::case::{Case, Cause, Verdict};
use super::text::{ATTACHMENT_MARK, attribute, text};

pub(super) struct Suite {
    pub tests: usize,
    pub skipped: usize,
    pub failures: usize,
    pub time: Duration,
    pub started: Option<jiff::Timestamp>,
    /// The outcome and its reasons, where the cases alone would not show them.
    pub properties: Vec<(&'static str, String)>,
}

pub(super) fn write<'a>(
    suite: &Suite,
    mut cases: impl Iterator<Item = Case<'a>>,
    extended: bool,
    output: impl Write,
) -> io::Result<()> {
    let mut xml = Writer::new_with_indent(BufWriter::with_capacity(64 << 10, LogSafeWriter::xml(output)), ' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    write!(xml.get_mut(), "\n<!--{}-->", marks::XML_COMMENT)?;
    let properties: Vec<_> = suite.properties.iter().map(|(name, value)| (*name, value.as_str())).collect();
    let content = |xml: &mut Writer<_>| {
        if !properties.is_empty() {
            write_properties(xml, &properties)?;
        }
        cases.try_for_each(|case| write_case(xml, &case, extended))
    };
    xml.create_element("testsuite")
        .with_attribute(("name", "Cucumber"))
        .with_attribute(("time", &*seconds(suite.time)))
        .with_attribute(("tests", &*suite.tests.to_string()))
        .with_attribute(("skipped", &*suite.skipped.to_string()))
        .with_attribute(("failures", &*suite.failures.to_string()))
        .with_attribute(("errors", "0"))
        .with_attributes(suite.started.map(|time| time.to_string()).as_deref().map(|time| ("timestamp", time)))
        .write_inner_content(content)?;
    xml.get_mut().write_all(b"\n").and_then(|()| xml.get_mut().flush())
}

fn write_case(xml: &mut Writer<impl Write>, case: &Case<'_>, extended: bool) -> io::Result<()> {
    let place = [("file", case.file.map(attribute)), ("line", case.line.map(|line| line.to_string()))];
    let place = place.iter().filter_map(|(name, value)| Some((*name, value.as_deref().filter(|_| extended)?)));
    let content = |xml: &mut Writer<_>| {
        if extended && !case.properties.is_empty() {
            write_properties(xml, &case.properties)?;
        }
        if case.verdict == Verdict::Failure {
            let Cause { kind, message, details } = &case.cause;
            write_result(xml, "failure", Some(kind), message.as_deref(), details.as_deref())?;
        }
        let retry = if case.verdict == Verdict::Passed { "flakyFailure" } else { "rerunFailure" };
        for cause in &case.other_attempts {
            write_retry(xml, retry, cause)?;
        }
        if case.verdict == Verdict::Skipped {
            let message = case.cause.message.as_deref().filter(|_| extended);
            write_result(xml, "skipped", None, message, case.cause.details.as_deref())?;
        }
        write_output(xml, case)
    };
    xml.create_element("testcase")
        .with_attribute(("classname", &*case.name.class))
        .with_attribute(("name", &*case.name.name))
        .with_attribute(("time", &*seconds(case.time)))
        .with_attributes(place)
        .write_inner_content(content)
        .map(drop)
}

fn write_properties(xml: &mut Writer<impl Write>, properties: &[(&str, &str)]) -> io::Result<()> {
    let content = |xml: &mut Writer<_>| {
        properties.iter().try_for_each(|(name, value)| {
            let property = xml.create_element("property");
            property.with_attributes([("name", *name), ("value", &attribute(value))]).write_empty().map(drop)
        })
    };
    xml.create_element("properties").write_inner_content(content).map(drop)
}

fn write_result(
    xml: &mut Writer<impl Write>,
    name: &str,
    kind: Option<&str>,
    message: Option<&str>,
    details: Option<&str>,
) -> io::Result<()> {
    let element = xml
        .create_element(name)
        .with_attributes(kind.map(attribute).as_deref().map(|it| ("type", it)))
        .with_attributes(message.map(attribute).as_deref().map(|it| ("message", it)));
    match details {
        Some(details) => element.write_text_content(BytesText::new(&text(details))).map(drop),
        None => element.write_empty().map(drop),
    }
}

/// Jenkins' schema requires the `type`, and Surefire's the `stackTrace`.
fn write_retry(xml: &mut Writer<impl Write>, name: &str, cause: &Cause<'_>) -> io::Result<()> {
    let trace = text(cause.details.as_deref().unwrap_or_default());
    xml.create_element(name)
        .with_attribute(("type", &*attribute(cause.kind)))
        .with_attributes(cause.message.as_deref().map(attribute).as_deref().map(|it| ("message", it)))
        .write_inner_content(|xml| {
            xml.create_element("stackTrace").write_text_content(BytesText::new(&trace)).map(drop)
        })
        .map(drop)
}

fn write_output(xml: &mut Writer<impl Write>, case: &Case<'_>) -> io::Result<()> {
    let mut output = ["\n", &text(&case.output)].concat();
    output.extend(case.attachments.iter().map(|path| format!("{ATTACHMENT_MARK}{}]]\n", attribute(path))));
    if output != "\n" {
        xml.create_element("system-out").write_text_content(BytesText::new(&output))?;
    }
    Ok(())
}

fn seconds(time: Duration) -> String {
    (time.as_millis() as f64 / 1000.0).to_string()
}
