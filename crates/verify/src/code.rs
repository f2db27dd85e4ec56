use std::fmt;
use std::str::FromStr;

use serde::{Serialize, Serializer};

/// What a finding does to the verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Effect {
    /// The report cannot be trusted.
    Invalid,
    /// The provider did not do what it claims.
    Failed,
    /// None.
    Warning,
}

impl Effect {
    /// `invalid`, `failed` or `warning`.
    pub fn as_str(self) -> &'static str {
        match self {
            Effect::Invalid => "invalid",
            Effect::Failed => "failed",
            Effect::Warning => "warning",
        }
    }
}

macro_rules! codes {
    ($($variant:ident = $name:literal, $effect:ident, $meaning:literal, $advice:literal;)*) => {
        /// The rule behind a [`Finding`](crate::Finding).
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Code {
            $(#[doc = $meaning] $variant,)*
        }

        impl Code {
            /// Every code, gravest first.
            pub const ALL: &[Code] = &[$(Code::$variant),*];

            /// Its name, such as `digest-mismatch`.
            pub fn as_str(self) -> &'static str {
                match self { $(Code::$variant => $name,)* }
            }

            /// What it does to a report's verdict.
            pub fn effect(self) -> Effect {
                match self { $(Code::$variant => Effect::$effect,)* }
            }

            /// When it is found.
            pub fn meaning(self) -> &'static str {
                match self { $(Code::$variant => $meaning,)* }
            }

            /// What to do about it.
            pub fn advice(self) -> &'static str {
                match self { $(Code::$variant => $advice,)* }
            }
        }
    };
}

codes! {
    MalformedEnvelope = "malformed-envelope", Invalid,
        "The envelope is not JSON, repeats a key, or breaks the envelope's schema.",
        "Correct the field that the finding points to, or write the envelope again with `cukeproof seal`.";
    UnsupportedFormat = "unsupported-format", Invalid,
        "The envelope has another `schemaVersion`, is in the first-draft shape, or points to results that are not Cucumber Messages.",
        "Run the suite again with an emitter that writes schema version 1 and a Messages stream.";
    ResultsMissing = "results-missing", Invalid,
        "The stream is not where the envelope says. A URL, or a path or link that leaves the envelope's folder, is never followed.",
        "Put the stream beside the envelope, or name it with `--results FILE`.";
    DigestMismatch = "digest-mismatch", Invalid,
        "The stream's bytes do not have the digest that the envelope gives them.",
        "Publish the stream exactly as it was written. In Git, `*.ndjson -text` in .gitattributes keeps its line ends.";
    MalformedMessage = "malformed-message", Invalid,
        "A line is not exactly one message, repeats a key, or is rejected by the published schema for the stream's protocol version and by every later one. In a bare stream this is a warning.",
        "Keep other output out of the stream, and report the fault to whoever maintains its producer.";
    BrokenReference = "broken-reference", Invalid,
        "An id resolves to nothing or to two different things, or a step has two results in one attempt.",
        "Publish the whole stream, unedited. Join shards with `cukeproof merge`, which keeps their ids apart.";
    IncompleteRun = "incomplete-run", Invalid,
        "A run or attempt never finished, or a step has no result or an UNKNOWN one. In a report also: an attempt is missing, there is not exactly one `meta`, run start and run finish, or no canonical scenario ran.",
        "Run the whole suite to its end, with no filter, and publish that one run.";
    MissingScenario = "missing-scenario", Invalid,
        "A pickle never ran, a scenario or row has no pickle, a source has no document, or a feature of the suite is absent.",
        "Run every scenario. One that needs an undeclared capability must be reported as skipped, not left out.";
    DuplicateScenario = "duplicate-scenario", Invalid,
        "A report counts a scenario or row twice, or has two sources or documents with one path.",
        "Publish one run of each feature. A retry is another attempt at the same test case.";
    SourceMismatch = "source-mismatch", Invalid,
        "A pickle does not follow from its document, a document does not follow from its source, or a report lacks a source.",
        "Run the suite again, and publish its sources, documents and pickles as the parser made them.";
    SuiteMismatch = "suite-mismatch", Invalid,
        "A canonical feature's text differs from the suite's (line ends aside), or is not in the suite.",
        "Restore the suite's own features, and keep yours under `extensions/`.";
    UndeclaredRan = "undeclared-ran", Invalid,
        "A scenario that needs an undeclared capability, or a Gherkin step of it, is anything but skipped.",
        "Declare the capability, or skip the scenario before its first step.";
    DeclarationConflict = "declaration-conflict", Invalid,
        "A tag is both declared and not applicable, or is reserved.",
        "Take the tag out of `declaration.declared` or `declaration.notApplicable`.";
    UnacknowledgedFailure = "unacknowledged-failure", Failed,
        "An attempt at a canonical scenario failed, and no deviation covers it. A deviation covers the scenarios with its `capability`, or without one the untagged scenarios; `--expect-failures` narrows that to those listed.",
        "Fix the provider, or acknowledge the defect in `knownDeviations`.";
    UnexplainedSkip = "unexplained-skip", Failed,
        "A canonical scenario was skipped although all its capabilities are declared.",
        "Run the scenario, or withdraw the capability that the provider lacks.";
    RunError = "run-error", Failed,
        "A run hook or the run itself failed, a feature did not parse, or `success` is false with nothing to explain it.",
        "Fix the cause and run the suite again.";
    UnrecognizedSuite = "unrecognized-suite", Warning,
        "There is no suite to compare the features with, so completeness is unproven.",
        "Pass the suite's features with `--suite DIR`.";
    SourceUnchecked = "source-unchecked", Warning,
        "A source could not be compared with its document: it is Markdown, takes rows from external data, or is past the limits of cukeproof's parser. That accuses no one, but completeness is unproven.",
        "Compare the feature with the results by eye, or write it in plain Gherkin.";
    StaleDeviation = "stale-deviation", Warning,
        "A deviation covers no failure, or a scenario listed in `--expect-failures` did not fail.",
        "Remove the deviation, or the line from the list.";
    DigestAbsent = "digest-absent", Warning,
        "The envelope gives no digest, so nothing ties it to this stream.",
        "Add `results.digest`, as `cukeproof seal` does.";
    UnknownField = "unknown-field", Warning,
        "The envelope or a message has a field, or the stream a type of message, that cukeproof does not know and has ignored.",
        "Check its spelling. If it is new, a later cukeproof may read it.";
    UnexaminedCapability = "unexamined-capability", Warning,
        "A capability is declared, but no scenario with it ran.",
        "Declare the other capabilities that its scenarios need, or withdraw it.";
    SkipWithoutReason = "skip-without-reason", Warning,
        "A canonical scenario was skipped, and no step or hook says why.",
        "Name the missing capability in the skipped result's `message`.";
    SuccessMismatch = "success-mismatch", Warning,
        "The producer says `success: true` although something failed. The results count, not the flag.",
        "Report it to whoever maintains the producer.";
    FlakyScenario = "flaky-scenario", Warning,
        "A scenario passed only after an attempt that did not.",
        "Find out why the earlier attempt went wrong.";
    ExtensionFailure = "extension-failure", Warning,
        "A scenario under `extensions/` failed, gave no answer or never ran. Extensions neither help nor fail the verdict.",
        "Fix the extension or the provider.";
}

/// The text is not the name of a [`Code`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("no finding has that code")]
#[non_exhaustive]
pub struct ParseCodeError;

impl FromStr for Code {
    type Err = ParseCodeError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Code::ALL.iter().copied().find(|code| code.as_str() == text).ok_or(ParseCodeError)
    }
}

/// Gives types with an `as_str` that name in text and in JSON.
macro_rules! written_as_str {
    ($($type:ty),*) => {$(
        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.as_str())
            }
        }

        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(self.as_str())
            }
        }
    )*};
}

written_as_str!(Code, Effect, crate::Severity, crate::Verdict, crate::Completeness);
