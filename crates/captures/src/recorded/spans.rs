//! Spans, kept small: a suite can make millions, and most of their texts repeat.

use cukeproof_otlp::model::{self, Batch};
use cukeproof_redact::{Pass, TextKind};
use foldhash::HashMap;
use indexmap::IndexSet;

use super::attributes::{Attributes, End, Family, describe};

/// A longer text, such as a statement that inserts a whole file, is not kept.
const LONGEST_TEXT: usize = 64 << 10;

type Headers = Vec<(String, String)>;

/// A place among [`Texts`]. 0 is the empty text.
pub(super) type Text = u32;

#[derive(Debug, Default)]
pub(super) struct Texts {
    /// While spans are read.
    distinct: IndexSet<Box<str>, foldhash::fast::RandomState>,
    /// Once they are edited, which may make two alike.
    edited: Vec<String>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub trace: [u64; 2],
    pub id: u64,
    /// 0 for none.
    pub parent: u64,
    /// Nanoseconds since 1970.
    pub start: u64,
    pub end: u64,
    pub service: Text,
    pub role: Role,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Role {
    Other,
    /// It may be a scenario's own span. `is_certain` unless it is only the root of its trace.
    Naming {
        scenario: Text,
        file: Text,
        feature: Text,
        is_certain: bool,
    },
    Call(CallEnd),
}

/// The fields are those of a [`Description`](super::attributes::Description).
#[derive(Clone, Copy, Debug)]
pub(super) struct CallEnd {
    pub family: Family,
    pub end: End,
    pub method: Text,
    pub uri: Text,
    pub status: Text,
    pub peer: Text,
    pub system: Text,
    pub address: Text,
    pub bodies: [Text; 2],
}

#[derive(Debug, Default)]
pub(super) struct Spans {
    pub all: Vec<Span>,
    pub texts: Texts,
    /// The texts of [`Role::Naming`], which are redacted as a feature is so that they still match it.
    pub names: Texts,
    /// The headers of a request and of its response, by trace and span.
    pub headers: HashMap<([u64; 2], u64), [Headers; 2]>,
    /// The trace that each consumer's own trace goes on from.
    linked_traces: HashMap<[u64; 2], [u64; 2]>,
}

impl Texts {
    fn add(&mut self, text: &str) -> Text {
        let text = if text.len() > LONGEST_TEXT { "(a text of more than 64 KiB)" } else { text };
        if text.is_empty() {
            return 0;
        }
        1 + self.distinct.get_index_of(text).unwrap_or_else(|| self.distinct.insert_full(text.into()).0) as Text
    }

    fn edit(&mut self, pass: &mut Pass<'_>, kind: TextKind) {
        self.edited.extend(std::mem::take(&mut self.distinct).into_iter().map(String::from));
        self.edited.iter_mut().for_each(|text| pass.edit(kind, text));
    }

    /// Call it after the texts were edited.
    pub fn get(&self, text: Text) -> &str {
        (text as usize).checked_sub(1).and_then(|place| self.edited.get(place)).map_or("", String::as_str)
    }
}

impl Spans {
    pub fn add(&mut self, batch: &Batch) {
        for process in &batch.resource_spans {
            let resource = Attributes(process.resource.as_ref().map_or(&[], |it| &it.attributes));
            let service = self.texts.add(resource.get(&["service.name"]).as_deref().unwrap_or("unknown_service"));
            process.scope_spans.iter().flat_map(|scope| &scope.spans).for_each(|span| self.add_span(span, service));
        }
    }

    fn add_span(&mut self, span: &model::Span, service: Text) {
        let (trace, id, mut parent) = (trace_id(&span.trace_id), span_id(&span.span_id), span_id(&span.parent_span_id));
        let role = self.call_end(span).map_or_else(|| self.naming(span, parent == 0), Role::Call);
        if let Role::Call(CallEnd { family, end, .. }) = role {
            for (is_response, name, value) in Attributes(&span.attributes).headers() {
                self.headers.entry((trace, id)).or_default()[usize::from(is_response)]
                    .push((name.to_owned(), value.into_owned()));
            }
            // A consumer may only link to what it consumes. With several links, none is its cause.
            if let (Family::Messaging, End::Called, [link]) = (family, end, &span.links[..]) {
                parent = span_id(&link.span_id);
                let linked = trace_id(&link.trace_id);
                // A trace that consumes from several others belongs to none of them.
                self.linked_traces
                    .entry(trace)
                    .and_modify(|it| *it = if *it == linked { linked } else { trace })
                    .or_insert(linked);
            }
        }
        let (start, end) = (span.start_time_unix_nano, span.end_time_unix_nano.max(span.start_time_unix_nano));
        self.all.push(Span { trace, id, parent, start, end, service, role });
    }

    fn call_end(&mut self, span: &model::Span) -> Option<CallEnd> {
        let it = describe(span)?;
        let [method, uri, status, peer, system, address, sent, received] =
            [it.method, it.uri, it.status, it.peer, it.system, it.address, it.request_body, it.response_body]
                .map(|text| self.texts.add(&text));
        Some(CallEnd {
            family: it.family,
            end: it.end,
            method,
            uri,
            status,
            peer,
            system,
            address,
            bodies: [sent, received],
        })
    }

    fn naming(&mut self, span: &model::Span, is_root: bool) -> Role {
        let all = Attributes(&span.attributes);
        let titled = span.name.strip_prefix("Feature: ").and_then(|rest| rest.split_once(". Scenario: "));
        let named = all.get(&["test.case.name", "test.name", "cucumber.scenario.name"]);
        let certain = named.as_deref().or(titled.map(|(_, scenario)| scenario));
        let Some(scenario) = certain.or(is_root.then_some(&span.name)) else { return Role::Other };
        let (file, suite) = (all.get(&["code.file.path", "code.filepath"]), all.get(&["test.suite.name"]));
        let feature = titled.map(|(feature, _)| feature).or(suite.as_deref());
        let [scenario, file, feature] =
            [Some(scenario), file.as_deref(), feature].map(|it| self.names.add(it.unwrap_or_default()));
        Role::Naming { scenario, file, feature, is_certain: certain.is_some() }
    }

    pub fn edit_texts(&mut self, pass: &mut Pass<'_>) {
        self.texts.edit(pass, TextKind::Output);
        self.names.edit(pass, TextKind::Feature);
        self.headers.values_mut().flatten().flatten().for_each(|(name, value)| pass.edit_field(name, value));
    }

    /// Orders the spans by trace and id, each once: a sender that got no answer sends its batch again.
    pub fn settle(&mut self) {
        for span in self.all.iter_mut().filter(|_| !self.linked_traces.is_empty()) {
            let chain = std::iter::successors(Some(span.trace), |trace| self.linked_traces.get(trace).copied());
            span.trace = chain.take(16).last().unwrap_or(span.trace);
        }
        self.all.sort_unstable_by_key(|span| (span.trace, span.id, span.start));
        self.all.dedup_by_key(|span| (span.trace, span.id, span.start, span.service));
        self.all.shrink_to_fit();
    }
}

pub(super) fn trace_id(bytes: &[u8]) -> [u64; 2] {
    let (high, low) = bytes.split_at(bytes.len().saturating_sub(8));
    [span_id(high), span_id(low)]
}

fn span_id(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0, |id, byte| id << 8 | u64::from(*byte))
}
