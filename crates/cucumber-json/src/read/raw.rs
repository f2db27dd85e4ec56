//! The fields of every dialect, side by side.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::values::{Number, OrDefault, Scalar, StatusWord, Text, TextOr};

type List<T> = OrDefault<Vec<T>>;

/// A feature without its elements.
#[derive(Default)]
pub(crate) struct Feature {
    pub has_elements: bool,
    pub uri: Text,
    pub location: Scalar,
    pub line: Number,
    pub keyword: Text,
    pub name: Text,
    pub description: Text,
    pub language: Scalar,
    pub tags: List<Tag>,
    pub status: StatusWord,
    pub metadata: serde_json::Value,
}

impl Feature {
    /// Its uri or behave's location, with forward slashes and without the line that behave and TestCafe add.
    pub fn path(&self) -> String {
        split_location(if self.uri.is_empty() { self.location.as_str() } else { self.uri.as_str() })
            .0
            .replace('\\', "/")
    }

    /// The browser that WebdriverIO and TestCafe name. WebdriverIO writes a sentence if it knows of none.
    pub fn browser(&self) -> Option<&str> {
        let browser = &self.metadata["browser"];
        let name = browser["name"].as_str().or(browser.as_str())?.trim();
        Some(name).filter(|name| !name.is_empty() && !name.ends_with("known"))
    }
}

/// A scenario, background or outline.
#[derive(Default, Deserialize)]
#[serde(default, expecting = "a scenario")]
pub(crate) struct Element {
    #[serde(rename = "type")]
    pub kind: Text,
    pub id: Scalar,
    pub line: Number,
    pub location: Scalar,
    pub keyword: Text,
    pub name: Text,
    pub description: Text,
    pub tags: List<Tag>,
    pub start_timestamp: Scalar,
    pub status: StatusWord,
    pub result: StatusWord,
    pub error_message: Text,
    pub before: List<Step>,
    pub steps: List<Step>,
    pub after: List<Step>,
    pub examples: List<Examples>,
    pub embeddings: List<Embedding>,
    pub output: List<Scalar>,
    pub elements: Option<IgnoredAny>,
}

/// A step or a hook.
#[derive(Default, Deserialize)]
#[serde(default, expecting = "a step")]
pub(crate) struct Step {
    pub keyword: Text,
    pub name: Text,
    pub line: Number,
    pub location: Scalar,
    #[serde(deserialize_with = "is_true")]
    pub hidden: bool,
    #[serde(rename = "match")]
    pub definition: OrDefault<Match>,
    pub result: Option<StepResult>,
    pub before: List<Step>,
    pub after: List<Step>,
    pub embeddings: List<Embedding>,
    pub output: List<Scalar>,
    pub doc_string: Option<Box<TextOr<DocString>>>,
    pub rows: List<Row>,
    /// cucumber-js's table or doc string.
    pub arguments: Option<Vec<TextOr<Argument>>>,
    /// behave's table.
    pub table: Option<Box<Table>>,
    /// behave's and SpecNuts' doc string.
    #[serde(alias = "multi_line_parameter")]
    pub text: Option<Text>,
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "a step's match")]
pub(crate) struct Match {
    pub location: Scalar,
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "a result")]
pub(crate) struct StepResult {
    pub status: Scalar,
    pub duration: Number,
    pub error_message: Text,
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "an embedding")]
pub(crate) struct Embedding {
    pub data: Scalar,
    pub mime_type: Text,
    /// Where cucumber-js 2 and 3 put the media type.
    pub media: OrDefault<Media>,
    pub name: Text,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Media {
    #[serde(rename = "type")]
    pub media_type: Text,
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "a doc string")]
pub(crate) struct DocString {
    pub value: Text,
    pub content_type: Text,
    pub line: Number,
}

impl From<Text> for DocString {
    fn from(value: Text) -> Self {
        DocString { value, ..Self::default() }
    }
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "a table or doc string")]
pub(crate) struct Argument {
    pub content: Option<Text>,
    pub line: Number,
    pub rows: List<Row>,
}

impl From<Text> for Argument {
    fn from(content: Text) -> Self {
        Argument { content: Some(content), ..Self::default() }
    }
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "a row")]
pub(crate) struct Row {
    pub cells: List<Scalar>,
    pub line: Number,
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "a table")]
pub(crate) struct Table {
    pub headings: List<Scalar>,
    pub rows: List<Vec<Scalar>>,
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "a block of examples")]
pub(crate) struct Examples {
    pub rows: List<Row>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a tag is neither text nor an object with a `name`")]
pub(crate) enum Tag {
    Bare(String),
    Object {
        name: String,
        #[serde(default)]
        line: Number,
        #[serde(default)]
        location: OrDefault<TagLocation>,
    },
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct TagLocation {
    pub line: Number,
}

fn is_true<'de, D: serde::Deserializer<'de>>(json: D) -> Result<bool, D::Error> {
    Ok(Scalar::deserialize(json)?.as_str() == "true")
}

/// Splits `path:line`. The line is 0 if there is none.
pub(crate) fn split_location(location: &str) -> (&str, u32) {
    let split = location.rsplit_once(':').and_then(|(path, line)| Some((path, line.parse().ok()?)));
    split.unwrap_or((location, 0))
}

/// The line that a feature, element or step gives by itself or in behave's location.
pub(crate) fn line_of(line: Number, location: &Scalar) -> u32 {
    line.as_line().max(split_location(location.as_str()).1)
}
