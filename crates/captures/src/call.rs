use std::time::Duration;

/// A request with its response, or either alone.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Call {
    /// What sort of call it is.
    pub kind: CallKind,
    /// Who calls.
    pub caller: Participant,
    /// Who is called.
    pub service: Participant,
    /// An HTTP verb, or any label.
    pub method: String,
    /// What is called.
    pub uri: String,
    /// What was sent, if that was captured.
    pub request: Option<Payload>,
    /// What came back, if that was captured.
    pub response: Option<Payload>,
    /// The response's status code or label.
    pub status: Option<String>,
    /// When it was sent, as the time since 1970-01-01 UTC.
    pub started: Option<Duration>,
    /// How long it took.
    pub duration: Option<Duration>,
    /// The phase that the capture gives it, or else that of its step.
    pub phase: Option<Phase>,
    /// The tracing fields that it has, by their names in the capture.
    pub trace: Vec<(String, String)>,
    /// The place in its sequence of the earlier call that caused it.
    pub parent: Option<usize>,
    /// Whether a browser fetched a script, style, font or picture, and got it. No diagram draws those.
    pub is_asset: bool,
}

/// The sort of a [`Call`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CallKind {
    /// A request that expects an answer.
    Exchange,
    /// A message that is sent and forgotten.
    Event,
    /// Something that a user does.
    Action,
}

/// The headers and body of a request or response.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Payload {
    /// Names and values, in the order captured.
    pub headers: Vec<(String, String)>,
    /// The body as text.
    pub body: Option<String>,
}

/// One end of a [`Call`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Participant {
    /// Its name.
    pub name: String,
    /// Its dependency category as written, such as `PostgreSQL`.
    pub category: Option<String>,
}

/// The family of a [`Participant`]'s category.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Shape {
    /// Anything that answers requests.
    Service,
    /// A person.
    Actor,
    /// A database.
    Database,
    /// A cache or a store of files.
    Store,
    /// A queue or bus.
    Queue,
}

/// The part of a test that a call belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Phase {
    /// `Given`.
    Setup,
    /// `When` and `Then`.
    Action,
}

impl Participant {
    pub(crate) fn named(name: impl Into<String>) -> Participant {
        Participant { name: name.into(), category: None }
    }

    /// The family of its category.
    pub fn shape(&self) -> Shape {
        match self.category.as_deref().unwrap_or_default().to_ascii_lowercase().as_str() {
            "user" => Shape::Actor,
            "database" | "sql" | "cosmosdb" | "bigquery" | "mongodb" | "dynamodb" | "elasticsearch" | "spanner"
            | "bigtable" | "postgresql" | "sqlserver" | "mysql" | "sqlite" | "oracle" | "clickhouse" => Shape::Database,
            "cache" | "redis" | "blobstorage" | "s3" | "cloudstorage" => Shape::Store,
            "queue" | "messagequeue" | "servicebus" => Shape::Queue,
            _ => Shape::Service,
        }
    }
}

impl Call {
    /// An exchange with nothing else known of it.
    pub(crate) fn new(caller: Participant, service: Participant, method: String, uri: String) -> Call {
        let (request, trace) = (Some(Payload::default()), Vec::new());
        Call {
            kind: CallKind::Exchange,
            caller,
            service,
            method,
            uri,
            request,
            trace,
            response: None,
            status: None,
            started: None,
            duration: None,
            phase: None,
            parent: None,
            is_asset: false,
        }
    }

    /// Its [target](Self::target) without the query.
    pub fn path(&self) -> &str {
        self.target().split('?').next().unwrap_or_default()
    }

    /// The path and query of its uri.
    pub fn target(&self) -> &str {
        let uri = self.uri.split('#').next().unwrap_or_default();
        match uri.split_once("://").filter(|(scheme, _)| !scheme.contains(['/', '?'])) {
            Some((_, rest)) => rest.find(['/', '?']).map_or("/", |path| &rest[path..]),
            None => uri,
        }
    }

    /// The id that the hops of one chain of calls share.
    pub fn trace_id(&self) -> Option<&str> {
        self.trace.iter().find(|(name, id)| name == "traceId" && !id.is_empty()).map(|(_, id)| id.as_str())
    }

    /// The name of the GraphQL operation that it asks for.
    pub fn operation(&self) -> Option<String> {
        let body = self.request.as_ref()?.body.as_deref().filter(|body| body.contains("\"query\""))?;
        let body: serde_json::Value = serde_json::from_str(body).ok()?;
        let mut words = body["query"].as_str()?.split([' ', '\n', '\r', '\t', '(', '{']).filter(|it| !it.is_empty());
        let is_named = matches!(words.next(), Some("query" | "mutation" | "subscription"));
        body["operationName"].as_str().or(words.next().filter(|_| is_named)).map(str::to_owned)
    }

    /// Whether its status is an HTTP error, or a label that says that it failed.
    pub fn is_error(&self) -> bool {
        let status = self.status.as_deref().unwrap_or_default().to_ascii_lowercase();
        let code = status.split(' ').next().and_then(|code| code.parse::<u16>().ok());
        code.map_or_else(|| ["error", "fail", "timeout"].iter().any(|word| status.contains(word)), |code| code >= 400)
    }
}
