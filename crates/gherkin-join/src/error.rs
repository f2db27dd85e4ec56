use cukeproof_messages::{Location, Message, ParseError, SourceReference};

/// Why a feature gives no document or no pickles, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{kind}")]
#[non_exhaustive]
pub struct CompileError {
    /// The place in the feature.
    pub location: Location,
    /// The cause.
    pub kind: CompileErrorKind,
}

/// The cause of a [`CompileError`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CompileErrorKind {
    /// A line, or the end of the file, stands where the grammar allows something else.
    #[error("expected {expected}, but found {found}")]
    #[non_exhaustive]
    Unexpected {
        /// What could stand there.
        expected: &'static str,
        /// The start of the line in quotes, or `the end of the file`.
        found: String,
    },
    /// A table's rows differ in length.
    #[error("this row has {found} cells, but the table's first has {expected}")]
    #[non_exhaustive]
    UnevenTable {
        /// The cells in the first row.
        expected: usize,
        /// The cells in this row.
        found: usize,
    },
    /// A doc string has no closing delimiter.
    #[error("this doc string is never closed")]
    OpenDocString,
    /// A word on a line of tags does not start with `@`.
    #[error("a tag may not contain whitespace")]
    SpaceInTag,
    /// The `# language:` line names a language that the parser lacks.
    #[error("the language {0:?} is not supported")]
    UnsupportedLanguage(String),
    /// The file is Gherkin in Markdown.
    #[error("Gherkin in Markdown is not supported")]
    Markdown,
    /// Lines end in a carriage return alone, so that the file would read as one line.
    #[error("lines end in a carriage return alone; save the file with LF or CRLF line ends")]
    BareCarriageReturns,
    /// The feature, or what it expands to, is past a limit.
    #[error("the feature is too large: the limit is {0}")]
    TooLarge(&'static str),
}

impl CompileError {
    pub(crate) fn new(location: Location, kind: CompileErrorKind) -> Self {
        Self { location, kind }
    }

    /// The `parseError` message that stands for this error in a stream.
    pub fn to_message(&self, uri: &str) -> Message {
        let mut source = SourceReference::new();
        source.uri = Some(uri.to_owned());
        source.location = Some(self.location);
        let text = format!("({}:{}): {self}", self.location.line, self.location.column.unwrap_or(0));
        Message::ParseError(Box::new(ParseError::new(source, text)))
    }
}
