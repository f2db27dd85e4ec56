use std::fs;
use std::path::Path;

use serde_json::Value;

/// A stream's lines as JSON, to look into or to doctor.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stream(pub Vec<Value>);

impl Stream {
    /// Reads a file.
    pub fn open(path: impl AsRef<Path>) -> Stream {
        Stream::parse(fs::read(path).expect("a readable stream"))
    }

    /// Reads a stream under `fixtures/`, named without its extension.
    pub fn fixture(name: &str) -> Stream {
        Stream::open(crate::fixture(&format!("{name}.ndjson")))
    }

    /// Reads bytes.
    pub fn parse(bytes: impl AsRef<[u8]>) -> Stream {
        let lines = serde_json::Deserializer::from_slice(bytes.as_ref()).into_iter();
        Stream(lines.collect::<Result<_, _>>().expect("JSON lines"))
    }

    /// The stream as it would be written.
    pub fn text(&self) -> String {
        self.0.iter().map(|message| format!("{message}\n")).collect()
    }

    /// The messages of one type, without their wrappers.
    pub fn all(&self, kind: &str) -> impl Iterator<Item = &Value> {
        self.0.iter().filter_map(move |message| message.get(kind))
    }

    /// The same, to edit.
    pub fn all_mut(&mut self, kind: &str) -> impl Iterator<Item = &mut Value> {
        self.0.iter_mut().filter_map(move |message| message.get_mut(kind))
    }

    /// The place of the first message of a type that holds `text`. It panics if there is none.
    pub fn position(&self, kind: &str, text: &str) -> usize {
        let found = self.0.iter().position(|it| it.get(kind).is_some_and(|it| it.to_string().contains(text)));
        found.unwrap_or_else(|| panic!("no {kind} holds {text}"))
    }

    /// That message.
    pub fn find(&mut self, kind: &str, text: &str) -> &mut Value {
        let at = self.position(kind, text);
        &mut self.0[at][kind]
    }

    /// Takes that message out.
    pub fn remove(&mut self, kind: &str, text: &str) -> Value {
        self.0.remove(self.position(kind, text))
    }

    /// Takes out every line that holds `text`. It panics if there is none.
    pub fn remove_all(&mut self, text: &str) {
        let before = self.0.len();
        self.0.retain(|message| !message.to_string().contains(text));
        assert!(self.0.len() < before, "no line holds {text}");
    }

    /// Replaces text in the messages of these types. It panics if nothing changes.
    pub fn replace(&mut self, kinds: &[&str], from: &str, to: &str) {
        let before = self.clone();
        for kind in kinds {
            for message in self.all_mut(kind) {
                *message = serde_json::from_str(&message.to_string().replace(from, to)).expect("still JSON");
            }
        }
        assert!(*self != before, "no {kinds:?} holds {from}");
    }

    /// The ids, in quotes, of the attempt, test case and pickle with the first result of this status.
    pub fn ids_of(&mut self, status: &str) -> [String; 3] {
        let attempt = self.find("testStepFinished", &format!("\"{status}\""))["testCaseStartedId"].to_string();
        let case = self.find("testCaseStarted", &format!("\"id\":{attempt}"))["testCaseId"].to_string();
        let pickle = self.find("testCase", &format!("\"id\":{case},\"pickleId\""))["pickleId"].to_string();
        [attempt, case, pickle]
    }

    /// The id of the first attempt at the first pickle that holds `text`.
    pub fn attempt_of(&mut self, text: &str) -> String {
        let pickle = self.find("pickle", text)["id"].clone();
        let case = self.find("testCase", &format!("\"pickleId\":{pickle}"))["id"].clone();
        let attempt = self.find("testCaseStarted", &format!("\"testCaseId\":{case}"));
        attempt["id"].as_str().expect("an id").to_owned()
    }

    /// Gives every step of an attempt this status.
    pub fn set_results(&mut self, attempt: &str, status: &str) {
        for finished in
            self.all_mut("testStepFinished").filter(|it| it["testCaseStartedId"] == attempt.trim_matches('"'))
        {
            finished["testStepResult"]["status"] = status.into();
        }
    }

    /// Turns each UUID into a number from 0, as runners with counters write them, so that streams collide.
    pub fn with_counted_ids(&self) -> Stream {
        let mut seen = Vec::new();
        let is_uuid = |text: &str| text.len() == 36 && text.matches('-').count() == 4 && !text.contains(' ');
        let text = self.text();
        let pieces = text.split('"').map(|piece| {
            if !is_uuid(piece) {
                return piece.to_owned();
            }
            seen.extend((!seen.contains(&piece)).then_some(piece));
            seen.iter().take_while(|known| **known != piece).count().to_string()
        });
        Stream::parse(pieces.collect::<Vec<_>>().join("\""))
    }

    /// Marks each id with its kind, so that a search for one finds nothing else.
    pub fn with_distinct_ids(&self) -> Stream {
        let mut stream = self.clone();
        stream.0.iter_mut().for_each(|message| mark_ids(message, ""));
        stream
    }
}

/// `owner` is the name of the field that holds `value`.
fn mark_ids(value: &mut Value, owner: &str) {
    let mark = |id: &mut Value, kind| {
        if let Some(text) = id.as_str().filter(|text| !text.is_empty()) {
            *id = format!("{kind}-{text}").into();
        }
    };
    match value {
        Value::Array(items) if owner == "astNodeIds" => items.iter_mut().for_each(|id| mark(id, "node")),
        Value::Array(items) => items.iter_mut().for_each(|item| mark_ids(item, owner)),
        Value::Object(fields) => {
            let is_node = owner != "pickle" && fields.contains_key("location");
            for (name, field) in fields {
                match (owner, name.as_str()) {
                    ("pickle", "id") | (_, "pickleId") => mark(field, "pickle"),
                    ("testCase", "id") | (_, "testCaseId") => mark(field, "case"),
                    ("testCaseStarted", "id") | (_, "testCaseStartedId") => mark(field, "attempt"),
                    ("testSteps", "id") | (_, "testStepId") => mark(field, "step"),
                    (_, "id") if is_node => mark(field, "node"),
                    (_, "astNodeId") => mark(field, "node"),
                    _ => mark_ids(field, name),
                }
            }
        }
        _ => {}
    }
}
