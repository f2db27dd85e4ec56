//! Which files are inputs. In a folder the rule is:
//!
//! 1. A file that holds results is read, whatever its name.
//! 2. A file that may hold results is a lost shard: one that cannot be looked into, holds results in a form that is
//!    not read, is named like a stream, or is named like a file that holds results.
//! 3. Any other file is harmless.

use std::collections::HashSet;
use std::io;
use std::path::Path;

use crate::error::FindError;
use crate::file::InputFile;
use crate::format::Format;
use crate::input::Input;
use crate::report::ReportFiles;

/// A file of a folder or zip, and what it holds.
pub(crate) struct Candidate {
    pub file: InputFile,
    pub format: io::Result<Format>,
    /// Whether it is a zip that holds results. Its members are candidates of their own.
    pub is_zip_of_results: bool,
    /// Whether it lies in a zip with no results, such as a browser's trace, which may hold anything.
    pub is_in_other_zip: bool,
}

impl Candidate {
    pub fn new(file: InputFile, format: io::Result<Format>) -> Self {
        Candidate { file, format, is_zip_of_results: false, is_in_other_zip: false }
    }

    pub fn holds_results(&self) -> bool {
        self.is_zip_of_results || self.format.as_ref().is_ok_and(|format| format.is_read_as_results())
    }
}

/// What a file that the user named is. None for a signature bundle, which `*.json` brings in with its envelope.
pub(crate) fn named(file: InputFile, format: Format) -> Result<Option<Input>, FindError> {
    use Format::*;
    let name = lower_case_name(file.name());
    Ok(Some(match format {
        Messages | CucumberJson | EmptyList => file.into(),
        Envelope => ReportFiles::new(file).into(),
        _ if format == SignatureBundle || name.ends_with(".sigstore.json") => return Ok(None),
        // Reading it then says what is wrong with it.
        Empty | Text | OtherJson | EnvelopeRemnant | Binary if name.ends_with(".json") => ReportFiles::new(file).into(),
        Empty => file.into(),
        Text | OtherJson | EnvelopeRemnant if is_stream_name(&name) => file.into(),
        _ => return Err(FindError::Unsupported { path: file.name().to_owned(), format }),
    }))
}

/// The inputs among the files of a folder.
pub(crate) fn in_folder(candidates: &[Candidate]) -> Vec<Input> {
    let patterns_of = |is_wanted: fn(&Candidate) -> bool| {
        candidates.iter().filter(|it| is_wanted(it)).flat_map(|it| name_patterns(it.file.name())).collect()
    };
    let folder = Folder {
        candidates,
        paths: candidates.iter().map(|it| it.file.name()).collect(),
        shard_names: patterns_of(Candidate::holds_results),
        capture_names: patterns_of(|it| matches!(it.format, Ok(Format::Traffic | Format::Otlp | Format::TestLog))),
    };
    candidates.iter().filter_map(|candidate| folder.classify(candidate)).map(Input::found_by_search).collect()
}

struct Folder<'a> {
    candidates: &'a [Candidate],
    paths: HashSet<&'a Path>,
    shard_names: HashSet<String>,
    capture_names: HashSet<String>,
}

impl Folder<'_> {
    fn classify(&self, candidate: &Candidate) -> Option<Input> {
        use Format::*;
        let file = &candidate.file;
        let format = match &candidate.format {
            Ok(format) => *format,
            Err(error) => return Some(Input::unread(file.clone(), error.to_string())),
        };
        let name = lower_case_name(file.name());
        let is_among = |names: &HashSet<String>| name_patterns(file.name()).iter().any(|it| names.contains(it));
        let is_json = name.ends_with(".json") && !name.ends_with(".sigstore.json") && !candidate.is_in_other_zip;
        let has_own_stream = || self.paths.contains(&*file.name().with_extension("ndjson"));
        let is_lost = match format {
            _ if candidate.is_zip_of_results => false,
            Messages | CucumberJson => return Some(file.clone().into()),
            Envelope => return Some(self.report(file)),
            NestedMessages | NestedCucumberJson => true,
            EmptyList if is_json || is_among(&self.shard_names) => return Some(file.clone().into()),
            // A damaged envelope stays a report, so that its stream does not pass as a bare one.
            Empty | Text | Html | Xml | Binary | EnvelopeRemnant if is_json && has_own_stream() => {
                return Some(self.report(file));
            }
            _ if is_among(&self.shard_names) => true,
            Traffic | Otlp | Har | TestLog | SignatureBundle | OwnOutput | Zip => false,
            Archive(_) | Compressed(_) | Encoded(_) if !candidate.is_in_other_zip => true,
            Empty | Text | Html | Xml | Binary if is_json => return Some(self.report(file)),
            _ => is_stream_name(&name) && !is_among(&self.capture_names),
        };
        is_lost.then(|| Input::unread(file.clone(), format.why_unread()))
    }

    fn report(&self, envelope: &InputFile) -> Input {
        // An envelope on disk finds its files by itself.
        let neighbours = if envelope.disk_path().is_some() { &[] } else { self.candidates };
        ReportFiles::new(envelope.clone()).with_neighbours(neighbours.iter().map(|it| it.file.clone())).into()
    }
}

/// Without a final `.gz`.
fn lower_case_name(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    name.strip_suffix(".gz").unwrap_or(&name).to_owned()
}

fn is_stream_name(name: &str) -> bool {
    [".ndjson", ".jsonl"].iter().any(|extension| name.contains(extension))
}

/// Two files are named alike if they share one of these: the path without its digits, or the name at that depth.
fn name_patterns(path: &Path) -> [String; 2] {
    let name = lower_case_name(path);
    let without_digits = path.with_file_name(&name).to_string_lossy().replace(|it: char| it.is_ascii_digit(), "");
    [without_digits, format!("{}:{name}", path.components().count())]
}

#[cfg(test)]
mod tests {
    use crate::{Finder, InputFile};

    const MESSAGES: &str = r#"{"testRunStarted":{}}"#;
    const JSON: &str = r#"[{"uri":"a.feature","elements":[{"keyword":"Scenario","steps":[{"status":"x"}]}]}]"#;
    const LOG: &str = r#"{"level":"info","serviceName":"shop","traceId":"t1"}"#;
    const CALL: &str = r#"{"testId":"t1","method":"GET","uri":"/"}"#;
    const REPLY: &str = r#"{"message":"Not Found"}"#;

    #[test]
    fn each_file_beside_a_shard_is_read_lost_or_harmless() {
        let long_log = "a line of a log\n".repeat(50_000);
        let table = [
            ("out/2.out", MESSAGES.to_owned(), "read"),
            ("out/notes.txt", format!("{long_log}{MESSAGES}"), "read"),
            ("out/notes.txt", format!("{long_log}{JSON}\nnpm error"), "read"),
            ("out/any", format!("Results: {JSON}"), "read"),
            ("out/any", format!("{LOG}\n{JSON}"), "read"),
            ("out/any", format!("{CALL}\n{MESSAGES}"), "read"),
            ("out/any", format!("\0\0\0\n{MESSAGES}"), "read"),
            ("out/any", format!("<html>\n{MESSAGES}"), "read"),
            ("out/any", format!("[2] {MESSAGES}"), "read"),
            ("out/2.json", "[]".to_owned(), "read"),
            ("out/any", format!(r#"{{"report":{JSON}}}"#), "lost"),
            ("out/any", format!(r#"{{"gherkin_reports":{JSON:?}}}"#), "lost"),
            ("out/any", "{\n \"testRunStarted\": {\n }\n}".to_owned(), "lost"),
            ("out/any", "\u{4}\"M\u{18}".to_owned(), "lost"),
            ("out/any.ndjson", String::new(), "lost"),
            ("out/any.ndjson", REPLY.to_owned(), "lost"),
            ("out/2.json", REPLY.to_owned(), "lost"),
            ("out/2.json", LOG.to_owned(), "lost"),
            ("out/2.json", String::new(), "lost"),
            ("out/2.json.gz", "<html>".to_owned(), "lost"),
            ("out2/3.json", "[1]".to_owned(), "lost"),
            ("firefox/1.json", REPLY.to_owned(), "lost"),
            ("out/any.json", "Bad gateway".to_owned(), "report"),
            ("out/package.json", r#"{"name":"shop"}"#.to_owned(), "harmless"),
            ("out/tsconfig.json", "// A comment\n{}".to_owned(), "harmless"),
            ("out/2.log", long_log.clone(), "harmless"),
            ("out/traces.jsonl", r#"{"resourceSpans":[]}"#.to_owned(), "harmless"),
            ("out/run.har", r#"{"log":{"version":"1.2","entries":[]}}"#.to_owned(), "harmless"),
            ("out/calls.ndjson", CALL.to_owned(), "harmless"),
            ("out/report.html", format!("<html><script>all = [{MESSAGES}]</script>"), "harmless"),
        ];
        for (name, content, expected) in table {
            let files = [("out/1.json", JSON), (name, &content)];
            let files = files.map(|(name, content)| InputFile::in_memory(name, content.as_bytes()));
            let fate = match Finder::new().find_among(files).unwrap().get(1) {
                Some(input) if input.is_bare_stream() => "read",
                Some(input) if input.is_report() => "report",
                Some(_) => "lost",
                None => "harmless",
            };
            assert_eq!(fate, expected, "{name}: {content:.100}");
        }
    }
}
