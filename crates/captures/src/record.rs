//! One line of an interaction capture.

use crate::attempts::Stamp;
use crate::call::{Call, CallKind, Participant, Payload};
use crate::event::Event;
use crate::lines::{Fault, Fields, Time};
use crate::marker::MarkerKind;

const TRACE_FIELDS: [&str; 4] = ["traceId", "activityTraceId", "activitySpanId", "capturedBy"];

#[derive(Debug)]
pub(crate) struct Record {
    pub test_id: String,
    pub test_name: Option<String>,
    pub at: Option<Time>,
    pub attempt: Option<usize>,
    /// For a response, when its request was sent.
    pub requested_at: Option<Time>,
    pub content: Content,
}

#[derive(Debug)]
pub(crate) enum Content {
    /// A request or a response, and the id that pairs it with the other.
    Half(Option<String>, Box<Call>),
    Marker(Event),
    /// The start of a call that was recorded whole. Its `parent` counts among the calls of this kind.
    Opening(usize, Box<Call>),
    /// The end of the call with this number.
    Closing(usize),
}

impl Record {
    pub fn at(at: Option<Time>, content: Content) -> Record {
        Record { test_id: String::new(), test_name: None, at, attempt: None, requested_at: None, content }
    }

    /// What decides its attempt. A response goes where its request does.
    pub fn stamp(&self) -> Stamp {
        Stamp { number: self.attempt, at: self.requested_at.or(self.at) }
    }

    /// None for a line that is sound and is not to be drawn.
    pub fn parse(fields: &Fields) -> Result<Option<Record>, Fault> {
        let test_id = fields.required("testId")?;
        let at = fields.timestamp()?;
        let content = match MarkerKind::of(fields)? {
            _ if fields.get("trackingIgnore")? == Some(true) => None,
            Some(kind) => kind.event(fields, at)?.map(Content::Marker),
            None => Some(Content::Half(fields.text("requestResponseId")?, Box::new(call(fields, at)?))),
        };
        let (test_name, attempt) = (fields.text("testName")?, fields.index("attempt").unwrap_or_default());
        Ok(content.map(|content| Record { test_id, test_name, at, attempt, requested_at: None, content }))
    }
}

fn call(fields: &Fields, at: Option<Time>) -> Result<Call, Fault> {
    let is_response = fields.required("type")?.trim().eq_ignore_ascii_case("response");
    let kind = match (fields.word("kind")?.as_str(), fields.word("metaType")?.as_str()) {
        ("ui", _) => CallKind::Action,
        (_, "event") => CallKind::Event,
        _ => CallKind::Exchange,
    };
    let user = (kind == CallKind::Action).then(|| "User".to_owned());
    let payload = payload(fields)?;
    let (request, response) = if is_response { (None, Some(payload)) } else { (Some(payload), None) };
    Ok(Call {
        kind,
        uri: fields.required("uri")?,
        caller: Participant {
            name: fields.required("callerName")?,
            category: fields.text("callerDependencyCategory")?.or(user),
        },
        service: Participant { name: fields.required("serviceName")?, category: fields.text("dependencyCategory")? },
        method: fields.text("method")?.unwrap_or_else(|| "CALL".to_owned()),
        request,
        response,
        status: fields.literal("statusCode").filter(|_| is_response),
        started: at,
        duration: fields.duration()?,
        phase: fields.phase()?,
        parent: None,
        is_asset: false,
        trace: TRACE_FIELDS.into_iter().filter_map(|name| Some((name.into(), fields.literal(name)?))).collect(),
    })
}

fn payload(fields: &Fields) -> Result<Payload, Fault> {
    let header = |header: Fields| {
        let name = header.literal("key").unwrap_or_default();
        let value = header.literal("value").unwrap_or_default();
        (name, value)
    };
    Ok(Payload {
        headers: fields.get::<Vec<Fields>>("headers")?.into_iter().flatten().map(header).collect(),
        body: fields.literal("content").filter(|body| !body.is_empty()),
    })
}
