use std::path::PathBuf;
use std::{io, iter};

use cukeproof_envelope::WriteError;
use cukeproof_gherkin_join::CompileError;
use cukeproof_rollup::OpenError;

use crate::capability::declarable;

/// What an adopter's factory, step or backend may fail with. `?` makes one from any error or text.
pub type BoxError = Box<dyn std::error::Error + Send + Sync>;

/// Why a run could not take place, or left no report. A scenario that fails is not an error.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The adoption contradicts itself or the rules of the suite.
    #[error(transparent)]
    Config(#[from] ConfigError),
    /// The scenarios or flags cannot be used.
    #[error(transparent)]
    Suite(#[from] SuiteError),
    /// The backend did not start.
    #[error("the backend could not be opened: {message}")]
    #[non_exhaustive]
    Backend {
        /// How it failed, panicked or overran.
        message: String,
    },
    /// The adapter did not start, or does not speak the protocol.
    #[error("the adapter did not start: {message}")]
    #[non_exhaustive]
    Adapter {
        /// What it did, with the end of its standard error.
        message: String,
    },
    /// The file by which runs take turns on a backend could not be locked.
    #[error("cannot lock {}: {source}", path.display())]
    #[non_exhaustive]
    Lock {
        /// The file.
        path: PathBuf,
        /// The cause.
        r#source: io::Error,
    },
    /// The system would not start a thread.
    #[error("cannot start a thread: {0}")]
    Thread(io::Error),
    /// The results could not be recorded.
    #[error("cannot record the run: {0}")]
    Record(io::Error),
    /// The report's folder could not be made.
    #[error("cannot make the folder {}: {source}", path.display())]
    #[non_exhaustive]
    ReportFolder {
        /// The folder.
        path: PathBuf,
        /// The cause.
        r#source: io::Error,
    },
    /// The report could not be written.
    #[error(transparent)]
    Write(#[from] WriteError),
    /// The report could not be read back to be verified.
    #[error(transparent)]
    Read(#[from] OpenError),
}

/// What is wrong with an adoption. It is found before any scenario runs.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ConfigError {
    /// The name is blank.
    #[error("the adoption needs a name, which its report is called after")]
    NoName,
    /// A tag that the official suite keeps for later use.
    #[error("{tag} is reserved: no scenario carries it yet, so no provider may name it")]
    #[non_exhaustive]
    Reserved {
        /// The tag.
        tag: String,
    },
    /// An official capability that the provider's SDK gives no way to examine.
    #[error("{sdk} cannot express {tag}: {lack}. Leave it out; its scenarios are skipped with that reason")]
    #[non_exhaustive]
    Inexpressible {
        /// The tag.
        tag: String,
        /// The SDK.
        sdk: String,
        /// What it lacks.
        lack: String,
    },
    /// A tag that is no capability.
    #[error("{tag:?} is not a capability; they are {}", Vec::from_iter(declarable()).join(", "))]
    #[non_exhaustive]
    UnknownCapability {
        /// The tag.
        tag: String,
    },
    /// A tag is both claimed and said not to apply.
    #[error("{tag} is both declared and not applicable; choose one")]
    #[non_exhaustive]
    DeclaredAndNotApplicable {
        /// The tag.
        tag: String,
    },
    /// A tag is said not to apply, with a blank reason.
    #[error("{tag} is marked not applicable without a reason")]
    #[non_exhaustive]
    NoReason {
        /// The tag.
        tag: String,
    },
    /// A deviation's summary is blank.
    #[error("a known deviation needs a summary")]
    NoSummary,
    /// A deviation lists no scenario, and names no capability that is withheld.
    #[error("the known deviation {summary:?} must list its scenarios, or name a capability that is withheld")]
    #[non_exhaustive]
    NoScenarios {
        /// The deviation's summary.
        summary: String,
    },
    /// The provider's repository or a deviation's issue is not a URL.
    #[error("{text:?} is not a URL such as https://example.com/acme/issues/12")]
    #[non_exhaustive]
    NotAUrl {
        /// What was given.
        text: String,
    },
    /// A step's Cucumber expression does not parse.
    #[error("the step expression {expression:?} is not valid: {message}")]
    #[non_exhaustive]
    StepExpression {
        /// The expression.
        expression: String,
        /// What is wrong with it.
        message: String,
    },
}

/// What is wrong with the scenarios or flags. It is found before any scenario runs.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SuiteError {
    /// A file or folder could not be read.
    #[error("cannot read {}: {source}", path.display())]
    #[non_exhaustive]
    Read {
        /// The file or folder.
        path: PathBuf,
        /// The cause.
        r#source: io::Error,
    },
    /// A folder holds no feature.
    #[error("there is no *.feature file under {}", path.display())]
    #[non_exhaustive]
    NoFeatures {
        /// The folder.
        path: PathBuf,
    },
    /// A feature does not parse.
    #[error("{uri}:{}: {source}", .source.location.line)]
    #[non_exhaustive]
    Feature {
        /// Its path in the suite.
        uri: String,
        /// The cause.
        r#source: CompileError,
    },
    /// A feature holds no scenario, so whatever it was meant to ask would go unasked.
    #[error("{uri} holds no scenario")]
    #[non_exhaustive]
    EmptyFeature {
        /// Its path in the suite.
        uri: String,
    },
    /// A file of flags does not parse.
    #[error("{} is not a set of flag definitions: {source}", path.display())]
    #[non_exhaustive]
    Flags {
        /// The file.
        path: PathBuf,
        /// The cause, with its line.
        r#source: serde_json::Error,
    },
    /// A flag's default names none of its variants, so every provider would fail on it.
    #[error("{}: the defaultVariant of {key} is not one of its variants", path.display())]
    #[non_exhaustive]
    NoDefaultVariant {
        /// The file.
        path: PathBuf,
        /// The flag's key.
        key: String,
    },
    /// A file defines a flag, shared rule or piece of metadata that is already defined otherwise, or must be absent.
    #[error("{} may not define {key}: other scenarios depend on it as it is", path.display())]
    #[non_exhaustive]
    FlagTaken {
        /// The file.
        path: PathBuf,
        /// The key that it defines.
        key: String,
    },
    /// An extension's name would put it outside `extensions/`.
    #[error("the extension {name:?} must be named by a path such as \"cache.feature\", which stays under extensions/")]
    #[non_exhaustive]
    ExtensionName {
        /// The name as it was given.
        name: String,
    },
    /// Two different features have one path.
    #[error("two features are called {uri}")]
    #[non_exhaustive]
    Duplicate {
        /// The path.
        uri: String,
    },
    /// A scenario carries a reserved tag.
    #[error("a scenario in {uri} carries the reserved tag {tag}")]
    #[non_exhaustive]
    ReservedTag {
        /// The feature's path.
        uri: String,
        /// The tag.
        tag: String,
    },
    /// A canonical scenario carries a tag that this version does not know, so it cannot be gated.
    #[error("a scenario in {uri} carries the unknown capability {tag}: the suite is older or newer than cukeproof-tck")]
    #[non_exhaustive]
    UnknownTag {
        /// The feature's path.
        uri: String,
        /// The tag.
        tag: String,
    },
    /// A capability could be declared and never examined.
    #[error("no scenario carries {tag}: the suite is incomplete, or older or newer than cukeproof-tck")]
    #[non_exhaustive]
    UnusedCapability {
        /// The tag.
        tag: String,
    },
    /// A canonical scenario reads a flag that the suite does not define, so every provider would fail it.
    #[error("a scenario in {uri} reads {key}, which the suite's flags lack: they are older than its features")]
    #[non_exhaustive]
    UndefinedFlag {
        /// The feature's path.
        uri: String,
        /// The flag's key.
        key: String,
    },
    /// The pin names no release that this version has checksums for.
    #[error("{revision:?} is not an official release that cukeproof-tck knows; it knows {known}")]
    #[non_exhaustive]
    UnknownRelease {
        /// The pin.
        revision: String,
        /// The names of the known releases.
        known: String,
    },
    /// The features are not those of the pinned release.
    #[error("the adoption is pinned to the official release {release}, but {found}")]
    #[non_exhaustive]
    WrongRelease {
        /// The release's name.
        release: &'static str,
        /// What there is instead.
        found: String,
    },
}

/// An error and its causes on one line. Some errors repeat their cause, which is then left out.
pub(crate) fn describe(error: &(dyn std::error::Error + 'static)) -> String {
    let causes = iter::successors(error.source(), |cause| cause.source()).map(ToString::to_string);
    causes.fold(error.to_string(), |text, cause| if text.contains(&cause) { text } else { format!("{text}: {cause}") })
}
