use std::fmt;

/// What a file holds, going by its content once gzip is undone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Cucumber Messages, one on each line, perhaps among other lines.
    Messages,
    /// The older Cucumber JSON: a list of features.
    CucumberJson,
    /// An empty JSON list, as Cucumber JSON is when no scenario ran.
    EmptyList,
    /// A conformance report's envelope, whole or damaged.
    Envelope,
    /// A JSON object with too few keys to tell, but none that an envelope would not have.
    EnvelopeRemnant,
    /// Captured requests and responses.
    Traffic,
    /// OpenTelemetry traces, in any of the encodings of OTLP.
    Otlp,
    /// An HTTP archive.
    Har,
    /// A log of tests.
    TestLog,
    /// A Sigstore bundle or an in-toto attestation.
    SignatureBundle,
    /// JSON or Markdown that one of cukeproof's commands wrote.
    OwnOutput,
    /// Nothing but white space.
    Empty,
    /// Messages that are spread over several lines each, or lie inside other JSON.
    NestedMessages,
    /// Cucumber JSON's features inside other JSON, or behind other text.
    NestedCucumberJson,
    /// Any other JSON.
    OtherJson,
    /// JUnit XML.
    JunitXml,
    /// An HTML page.
    Html,
    /// Any other XML.
    Xml,
    /// Any other text.
    Text,
    /// Text in this encoding, which is not read.
    Encoded(&'static str),
    /// Something compressed by this method, which is not undone.
    Compressed(&'static str),
    /// A zip archive.
    Zip,
    /// An archive of this kind, which is not opened.
    Archive(&'static str),
    /// A picture or video.
    Media,
    /// A pipe, socket or device in a folder.
    SpecialFile,
    /// Bytes that are none of these.
    Binary,
}

impl Format {
    /// Whether it is Messages, Cucumber JSON or an envelope.
    pub(crate) fn is_read_as_results(self) -> bool {
        matches!(self, Format::Messages | Format::CucumberJson | Format::Envelope)
    }

    pub(crate) fn holds_results(self) -> bool {
        self.is_read_as_results() || matches!(self, Format::NestedMessages | Format::NestedCucumberJson)
    }

    /// Why a file of this format gives no results, and what to do. It is worded to follow a name and a colon.
    pub fn why_unread(self) -> String {
        let advice = match self {
            Format::NestedMessages => "; put each message on one line, as `jq -c` does",
            Format::NestedCucumberJson => "; the file must hold the list of features alone",
            Format::Zip => " with no results that can be read here",
            Format::Envelope => "; give its path, so that its results can be found",
            Format::Traffic | Format::Otlp | Format::Har => "; `report --captures` reads that",
            Format::TestLog => "; `report --tests` reads that",
            Format::JunitXml | Format::Xml | Format::Html => ", which is not read; use Cucumber Messages or JSON",
            Format::Encoded(_) => ", which is not read; save it as UTF-8",
            Format::Compressed(_) | Format::Archive(_) => ", which is not opened; unpack it, or use gzip or zip",
            _ => ", and holds no Cucumber message",
        };
        format!("it is {self}{advice}")
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Format::Messages => "a Cucumber Messages stream",
            Format::CucumberJson => "Cucumber JSON",
            Format::Envelope => "a report's envelope",
            Format::Traffic => "captured traffic",
            Format::Otlp => "OpenTelemetry data",
            Format::Har => "an HTTP archive",
            Format::TestLog => "a test log",
            Format::SignatureBundle => "a signature bundle",
            Format::OwnOutput => "cukeproof's own output",
            Format::Empty => "empty",
            Format::NestedMessages => "Cucumber Messages that are indented, or lie inside other JSON",
            Format::NestedCucumberJson => {
                "Cucumber JSON that is damaged or lies inside other JSON, as in flutter_gherkin's report"
            }
            Format::OtherJson | Format::EnvelopeRemnant => "JSON of another kind",
            Format::EmptyList => "an empty list",
            Format::Zip => "a zip archive",
            Format::Media => "a picture or video",
            Format::SpecialFile => "not a regular file",
            Format::JunitXml => "JUnit XML",
            Format::Html => "HTML",
            Format::Xml => "XML",
            Format::Text => "plain text",
            Format::Binary => "binary data",
            Format::Encoded(encoding) => return write!(f, "text in {encoding}"),
            Format::Compressed(method) => return write!(f, "compressed with {method}"),
            Format::Archive(kind) => return write!(f, "a {kind} archive"),
        })
    }
}
