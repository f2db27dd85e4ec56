//! What a span's attributes say of its call, under their old names and their new ones.

use std::borrow::Cow;

use cukeproof_otlp::model::{KeyValue, Span};

use super::address_of;

const STATUS_ERROR: i32 = 2;
/// Drivers that give their own name for the database's.
const DATABASES: [(&str, &str); 5] = [
    ("better-sqlite3", "sqlite"),
    ("sqlite3", "sqlite"),
    ("pg", "postgresql"),
    ("postgres", "postgresql"),
    ("mysql2", "mysql"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Family {
    Http,
    Database,
    Rpc,
    Messaging,
}

/// Which end of a call a span is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum End {
    Calling,
    Called,
}

/// Texts are empty where nothing is known.
pub(super) struct Description<'a> {
    pub family: Family,
    pub end: End,
    pub method: Cow<'a, str>,
    pub uri: Cow<'a, str>,
    pub status: Cow<'a, str>,
    /// The service at the other end, if the span names it.
    pub peer: Cow<'a, str>,
    /// The database or broker.
    pub system: Cow<'a, str>,
    /// The `host:port` that was called.
    pub address: Cow<'a, str>,
    pub request_body: Cow<'a, str>,
    pub response_body: Cow<'a, str>,
}

#[derive(Clone, Copy)]
pub(super) struct Attributes<'a>(pub &'a [KeyValue]);

impl<'a> Attributes<'a> {
    /// The first of these that is there and not empty.
    pub fn get(self, names: &[&str]) -> Option<Cow<'a, str>> {
        let of = |name: &&str| {
            Some(self.0.iter().find(|it| it.key == *name)?.value.as_ref()?.text()).filter(|it| !it.is_empty())
        };
        names.iter().find_map(of)
    }

    fn text(self, names: &[&str]) -> Cow<'a, str> {
        self.get(names).unwrap_or_default()
    }

    /// Each with whether it is the response's.
    pub fn headers(self) -> impl Iterator<Item = (bool, &'a str, Cow<'a, str>)> {
        self.0.iter().filter_map(|it| {
            let (side, name) = it.key.strip_prefix("http.")?.split_once(".header.")?;
            Some((side == "response", name, it.value.as_ref()?.text()))
        })
    }

    fn address(self, end: End) -> Cow<'a, str> {
        let (hosts, ports): (&[_], &[_]) = match end {
            End::Calling => (
                &["server.address", "net.peer.name", "net.peer.ip", "network.peer.address"],
                &["server.port", "net.peer.port"],
            ),
            End::Called => (&["server.address", "http.host", "net.host.name"], &["server.port", "net.host.port"]),
        };
        match (self.text(hosts), self.get(ports).filter(|port| !["80", "443"].contains(&&**port))) {
            (host, Some(port)) if !host.is_empty() && !host.ends_with(&format!(":{port}")) => {
                format!("{host}:{port}").into()
            }
            (host, _) => host,
        }
    }
}

/// None for a span that is no call. Its kind does not show that: cucumber's steps are client spans too.
pub(super) fn describe(span: &Span) -> Option<Description<'_>> {
    let (all, mut end) =
        (Attributes(&span.attributes), if matches!(span.kind, 2 | 5) { End::Called } else { End::Calling });
    let failure = span.status.as_ref().filter(|status| status.code == STATUS_ERROR);
    let (mut status, mut response_body) =
        (Cow::from(if failure.is_some() { "ERROR" } else { "OK" }), Cow::from(failure.map_or("", |it| &it.message)));
    let (mut system, mut request_body, is_internal) = (Cow::default(), Cow::default(), span.kind < 2);
    let (family, method, uri) = if let Some(name) = all.get(&["db.system.name", "db.system"]) {
        system =
            DATABASES.iter().find(|(driver, _)| *driver == name).map_or(name, |(_, database)| Cow::from(*database));
        request_body = all.text(&["db.query.text", "db.statement"]);
        let (operation, table) = of_database(all, &request_body, &span.name);
        (Family::Database, operation.into(), table.into())
    } else if let Some(name) = all.get(&["messaging.system.name", "messaging.system"]) {
        let operation = all.text(&["messaging.operation.type", "messaging.operation"]);
        match (&*operation, span.kind) {
            ("receive" | "process" | "deliver", _) => end = End::Called,
            ("settle", _) => return None,
            ("send" | "publish" | "create", _) | (_, 4 | 5) => {}
            _ => return None,
        }
        system = name;
        let destination = all.text(&[
            "messaging.destination.name",
            "messaging.destination",
            "messaging.rabbitmq.destination.routing_key",
        ]);
        (Family::Messaging, if end == End::Called { "DELIVER" } else { "PUBLISH" }.into(), destination)
    } else if let Some(name) = all.get(&["rpc.system.name", "rpc.system"]).filter(|_| !is_internal) {
        let code = all.text(&["rpc.status_code", "rpc.response.status_code", "rpc.grpc.status_code"]);
        if !["", "0", "OK"].contains(&&*code) {
            (status, response_body) =
                ("ERROR".into(), format!("status {code} {response_body}").trim_end().to_owned().into());
        }
        let method = all.get(&["rpc.method"]).unwrap_or(span.name.as_str().into());
        let service = all.get(&["rpc.service"]).filter(|_| !method.contains('/'));
        (Family::Rpc, name.to_uppercase().into(), service.map_or(method.clone(), |it| format!("{it}/{method}").into()))
    } else {
        let method = all
            .get(&["http.request.method_original", "http.request.method", "http.method"])
            .filter(|_| !is_internal)?;
        status = all.get(&["http.response.status_code", "http.status_code"]).filter(|it| it != "0").unwrap_or(status);
        (Family::Http, method, url_of(all))
    };
    let address = address_of(&uri).map_or_else(|| all.address(end), |address| address.to_owned().into());
    let peer = all.text(&["server.service.name", "service.peer.name", "peer.service"]);
    Some(Description { family, end, method, uri, status, peer, system, address, request_body, response_body })
}

fn url_of(all: Attributes<'_>) -> Cow<'_, str> {
    let of_parts = || match (all.get(&["url.path", "http.route"]).unwrap_or("/".into()), all.get(&["url.query"])) {
        (path, Some(query)) => format!("{path}?{}", query.trim_start_matches('?')).into(),
        (path, None) => path,
    };
    all.get(&["url.full", "http.url", "http.target"]).unwrap_or_else(of_parts)
}

/// Its operation and table. A driver that does not give them gives the statement.
fn of_database(all: Attributes<'_>, statement: &str, span_name: &str) -> (String, String) {
    let mut words = statement.split_whitespace().take(200);
    let named = all.get(&["db.operation.name", "db.operation"]).filter(|it| it != "raw");
    let operation =
        named.as_deref().or(words.clone().next()).or(span_name.split(' ').next()).unwrap_or_default().to_uppercase();
    let precedes_table =
        |word: &str| ["from", "into", "update", "table"].iter().any(|it| word.eq_ignore_ascii_case(it));
    let is_filler = |word: &&str| {
        word.starts_with('(') || ["if", "not", "exists", "only"].iter().any(|it| word.eq_ignore_ascii_case(it))
    };
    let written = words.find(|word| precedes_table(word)).and_then(|_| words.find(|word| !is_filler(word)));
    let written =
        written.and_then(|word| word.split(['(', ')', ',', ';']).next()).map(|it| it.replace(['`', '"', '[', ']'], ""));
    let table = all
        .get(&["db.collection.name", "db.sql.table", "db.mongodb.collection", "db.cassandra.table"])
        .map(Cow::into_owned);
    (operation, table.or(written).unwrap_or_else(|| all.text(&["db.namespace", "db.name"]).into_owned()))
}
