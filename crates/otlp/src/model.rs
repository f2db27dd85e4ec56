//! The messages of OTLP's trace service. Fields have the names and meanings that the protocol gives them.
#![allow(missing_docs)]

use prost::Message;
use serde::{Deserialize, Serialize};

use crate::json::{self, is_default};

/// One export request.
#[derive(Clone, PartialEq, Message, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Batch {
    #[prost(message, repeated, tag = "1")]
    #[serde(skip_serializing_if = "is_default", alias = "resource_spans")]
    pub resource_spans: Vec<ResourceSpans>,
}

/// The spans of one process.
#[derive(Clone, PartialEq, Message, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct ResourceSpans {
    #[prost(message, optional, tag = "1")]
    #[serde(skip_serializing_if = "is_default")]
    pub resource: Option<Resource>,
    #[prost(message, repeated, tag = "2")]
    #[serde(skip_serializing_if = "is_default", alias = "scope_spans", alias = "instrumentationLibrarySpans")]
    pub scope_spans: Vec<ScopeSpans>,
    #[prost(string, tag = "3")]
    #[serde(skip_serializing_if = "is_default")]
    pub schema_url: String,
}

/// A process.
#[derive(Clone, PartialEq, Message, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Resource {
    #[prost(message, repeated, tag = "1")]
    #[serde(skip_serializing_if = "is_default")]
    pub attributes: Vec<KeyValue>,
}

/// The spans of one instrumentation.
#[derive(Clone, PartialEq, Message, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct ScopeSpans {
    #[prost(message, optional, tag = "1")]
    #[serde(skip_serializing_if = "is_default")]
    pub scope: Option<Scope>,
    #[prost(message, repeated, tag = "2")]
    #[serde(skip_serializing_if = "is_default")]
    pub spans: Vec<Span>,
    #[prost(string, tag = "3")]
    #[serde(skip_serializing_if = "is_default")]
    pub schema_url: String,
}

/// An instrumentation.
#[derive(Clone, PartialEq, Message, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Scope {
    #[prost(string, tag = "1")]
    #[serde(skip_serializing_if = "is_default")]
    pub name: String,
    #[prost(string, tag = "2")]
    #[serde(skip_serializing_if = "is_default")]
    pub version: String,
    #[prost(message, repeated, tag = "3")]
    #[serde(skip_serializing_if = "is_default")]
    pub attributes: Vec<KeyValue>,
}

/// One operation. Its `kind` is 1 internal, 2 server, 3 client, 4 producer or 5 consumer.
#[derive(Clone, PartialEq, Message, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Span {
    #[prost(bytes = "vec", tag = "1")]
    #[serde(skip_serializing_if = "is_default", with = "json::id")]
    pub trace_id: Vec<u8>,
    #[prost(bytes = "vec", tag = "2")]
    #[serde(skip_serializing_if = "is_default", with = "json::id")]
    pub span_id: Vec<u8>,
    #[prost(string, tag = "3")]
    #[serde(skip_serializing_if = "is_default")]
    pub trace_state: String,
    #[prost(bytes = "vec", tag = "4")]
    #[serde(skip_serializing_if = "is_default", with = "json::id")]
    pub parent_span_id: Vec<u8>,
    #[prost(fixed32, tag = "16")]
    #[serde(skip_serializing_if = "is_default")]
    pub flags: u32,
    #[prost(string, tag = "5")]
    #[serde(skip_serializing_if = "is_default")]
    pub name: String,
    #[prost(int32, tag = "6")]
    #[serde(skip_serializing_if = "is_default", with = "json::enumeration")]
    pub kind: i32,
    #[prost(fixed64, tag = "7")]
    #[serde(skip_serializing_if = "is_default", with = "json::number")]
    pub start_time_unix_nano: u64,
    #[prost(fixed64, tag = "8")]
    #[serde(skip_serializing_if = "is_default", with = "json::number")]
    pub end_time_unix_nano: u64,
    #[prost(message, repeated, tag = "9")]
    #[serde(skip_serializing_if = "is_default")]
    pub attributes: Vec<KeyValue>,
    #[prost(message, repeated, tag = "11")]
    #[serde(skip_serializing_if = "is_default")]
    pub events: Vec<Event>,
    #[prost(message, repeated, tag = "13")]
    #[serde(skip_serializing_if = "is_default")]
    pub links: Vec<Link>,
    #[prost(message, optional, tag = "15")]
    #[serde(skip_serializing_if = "is_default")]
    pub status: Option<Status>,
}

/// Something that happened within a span.
#[derive(Clone, PartialEq, Message, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Event {
    #[prost(fixed64, tag = "1")]
    #[serde(skip_serializing_if = "is_default", with = "json::number")]
    pub time_unix_nano: u64,
    #[prost(string, tag = "2")]
    #[serde(skip_serializing_if = "is_default")]
    pub name: String,
    #[prost(message, repeated, tag = "3")]
    #[serde(skip_serializing_if = "is_default")]
    pub attributes: Vec<KeyValue>,
}

/// A span that is related, and is not the parent.
#[derive(Clone, PartialEq, Message, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Link {
    #[prost(bytes = "vec", tag = "1")]
    #[serde(skip_serializing_if = "is_default", with = "json::id")]
    pub trace_id: Vec<u8>,
    #[prost(bytes = "vec", tag = "2")]
    #[serde(skip_serializing_if = "is_default", with = "json::id")]
    pub span_id: Vec<u8>,
    #[prost(message, repeated, tag = "4")]
    #[serde(skip_serializing_if = "is_default")]
    pub attributes: Vec<KeyValue>,
}

/// How a span ended. Its `code` is 1 ok or 2 error.
#[derive(Clone, PartialEq, Message, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Status {
    #[prost(string, tag = "2")]
    #[serde(skip_serializing_if = "is_default")]
    pub message: String,
    #[prost(int32, tag = "3")]
    #[serde(skip_serializing_if = "is_default", with = "json::enumeration")]
    pub code: i32,
}

/// An attribute.
#[derive(Clone, PartialEq, Message, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct KeyValue {
    #[prost(string, tag = "1")]
    #[serde(skip_serializing_if = "is_default")]
    pub key: String,
    #[prost(message, optional, tag = "2")]
    #[serde(skip_serializing_if = "is_default")]
    pub value: Option<AnyValue>,
}

/// A value. One field is set.
#[derive(Clone, PartialEq, Message, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct AnyValue {
    #[prost(string, optional, tag = "1")]
    #[serde(skip_serializing_if = "is_default")]
    pub string_value: Option<String>,
    #[prost(bool, optional, tag = "2")]
    #[serde(skip_serializing_if = "is_default")]
    pub bool_value: Option<bool>,
    #[prost(int64, optional, tag = "3")]
    #[serde(skip_serializing_if = "is_default", with = "json::optional_number")]
    pub int_value: Option<i64>,
    #[prost(double, optional, tag = "4")]
    #[serde(skip_serializing_if = "is_default", with = "json::optional_number")]
    pub double_value: Option<f64>,
    #[prost(message, optional, tag = "5")]
    #[serde(skip_serializing_if = "is_default")]
    pub array_value: Option<ArrayValue>,
    #[prost(message, optional, tag = "6")]
    #[serde(skip_serializing_if = "is_default")]
    pub kvlist_value: Option<KeyValueList>,
    #[prost(bytes, optional, tag = "7")]
    #[serde(skip_serializing_if = "is_default", with = "json::base64")]
    pub bytes_value: Option<Vec<u8>>,
}

/// A list of values.
#[derive(Clone, PartialEq, Message, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct ArrayValue {
    #[prost(message, repeated, tag = "1")]
    #[serde(skip_serializing_if = "is_default")]
    pub values: Vec<AnyValue>,
}

/// A map of values.
#[derive(Clone, PartialEq, Message, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct KeyValueList {
    #[prost(message, repeated, tag = "1")]
    #[serde(skip_serializing_if = "is_default")]
    pub values: Vec<KeyValue>,
}

impl AnyValue {
    /// A text or number as text, and a list's items with commas between them. Anything else is empty.
    pub fn text(&self) -> std::borrow::Cow<'_, str> {
        let list = || Some(self.array_value.as_ref()?.values.iter().map(Self::text).collect::<Vec<_>>().join(", "));
        let number = || self.int_value.map(|it| it.to_string()).or(self.double_value.map(|it| it.to_string()));
        self.string_value.as_deref().map_or_else(|| number().or_else(list).unwrap_or_default().into(), Into::into)
    }
}
