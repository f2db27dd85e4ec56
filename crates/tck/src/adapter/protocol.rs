//! The lines of the protocol. `schema/adapter.schema.json` describes the same.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use super::typed::{Members, Typed};
use crate::subject::{Event, EventKind, Status};

pub(super) const VERSION: u32 = 1;

#[derive(Debug, Serialize, IntoStaticStr)]
#[serde(tag = "command", rename_all = "lowercase", rename_all_fields = "camelCase")]
#[strum(serialize_all = "lowercase")]
pub(super) enum Command<'a> {
    Start { protocol: u32 },
    Register { domain: &'a str, backend: BackendFacts<'a> },
    Status,
    Evaluate { r#type: &'static str, key: &'a str, default: Typed, targeting_key: Option<&'a str>, attributes: Typed },
    Listen { kind: EventKind },
    Events,
    Shutdown,
    Initialize,
    Update { flags: Typed },
    Release,
}

/// What the factory is given.
#[derive(Debug, Serialize)]
pub(super) struct BackendFacts<'a> {
    pub(super) available: bool,
    pub(super) host: &'a str,
    pub(super) ports: IndexMap<&'a str, u16>,
    pub(super) flags: Typed,
}

#[derive(Debug, Serialize)]
pub(super) struct Request<'a> {
    pub(super) id: u64,
    #[serde(flatten)]
    pub(super) command: &'a Command<'a>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Reply {
    pub(super) id: u64,
    pub(super) result: Option<serde_json::Value>,
    /// What the call threw.
    pub(super) error: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Started {
    pub(super) language: Language,
    pub(super) sdk: SdkName,
    #[serde(default)]
    pub(super) inexpressible: IndexMap<String, String>,
}

/// Those that an envelope may name.
#[derive(Debug, Deserialize, IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(super) enum Language {
    Dotnet,
    Go,
    Java,
    JavaScript,
    Kotlin,
    Other,
    Php,
    Python,
    Ruby,
    Rust,
    Swift,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SdkName {
    pub(super) name: String,
    pub(super) version: String,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(super) struct Evaluated {
    pub(super) value: Option<Typed>,
    pub(super) variant: Option<String>,
    pub(super) reason: Option<String>,
    pub(super) error_code: Option<String>,
    pub(super) error_message: Option<String>,
    pub(super) metadata: Option<Members>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StatusNow {
    pub(super) status: Status,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Recorded {
    pub(super) events: Vec<Event>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Done {}
