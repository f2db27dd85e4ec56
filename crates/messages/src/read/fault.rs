//! What can be wrong with a field, and from which published schema on.

use std::borrow::Cow;
use std::fmt;

/// The published schemas that the rules follow, as `(major, minor, patch)`. A fault's `since` is one of their majors.
const SCHEMAS: [(u32, u32, u32); 6] = [(19, 0, 0), (21, 0, 1), (24, 1, 0), (27, 2, 0), (32, 2, 0), (34, 2, 0)];
pub(crate) const OLDEST_SCHEMA: u8 = 19;
pub(crate) const RANGES_SINCE: u8 = 32;
/// Stands for every version before the oldest schema, and for a stream that declares none.
pub(crate) const NO_SCHEMA: u8 = 0;

/// The fields that no outcome can be worked out without. They are checked in every version.
const NEEDED_IDS: [(&str, &str); 10] = [
    ("pickle", "id"),
    ("testCase", "id"),
    ("testCase", "pickleId"),
    ("testCase", "testSteps.id"),
    ("testCaseStarted", "id"),
    ("testCaseStarted", "testCaseId"),
    ("testStepFinished", "testCaseStartedId"),
    ("testStepFinished", "testStepId"),
    ("testCaseFinished", "testCaseStartedId"),
    ("testRunHookFinished", "testRunHookStartedId"),
];
/// The same, but protobuf-era producers may leave these out.
const NEEDED_VALUES: [(&str, &str); 6] = [
    ("testCase", "testSteps"),
    ("testStepFinished", "testStepResult"),
    ("testStepFinished", "testStepResult.status"),
    ("testRunHookFinished", "result"),
    ("testRunHookFinished", "result.status"),
    ("testRunFinished", "success"),
];

/// The major of the newest schema at or below a declared protocol version.
pub(crate) fn schema_for(declared: &str) -> u8 {
    let mut parts = declared.trim_start_matches('v').split(['.', '-', '+']).map(|part| part.parse::<u32>().ok());
    let Some(major) = parts.next().flatten() else {
        // A version such as "unknown" may be any, so only what every schema rejects is held against it.
        return OLDEST_SCHEMA;
    };
    let version = (major, parts.next().flatten().unwrap_or(0), parts.next().flatten().unwrap_or(0));
    SCHEMAS.iter().rfind(|schema| **schema <= version).map_or(NO_SCHEMA, |schema| schema.0 as u8)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum FaultKind {
    Missing,
    Null,
    /// The wrong type, and the value is lost.
    Unusable {
        expected: &'static str,
    },
    /// The wrong type, but the value was understood.
    Converted {
        expected: &'static str,
    },
    OutOfRange {
        min: i64,
        max: i64,
    },
    NotOneOf(&'static [&'static str]),
    Empty,
    Repeated,
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Fault {
    pub kind: FaultKind,
    /// This schema and every later one rejects it.
    pub since: u8,
    /// The keys that lead to the field, innermost first.
    pub path: Vec<Cow<'static, str>>,
}

impl Fault {
    pub fn at(name: Cow<'static, str>, kind: FaultKind) -> Self {
        Fault { kind, since: OLDEST_SCHEMA, path: vec![name] }
    }

    /// Whether it is wrong whatever the version, because outcomes depend on it.
    pub fn is_wrong_in_any_version(&self) -> bool {
        let is =
            |&(message, field): &(&str, &str)| self.path.iter().rev().eq([message].into_iter().chain(field.split('.')));
        match self.kind {
            FaultKind::Repeated => true,
            FaultKind::Missing | FaultKind::Null => NEEDED_IDS.iter().any(is),
            FaultKind::Unusable { .. } => self.path.len() == 1 || NEEDED_IDS.iter().chain(&NEEDED_VALUES).any(is),
            _ => false,
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = self.path.iter().rev().map(|key| shorten(key)).collect::<Vec<_>>().join(".");
        match self.kind {
            FaultKind::Missing => write!(f, "`{path}` is missing"),
            FaultKind::Null => write!(f, "`{path}` must not be null"),
            FaultKind::Unusable { expected } | FaultKind::Converted { expected } => {
                write!(f, "`{path}` must be {expected}")
            }
            FaultKind::OutOfRange { min, max: i64::MAX } => write!(f, "`{path}` must be at least {min}"),
            FaultKind::OutOfRange { min, max } => write!(f, "`{path}` must be from {min} to {max}"),
            FaultKind::NotOneOf(allowed) => write!(f, "`{path}` must be one of {}", allowed.join(", ")),
            FaultKind::Empty => write!(f, "`{path}` must not be empty"),
            FaultKind::Repeated => write!(f, "the key `{path}` is repeated"),
            FaultKind::Unknown => write!(f, "`{path}` is not a field of the protocol"),
        }
    }
}

/// The start of a name that came from the input, short enough to print.
pub(crate) fn shorten(name: &str) -> &str {
    &name[..name.floor_char_boundary(60)]
}
