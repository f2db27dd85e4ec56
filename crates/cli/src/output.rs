//! Where results and messages go, and in which format.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anstream::{AutoStream, ColorChoice};
use anyhow::anyhow;
use clap::builder::{PathBufValueParser, TypedValueParser};
use cukeproof_render::{json, text};
use cukeproof_rollup::inputs::InputFile;
use cukeproof_sink::{FileSink, OneFileSink};
use cukeproof_text::break_log_commands;
use serde::Serialize;

#[derive(Clone, Copy, Debug, Default, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    #[value(alias = "md")]
    Markdown,
}

/// The formats of a command that can fail a CI job.
#[derive(Clone, Copy, Debug, Default, clap::ValueEnum)]
pub enum GateFormat {
    #[default]
    Text,
    Json,
    #[value(alias = "md")]
    Markdown,
    Github,
}

pub fn names_stdout(output: &Path) -> bool {
    output.as_os_str() == "-"
}

/// Parses the path of an output that must be on disk. Elsewhere `-` means standard output, so it is no name here.
pub fn path_on_disk() -> impl TypedValueParser<Value = PathBuf> {
    let refusal = "this output cannot go to standard output";
    PathBufValueParser::new().try_map(move |path| if names_stdout(&path) { Err(refusal) } else { Ok(path) })
}

#[derive(Debug, Default, clap::Args)]
pub struct Output {
    /// Write to this file, whole or not at all, in place of standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Output {
    pub fn file(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| !names_stdout(path))
    }

    /// Fails if the output is one of the files that the command read.
    pub fn apart_from(&self, inputs: &[InputFile]) -> anyhow::Result<Destination> {
        Ok(self
            .file()
            .map(|path| OneFileSink::new(path, inputs))
            .transpose()?
            .map_or(Destination::Stdout, Destination::File))
    }
}

pub enum Destination {
    Stdout,
    File(OneFileSink),
}

impl Destination {
    /// Writes bytes as they are.
    pub fn write(&self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> anyhow::Result<()> {
        if let Destination::File(sink) = self {
            return write_to(sink, "", fill);
        }
        let mut stdout = BufWriter::with_capacity(64 << 10, UntilClosed(io::stdout().lock()));
        let written = fill(&mut stdout).and_then(|()| stdout.flush());
        written.map_err(|error| anyhow!("cannot write to standard output: {error}"))
    }

    /// Writes a format that has no escapes. On standard output, whatever a CI service would obey is broken up.
    pub fn write_plain(&self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> anyhow::Result<()> {
        self.write(|output| {
            if matches!(self, Destination::File(_)) {
                return fill(output);
            }
            let mut text = Vec::new();
            fill(&mut text)?;
            output.write_all(break_log_commands(&String::from_utf8_lossy(&text)).as_bytes())
        })
    }

    /// Writes styled text, and keeps its colours only for a terminal that wants them. No CI service obeys it.
    pub fn write_text(&self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> anyhow::Result<()> {
        let choice =
            if matches!(self, Destination::File(_)) { ColorChoice::Never } else { AutoStream::choice(&io::stdout()) };
        self.write(|output| {
            let mut text = AutoStream::new(Vec::new(), choice);
            fill(&mut text)?;
            output.write_all(break_log_commands(&String::from_utf8_lossy(&text.into_inner())).as_bytes())
        })
    }

    pub fn write_json(&self, value: &impl Serialize) -> anyhow::Result<()> {
        self.write(|output| json::write(value, output))
    }

    /// Writes an object's fields after `schemaVersion`.
    pub fn write_versioned(&self, fields: impl Serialize) -> anyhow::Result<()> {
        #[derive(Serialize)]
        #[serde(rename_all = "camelCase")]
        struct Versioned<T> {
            schema_version: u32,
            #[serde(flatten)]
            fields: T,
        }
        self.write_json(&Versioned { schema_version: 1, fields })
    }
}

/// Writes one file, and finishes the sink.
pub fn write_to(
    sink: &dyn FileSink,
    name: &str,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> anyhow::Result<()> {
    let mut fill = Some(fill);
    sink.write(name, &mut |output| fill.take().map_or(Ok(()), |fill| fill(output)))?;
    Ok(sink.finish()?)
}

pub fn warning(message: impl Display) {
    tell(&text::warning(message));
}

pub fn error(message: impl Display) {
    tell(&text::error(message));
}

fn tell(line: &str) {
    // There is nowhere left to say that standard error failed.
    let _ = writeln!(anstream::stderr(), "{}", break_log_commands(line));
}

/// A reader that has seen enough, such as `head`, is no error and must not change the exit status.
struct UntilClosed<W>(W);

impl<W: Write> Write for UntilClosed<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        unless_closed(self.0.write(bytes), bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        unless_closed(self.0.flush(), ())
    }
}

fn unless_closed<T>(result: io::Result<T>, instead: T) -> io::Result<T> {
    result.or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(instead) } else { Err(error) })
}
