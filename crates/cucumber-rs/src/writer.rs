use std::fmt::{self, Debug};
use std::fs::{self, File};
use std::io::{self, LineWriter, Write};
use std::path::Path;

use cucumber::writer::{self, Arbitrary, Ext as _, NonTransforming, Normalized, Stats};
use cucumber::{Event, World, Writer, event, parser};

use crate::recording::Recording;

/// The writer that cucumber uses unless it is given another.
pub type Terminal<W> = writer::Summarize<writer::Normalize<W, writer::Basic>>;

/// A [`Writer`] that records a run as Cucumber Messages, and passes every event on to the writer `Inner`.
///
/// Command-line options and statistics are `Inner`'s. If the stream cannot be written, the cause goes to
/// `Inner`'s output and counts as one hook error, so that `run_and_exit` fails.
pub struct Messages<Inner> {
    inner: Inner,
    /// None once the run has finished or the output has failed.
    recording: Option<Recording>,
    destination: String,
    error: Option<io::Error>,
}

impl<W: World + Debug> Messages<Terminal<W>> {
    /// Writes the stream to a file, and keeps cucumber's usual terminal output.
    ///
    /// # Errors
    /// As for [`create_beside`](Self::create_beside).
    pub fn create(path: impl AsRef<Path>) -> io::Result<Self> {
        Messages::create_beside(path, writer::Basic::stdout().summarized())
    }
}

impl<Inner> Messages<Inner> {
    /// Writes the stream to a file, beside a writer of your own. Folders are made as needed.
    ///
    /// The file is replaced at once and grows as scenarios finish, so a run that is killed leaves a stream
    /// that reads as incomplete, and never the result of an earlier run.
    ///
    /// # Errors
    /// When the file cannot be written. The error names it.
    pub fn create_beside(path: impl AsRef<Path>, inner: Inner) -> io::Result<Self> {
        let path = path.as_ref();
        let destination = path.display().to_string();
        let create = || {
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            Messages::new(LineWriter::new(File::create(path)?), inner)
        };
        let messages = create().map_err(|error| with_destination(&destination, &error))?;
        Ok(Messages { destination, ..messages })
    }

    /// Writes the stream to any output, in small pieces, beside a writer of your own.
    ///
    /// # Errors
    /// When `output` fails.
    pub fn new(output: impl Write + 'static, inner: Inner) -> io::Result<Self> {
        let recording = Some(Recording::start(Box::new(output))?);
        Ok(Messages { inner, recording, destination: "their output".to_owned(), error: None })
    }

    /// Why the stream could not be written to its end. `Cucumber::run` returns the writer to ask.
    pub fn error(&self) -> Option<&io::Error> {
        self.error.as_ref()
    }

    /// The writer that events are passed on to.
    pub fn inner(&self) -> &Inner {
        &self.inner
    }

    /// `repeat_failed` and its like send events again after the run has finished, and those are not recorded.
    fn record<W>(&mut self, event: &parser::Result<Event<event::Cucumber<W>>>) -> io::Result<()> {
        let Some(mut recording) = self.recording.take() else { return Ok(()) };
        match event {
            Ok(Event { at, value: event::Cucumber::Finished, .. }) => return recording.finish(*at),
            Ok(event) => recording.event(event)?,
            Err(error) => recording.parse_error(error)?,
        }
        self.recording = Some(recording);
        Ok(())
    }
}

fn with_destination(destination: &str, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot write Cucumber Messages to {destination}: {error}"))
}

impl<W, Inner: Arbitrary<W, String>> Writer<W> for Messages<Inner> {
    type Cli = Inner::Cli;

    async fn handle_event(&mut self, event: parser::Result<Event<event::Cucumber<W>>>, cli: &Self::Cli) {
        if let Err(error) = self.record(&event) {
            self.error = Some(with_destination(&self.destination, &error));
        }
        let is_last = matches!(event, Ok(Event { value: event::Cucumber::Finished, .. }));
        self.inner.handle_event(event, cli).await;
        if let Some(error) = self.error.as_ref().filter(|_| is_last) {
            self.inner.write(error.to_string()).await;
        }
    }
}

impl<W, Value, Inner: Arbitrary<W, Value>> Arbitrary<W, Value> for Messages<Inner>
where
    Self: Writer<W>,
{
    async fn write(&mut self, value: Value) {
        self.inner.write(value).await;
    }
}

impl<W, Inner: Stats<W>> Stats<W> for Messages<Inner>
where
    Self: Writer<W>,
{
    fn passed_steps(&self) -> usize {
        self.inner.passed_steps()
    }

    fn skipped_steps(&self) -> usize {
        self.inner.skipped_steps()
    }

    fn failed_steps(&self) -> usize {
        self.inner.failed_steps()
    }

    fn retried_steps(&self) -> usize {
        self.inner.retried_steps()
    }

    fn parsing_errors(&self) -> usize {
        self.inner.parsing_errors()
    }

    /// Writers that wrap this one ask only for the counts, so a lost stream has to show in one.
    fn hook_errors(&self) -> usize {
        self.inner.hook_errors() + usize::from(self.error.is_some())
    }

    fn execution_has_failed(&self) -> bool {
        self.inner.execution_has_failed() || self.error.is_some()
    }
}

impl<Inner: Normalized> Normalized for Messages<Inner> {}

impl<Inner: NonTransforming> NonTransforming for Messages<Inner> {}

impl<Inner: Debug> Debug for Messages<Inner> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Messages").field("inner", &self.inner).field("error", &self.error).finish_non_exhaustive()
    }
}
