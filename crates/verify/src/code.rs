use std::str::FromStr;

/// What a finding does to the verdict.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    strum::Display,
    strum::IntoStaticStr,
    serde::Serialize,
    serde::Deserialize,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Effect {
    /// The report cannot be trusted.
    Invalid,
    /// The provider did not do what it claims.
    Failed,
    /// The verdict stays as it is.
    Warning,
}

impl Effect {
    /// `invalid`, `failed` or `warning`.
    pub fn as_str(self) -> &'static str {
        self.into()
    }
}

macro_rules! codes {
    ($($variant:ident, $effect:ident, $meaning:literal, $advice:literal;)*) => {
        /// The rule behind a [`Finding`](crate::Finding).
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        #[derive(strum::Display, strum::IntoStaticStr)]
        #[serde(rename_all = "kebab-case")]
        #[strum(serialize_all = "kebab-case")]
        #[non_exhaustive]
        pub enum Code {
            $(#[doc = $meaning] $variant,)*
        }

        impl Code {
            /// Every code, gravest first.
            pub const ALL: &[Code] = &[$(Code::$variant),*];

            /// Its name, such as `digest-mismatch`.
            pub fn as_str(self) -> &'static str {
                self.into()
            }

            /// What it does to a report's verdict at worst. Its meaning says when it is only a warning.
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

// Gravest first.
codes! {
    MalformedEnvelope, Invalid,
        "The envelope is not JSON, repeats a key, or breaks the envelope's schema.",
        "Correct the field that the finding points to, or write the envelope again with `cukeproof seal`.";
    UnsupportedFormat, Invalid,
        "The envelope has another `schemaVersion`, is in the first-draft shape, or points to results that are neither Cucumber Messages nor Cucumber JSON, or not in the format that it says.",
        "Run the suite again with an emitter that writes schema version 1 and a Messages stream.";
    ResultsMissing, Invalid,
        "The stream is not where the envelope says. A URL, or a path or link that leaves the envelope's folder, is never followed.",
        "Put the stream beside the envelope, or name it with `--results FILE`.";
    DigestMismatch, Invalid,
        "The stream's bytes do not have the digest that the envelope gives them.",
        "Publish the stream exactly as it was written. In Git, `*.ndjson -text` in .gitattributes keeps its line ends.";
    MalformedMessage, Invalid,
        "A line is not exactly one message, repeats a key, or is rejected by the published schema for the stream's protocol version and by every later one. In a bare stream this is a warning.",
        "Keep other output out of the stream, and report the fault to whoever maintains its producer.";
    BrokenReference, Invalid,
        "An id resolves to nothing or to two different things, or a step has two results in one attempt. In a bare stream, one that cannot hide a result is a warning.",
        "Publish the whole stream, unedited. Join shards with `cukeproof merge`, which keeps their ids apart.";
    IncompleteRun, Invalid,
        "A run or attempt never finished, a line that may have been a message is lost, or a step has no result or an UNKNOWN one. In a report also: an attempt is missing, there is not exactly one `meta`, run start and run finish, or no canonical scenario ran. In a bare stream, a gap in an attempt that failed or was retried is a warning.",
        "Run the whole suite to its end, with no filter, and publish that one run.";
    MissingScenario, Invalid,
        "A pickle never ran, a scenario or row has no pickle, a source has no document, or a feature of the suite is absent. A bare stream may have been filtered, so without `--suite` this is a warning there.",
        "Run every scenario. One that needs an undeclared capability must be reported as skipped, not left out.";
    DuplicateScenario, Invalid,
        "A report counts a scenario or row twice, or has two sources or documents with one path.",
        "Publish one run of each feature. A retry is another attempt at the same test case.";
    SourceMismatch, Invalid,
        "A pickle does not follow from its document, a document does not follow from its source, or a report lacks a source. In a bare stream, other tags, names or uris are a warning.",
        "Run the suite again, and publish its sources, documents and pickles as the parser made them.";
    SuiteMismatch, Invalid,
        "A canonical feature's text differs from the suite's (line ends aside), or is not in the suite.",
        "Restore the suite's own features, and keep yours under `extensions/`.";
    UndeclaredRan, Invalid,
        "A scenario that needs an undeclared capability, or a Gherkin step of it, is anything but skipped.",
        "Declare the capability, or skip the scenario before its first step.";
    DeclarationConflict, Invalid,
        "A tag is both declared and not applicable, or is reserved.",
        "Take the tag out of `declaration.declared` or `declaration.notApplicable`.";
    SignatureMissing, Invalid,
        "A signer was asked for, and there is no bundle to check.",
        "Sign the envelope `NAME.json`, and publish the bundle beside it as `NAME.sigstore.json`.";
    SignatureInvalid, Invalid,
        "The bundle does not show that the signer who was asked for signed this envelope, or the envelope has no digest to tie its results to the signature.",
        "Check the key or identity, and publish the envelope exactly as it was signed.";
    MissingHook, Invalid,
        "A test case lacks a hook that those like it have, so a failed setup or teardown may have been cut out. It is a warning when most of them lack it, or a declared hook never ran.",
        "Publish the stream unedited, with every hook of every test case.";
    MissingSteps, Invalid,
        "There is one result for each scenario, from a producer that reports each step. It is a warning when the producer is unknown, but the stream declares step definitions.",
        "Publish the stream unedited, with a result for each step.";
    ContradictoryResult, Invalid,
        "A PASSED result carries an exception, or its step has no definition or several. It is a warning when the result only carries a message, when no step names a definition, and in a bare stream.",
        "Run the suite again, and publish its results unedited.";
    ProducerMismatch, Invalid,
        "The envelope names a suite for one language, and the stream's `meta` a producer or runtime of another. It is a warning when only `provider.language` or `results.formatVersion` disagrees.",
        "Publish the envelope with the stream of its own run.";
    ImpossibleTime, Invalid,
        "The run ends before it starts. It is a warning in a bare stream, and when an attempt ends before it starts, lies outside the run, or is written after the run's end.",
        "Publish one run unedited. If the clock was set back during it, run the suite again.";
    EntryMissing, Invalid,
        "A registry's manifest lists a report that is not there.",
        "Add the report, or remove its entry from cukeproof-registry.toml.";
    UnlistedReport, Invalid,
        "A registry holds a report that its manifest does not list.",
        "Add an entry for it to cukeproof-registry.toml.";
    UnacknowledgedFailure, Failed,
        "An attempt at a canonical scenario failed, and no deviation covers it. A deviation covers the scenarios with its `capability`, or without one the untagged scenarios; `--expect-failures` narrows that to those listed. In a bare stream, that list alone covers failures.",
        "Fix the provider, or acknowledge the defect in `knownDeviations`.";
    UnexplainedSkip, Failed,
        "A canonical scenario was skipped although all its capabilities are declared.",
        "Run the scenario, or withdraw the capability that the provider lacks.";
    RunError, Failed,
        "A run hook or the run itself failed, a feature did not parse, or `success` is false with nothing to explain it.",
        "Fix the cause and run the suite again.";
    NothingPassed, Failed,
        "Deviations and undeclared capabilities excuse everything: no mandatory scenario passed or, in a suite that has none, no scenario at all.",
        "Check that the provider reaches its backend. Deviations are for the defects of a provider that works.";
    UnrecognizedSuite, Warning,
        "There is no suite to compare the features with, so completeness is unproven.",
        "Pass the suite's features with `--suite DIR`.";
    SourceUnchecked, Warning,
        "A source could not be compared with its document: the results are Cucumber JSON, which has none, or it is Markdown, takes rows from external data, or is past the limits of cukeproof's parser. That accuses no one, but completeness is unproven.",
        "Compare the feature with the results by eye, or write it in plain Gherkin.";
    StaleDeviation, Warning,
        "A deviation covers no failure, or a scenario listed in `--expect-failures` did not fail.",
        "Remove the deviation, or the line from the list.";
    DigestAbsent, Warning,
        "The envelope gives no digest, so nothing ties it to this stream.",
        "Add `results.digest`, as `cukeproof seal` does.";
    UnknownField, Warning,
        "The envelope or a message has a field, or the stream a type of message, that cukeproof does not know and has ignored.",
        "Check its spelling. If it is new, a later cukeproof may read it.";
    UnexaminedCapability, Warning,
        "A capability is declared, but no scenario with it ran.",
        "Declare the other capabilities that its scenarios need, or withdraw it.";
    SkipWithoutReason, Warning,
        "A canonical scenario was skipped, and no step or hook says why.",
        "Name the missing capability in the skipped result's `message`.";
    SuccessMismatch, Warning,
        "The producer says `success: true` although something failed. The results count, not the flag.",
        "Report it to whoever maintains the producer.";
    FlakyScenario, Warning,
        "A scenario passed only after an attempt that did not.",
        "Find out why the earlier attempt went wrong.";
    ExtensionFailure, Warning,
        "A scenario under `extensions/` failed, gave no answer or never ran. Extensions neither help nor fail the verdict.",
        "Fix the extension or the provider.";
    ReleaseMismatch, Warning,
        "The envelope names an official release and has other features, or its features look like a release's with scenarios missing. It may be another revision, so this is no proof of an edit.",
        "Compare the features with that release's, by passing them with `--suite DIR`.";
    DeviationWithoutText, Warning,
        "A deviation has no summary, so it excuses failures without saying what is wrong.",
        "Describe the defect in the deviation's `summary`.";
    BroadDeviation, Warning,
        "Deviations excuse more mandatory scenarios than passed.",
        "Fix the provider, and list the failures that remain with `--expect-failures`.";
    RetryMismatch, Warning,
        "An attempt's `willBeRetried` contradicts the attempts that follow it, or an attempt has two ends. The attempts count, not the flag.",
        "Check that no attempt is missing, and report it to whoever maintains the producer.";
    DuplicateResults, Warning,
        "Two reports of a registry have the same results. Nothing shows which is the copy.",
        "Run the suite for each provider, and publish each with its own stream.";
    StaleReport, Warning,
        "A report of a registry is older than the registry allows.",
        "Run the suite again, and publish the new report.";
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
