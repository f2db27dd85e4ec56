//! The published schemas, which are outside data.

use std::path::Path;
use std::sync::LazyLock;

use jsonschema::{Registry, Validator};

use crate::{Stream, corpus, files, json, name_of};

/// The releases of Cucumber Messages whose schemas the outside data holds.
pub const MESSAGES_SCHEMAS: [&str; 6] = ["19.1.4", "21.0.1", "24.1.0", "27.2.0", "32.2.0", "34.2.0"];

/// The published schema for one line of a stream.
pub fn messages_schema(release: &str) -> Validator {
    let paths = files(corpus(&format!("upstream/messages-schema/{release}")), ".json");
    let schemas = paths.iter().map(|path| (name_of(path).to_owned(), json(path)));
    let registry = Registry::new().extend(schemas).and_then(|it| it.prepare()).expect("the schemas fit together");
    let root = paths.iter().find(|path| name_of(path).starts_with("Envelope")).expect("the root schema");
    jsonschema::options().with_registry(&registry).build(&json(root)).expect("the schema compiles")
}

/// Panics unless the newest published schema accepts every line.
pub fn assert_valid_stream(stream: &Stream) {
    static NEWEST: LazyLock<Validator> = LazyLock::new(|| messages_schema("34.2.0"));
    assert!(!stream.0.is_empty(), "the stream is empty");
    for message in &stream.0 {
        NEWEST.validate(message).unwrap_or_else(|error| panic!("{error} at {} in {message}", error.instance_path()));
    }
}

/// Panics unless both published schemas accept the envelope.
pub fn assert_valid_envelope(path: impl AsRef<Path>) {
    let envelope = json(path);
    for schema in files(corpus("upstream/provider-tck/report"), ".schema.json") {
        jsonschema::validate(&json(&schema), &envelope).unwrap_or_else(|error| panic!("{}: {error}", name_of(&schema)));
    }
}
