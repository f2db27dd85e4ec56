use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_path_to_error::Segment;

use crate::envelope::SCHEMA_VERSION;
use crate::excerpt::excerpt;
use crate::{
    Backend, Declaration, Envelope, KnownDeviation, Provenance, Provider, ReadError, Sdk, Tck, Violation, json,
};

/// The size of the largest envelope that is read: 16 MiB.
pub const MAX_ENVELOPE_BYTES: u64 = 16 << 20;

impl Envelope {
    /// Reads an envelope leniently: required fields must be there with the right types, but their
    /// values are not judged and unknown fields are ignored. The file may be UTF-8, or UTF-16
    /// with a byte order mark.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, ReadError> {
        Self::from_slice(&read_bounded(path.as_ref())?)
    }

    /// [`Envelope::read`] for bytes in memory.
    pub fn from_slice(bytes: &[u8]) -> Result<Self, ReadError> {
        let document = Document::parse(bytes)?;
        document.require_supported()?;
        document.typed()
    }

    /// Reads the claim in an envelope, to be written again for another stream. `schemaVersion`
    /// may be absent, and `results` is left out whether present or not.
    pub fn read_template(path: impl AsRef<Path>) -> Result<Self, ReadError> {
        let document = Document::parse(&read_bounded(path.as_ref())?)?;
        document.require_known_layout()?;
        let template: Template = document.typed()?;
        Ok(Self {
            backend: template.backend,
            known_deviations: template.known_deviations.unwrap_or_default(),
            provenance: template.provenance,
            ..Self::new(template.provider, template.sdk, template.tck, template.declaration)
        })
    }
}

impl Provider {
    /// The provider that an envelope names, whatever else in it breaks the schema.
    pub fn named_in(envelope: &[u8]) -> Option<Provider> {
        let document = Document::parse(envelope).ok()?;
        let text = |field: &str| Some(document.value.get("provider")?.get(field)?.as_str()?.to_owned());
        let (version, configuration) = (text("version"), text("configuration"));
        Some(Provider { version, configuration, ..Provider::new(text("name")?, text("language")?) })
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Template {
    provider: Provider,
    sdk: Sdk,
    tck: Tck,
    backend: Option<Backend>,
    declaration: Declaration,
    known_deviations: Option<Vec<KnownDeviation>>,
    provenance: Option<Provenance>,
}

/// Reads at most one byte past the limit, which is enough for [`Document::parse`] to refuse.
pub(crate) fn read_bounded(path: &Path) -> Result<Vec<u8>, ReadError> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_ENVELOPE_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|source| ReadError::Io { path: path.to_owned(), source })?;
    Ok(bytes)
}

/// A JSON object that may be an envelope.
pub(crate) struct Document {
    /// Kept because `value` forgets the order of keys.
    text: String,
    pub(crate) value: Value,
}

impl Document {
    pub(crate) fn parse(bytes: &[u8]) -> Result<Self, ReadError> {
        if bytes.len() as u64 > MAX_ENVELOPE_BYTES {
            return Err(ReadError::TooLarge { limit: MAX_ENVELOPE_BYTES });
        }
        let text = json::decode(bytes)?;
        let value = json::parse(&text)?;
        if value.is_array() {
            let message = "the document is a list, and an envelope is an object";
            return Err(invalid(String::new(), message.to_owned()));
        }
        if !value.is_object() {
            return Err(invalid(String::new(), "the document is not a JSON object".to_owned()));
        }
        Ok(Self { text, value })
    }

    pub(crate) fn require_supported(&self) -> Result<(), ReadError> {
        self.require_known_layout()?;
        match self.value["results"]["format"].as_str() {
            Some(format @ "junit-xml") => Err(ReadError::Unsupported {
                reason: format!("its results are {format}, and only cucumber-messages and cucumber-json are supported"),
            }),
            _ => Ok(()),
        }
    }

    fn require_known_layout(&self) -> Result<(), ReadError> {
        let reason = match self.value["schemaVersion"].as_str() {
            Some(version) if version != SCHEMA_VERSION => {
                format!("its schemaVersion is \"{}\", and only \"{SCHEMA_VERSION}\" is supported", excerpt(version))
            }
            Some(_) if self.value["scenarios"].is_array() && self.value["results"].is_null() => {
                "it is in the first-draft format, which lists scenarios and has no results stream".to_owned()
            }
            _ => return Ok(()),
        };
        Err(ReadError::Unsupported { reason })
    }

    pub(crate) fn typed<T: DeserializeOwned>(&self) -> Result<T, ReadError> {
        let mut parser = serde_json::Deserializer::from_str(&self.text);
        serde_path_to_error::deserialize(&mut parser).map_err(|error| {
            let pointer = error.path().iter().fold(String::new(), |parent, segment| match segment {
                Segment::Seq { index } => format!("{parent}/{index}"),
                Segment::Map { key } => json::pointer_to(&parent, key),
                Segment::Enum { .. } | Segment::Unknown => parent,
            });
            invalid(pointer, excerpt(&json::without_position(error.inner())))
        })
    }
}

fn invalid(pointer: String, message: String) -> ReadError {
    ReadError::Invalid { violations: vec![Violation { pointer, message }] }
}
