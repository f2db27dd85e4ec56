//! Has a loader read a run, and hands that to [`ReportData`].

use std::path::{Path, PathBuf};
use std::sync::Arc;

use cukeproof_history::{History, Window};
use cukeproof_load::{LoadedRun, Loader};
use cukeproof_rollup::Input;

use super::{AttachmentWriter, EmbeddedFiles, FileSink, FolderSink, OneFileSink, ReportData, ReportError, Written};

/// Takes inputs all the way to pages, in one call. [`ReportData`] has more options.
#[derive(Clone, Debug, Default)]
pub struct Reporter {
    loader: Loader,
    title: Option<String>,
    include_hooks: bool,
    history: Option<(Arc<dyn History>, Window)>,
}

impl Reporter {
    /// A reporter that stays on the calling thread, and hides secrets.
    pub fn new() -> Self {
        Self::default()
    }

    /// A reporter that reads with this loader.
    pub fn with_loader(loader: Loader) -> Self {
        Reporter { loader, ..Self::default() }
    }

    /// Heads the pages with this, and not with the provider's or the only feature's name.
    #[must_use]
    pub fn title(self, title: impl Into<String>) -> Self {
        Reporter { title: Some(title.into()), ..self }
    }

    /// See [`ReportData::include_hooks`].
    #[must_use]
    pub fn include_hooks(self, include_hooks: bool) -> Self {
        Reporter { include_hooks, ..self }
    }

    /// Sets the run against a window of earlier ones. The history is only read.
    #[must_use]
    pub fn history(self, history: impl History + 'static, window: Window) -> Self {
        Reporter { history: Some((Arc::new(history), window)), ..self }
    }

    /// Adds [captured traffic](Loader::captures).
    #[must_use]
    pub fn captures(self, paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Reporter { loader: self.loader.captures(paths), ..self }
    }

    /// Adds [test logs](Loader::tests).
    #[must_use]
    pub fn tests(self, paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Reporter { loader: self.loader.tests(paths), ..self }
    }

    /// Reads the inputs as the shards of one run, and writes its report into `folder`.
    ///
    /// The folder is made if need be. An earlier report in it is replaced, and other files are left alone.
    ///
    /// # Errors
    /// When an input cannot be read, or the folder cannot be written or has someone else's file in the way.
    pub fn write(&self, inputs: &[Input], folder: impl AsRef<Path>) -> Result<Written, ReportError> {
        self.draw(inputs, &FolderSink::new(folder.as_ref()).protecting(inputs.iter().flat_map(Input::files)))
    }

    /// The same into any sink. With inputs [in memory](Input::bytes), no file on disk is needed.
    ///
    /// # Errors
    /// When an input cannot be read or the sink fails.
    pub fn draw(&self, inputs: &[Input], sink: &dyn FileSink) -> Result<Written, ReportError> {
        self.load_and_draw(inputs, sink, |data, _| data.draw(sink))
    }

    /// The same as one HTML file that holds both views, and as many attachments as fit into `limit` bytes.
    ///
    /// # Errors
    /// When an input cannot be read, or the file cannot be written or is an input.
    pub fn write_single_file(
        &self,
        inputs: &[Input],
        file: impl AsRef<Path>,
        limit: u64,
    ) -> Result<Written, ReportError> {
        let embedded = EmbeddedFiles::new(limit);
        self.load_and_draw(inputs, &embedded, |data, loaded| {
            data.draw_single_file(&embedded, &OneFileSink::new(file.as_ref(), &loaded.files)?, "")
        })
    }

    fn load_and_draw(
        &self,
        inputs: &[Input],
        attachments: &dyn FileSink,
        draw: impl FnOnce(&ReportData<'_>, &LoadedRun) -> Result<Written, ReportError>,
    ) -> Result<Written, ReportError> {
        let mut writer = AttachmentWriter::new(attachments).threads(self.loader.thread_count());
        let mut loaded =
            self.loader.clone().attached_traffic(true).load_with_attachments(inputs, &mut writer, false)?;
        self.history.iter().try_for_each(|(history, window)| loaded.set_against(&**history, window))?;
        let saved = writer.finish(&loaded)?;
        let data = ReportData::of(&loaded)
            .attachments(&saved)
            .include_hooks(self.include_hooks)
            .threads(self.loader.thread_count());
        let written = draw(&self.title.as_deref().into_iter().fold(data, ReportData::title), &loaded)?;
        Ok(Written { verifications: loaded.verifications, ..written })
    }
}
