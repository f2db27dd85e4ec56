use std::path::Path;
use std::sync::LazyLock;

use jsonschema::error::ValidationErrorKind;
use jsonschema::{ValidationError, Validator};

use crate::excerpt::excerpt;
use crate::json::pointer_to;
use crate::read::{Document, read_bounded};
use crate::{Envelope, ReadError, Violation};

static SCHEMA: LazyLock<Validator> = LazyLock::new(|| {
    let schema =
        serde_json::from_str(include_str!("../schema/envelope.schema.json")).expect("the built-in schema is JSON");
    jsonschema::options().should_validate_formats(true).build(&schema).expect("the built-in schema compiles")
});

/// An envelope that satisfies the schema.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Checked {
    /// The envelope.
    pub envelope: Envelope,
    /// The JSON pointers of fields that no known emitter writes. They were ignored.
    pub unknown_fields: Vec<String>,
}

impl Envelope {
    /// Reads an envelope and checks it against the schema, reporting every violation.
    /// An unknown field is listed, and is not a violation.
    pub fn check(path: impl AsRef<Path>) -> Result<Checked, ReadError> {
        Self::check_slice(&read_bounded(path.as_ref())?)
    }

    /// [`Envelope::check`] for bytes in memory.
    pub fn check_slice(bytes: &[u8]) -> Result<Checked, ReadError> {
        let document = Document::parse(bytes)?;
        document.require_supported()?;
        let mut unknown_fields = Vec::new();
        let mut violations = Vec::new();
        for error in SCHEMA.iter_errors(&document.value) {
            let pointer = error.instance_path().as_str();
            match error.kind() {
                ValidationErrorKind::AdditionalProperties { unexpected } => {
                    unknown_fields.extend(unexpected.iter().map(|key| pointer_to(pointer, key)));
                }
                _ => violations.push(Violation { pointer: excerpt(pointer), message: describe(&error) }),
            }
        }
        if !violations.is_empty() {
            return Err(ReadError::Invalid { violations });
        }
        unknown_fields.sort();
        Ok(Checked { envelope: document.typed()?, unknown_fields })
    }
}

fn describe(error: &ValidationError<'_>) -> String {
    let value = excerpt(&error.instance().to_string());
    match error.kind() {
        ValidationErrorKind::PropertyNames { error } => format!("the key {}", describe(error)),
        // The library's own message lists only the first few choices.
        ValidationErrorKind::Enum { options } => format!("{value} is not one of {options}"),
        ValidationErrorKind::Constant { expected_value } => {
            format!("{value} should be {expected_value}")
        }
        _ => error.masked_with(value).to_string(),
    }
}
