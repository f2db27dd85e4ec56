//! Finds the file that an attachment names, within the folders that may be published.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use cukeproof_rollup::Input;
use cukeproof_rollup::inputs::InputFile;
use percent_encoding::percent_decode_str;

/// The folders from which the files that attachments name may be taken. By default there are none.
#[derive(Clone, Debug, Default)]
pub struct AttachedFiles {
    base: Option<PathBuf>,
    /// Each input's folder, by the input's name.
    folders: HashMap<PathBuf, PathBuf>,
}

/// Why the file that an attachment names is not given out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Withheld {
    /// It is not there, or lies elsewhere.
    #[error("its file is not within the input's folder or the attachments base")]
    Outside,
    /// Its name, or that of a folder on the way to it, starts with a dot.
    #[error("its file is a hidden one")]
    Hidden,
}

impl AttachedFiles {
    /// No folders.
    pub fn new() -> Self {
        Self::default()
    }

    /// Each input's own folder.
    pub fn beside(inputs: &[Input]) -> Self {
        let mut files = Self::new();
        inputs.iter().flat_map(|input| input.files()).for_each(|file| files.allow_beside(&file));
        files
    }

    /// Lets every input's attachments take files from within `folder`.
    ///
    /// # Errors
    /// When it is not there.
    pub fn allow_base(&mut self, folder: &Path) -> io::Result<()> {
        self.base = Some(folder.canonicalize()?);
        Ok(())
    }

    /// Lets an input's attachments take files from within its own folder. A pipe or bytes in memory have none.
    pub fn allow_beside(&mut self, input: &InputFile) {
        let path = input.disk_path().filter(|path| path.is_file());
        let folder = path.and_then(|path| std::path::absolute(path).ok()?.parent()?.canonicalize().ok());
        self.folders.extend(folder.map(|folder| (input.name().to_owned(), folder)));
    }

    /// The file at a path or `file:` URL that the input of this name gives. Links are followed first, so that
    /// none leads out of the folders allowed.
    ///
    /// # Errors
    /// When there is none that may be published.
    pub fn find(&self, location: &str, input: &Path) -> Result<InputFile, Withheld> {
        let written = location.strip_prefix("file://").unwrap_or(location).replace('\\', "/");
        // `file:///C:/a` is `C:/a`, and `//host/a` would be fetched from that host.
        let written = written.strip_prefix('/').filter(|it| it.get(1..2) == Some(":")).unwrap_or(&written);
        let spellings = [written.into(), percent_decode_str(written).decode_utf8_lossy()];
        let spellings = spellings.iter().filter(|it| !it.replace('\\', "/").starts_with("//"));
        let roots: Vec<_> = self.base.iter().chain(self.folders.get(input)).collect();
        let candidates =
            spellings.flat_map(|it| roots.iter().filter_map(move |root| root.join(&**it).canonicalize().ok()));
        let mut allowed = candidates.filter(|path| path.is_file() && roots.iter().any(|root| path.starts_with(root)));
        let path = allowed.next().ok_or(Withheld::Outside)?;
        let is_plain = |within: &Path| within.iter().all(|part| !part.as_encoded_bytes().starts_with(b"."));
        let is_visible = roots.iter().any(|root| path.strip_prefix(root).is_ok_and(is_plain));
        if is_visible { Ok(InputFile::on_disk(path)) } else { Err(Withheld::Hidden) }
    }
}
