use std::path::{Path, PathBuf};
use std::{env, fs};

use serde_json::Value;

/// A path under the repository's `fixtures/`.
pub fn fixture(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("the workspace").join("fixtures").join(path)
}

/// A path in the outside data. It panics if that is absent.
pub fn corpus(path: &str) -> PathBuf {
    let path = Path::new(&env::var_os("CUKEPROOF_CORPUS").expect("run `cargo xtask corpus DIR`")).join(path);
    assert!(path.exists(), "{} is absent", path.display());
    path
}

/// The files of a folder whose names end so, in name order. It panics if there are none.
pub fn files(folder: impl AsRef<Path>, ending: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(&folder).expect("a folder").map(|entry| entry.expect("an entry").path());
    let mut paths: Vec<_> = paths.filter(|path| name_of(path).ends_with(ending)).collect();
    assert!(!paths.is_empty(), "{} holds no *{ending}", folder.as_ref().display());
    paths.sort();
    paths
}

/// A file's name.
pub fn name_of(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).expect("a name")
}

/// A file's JSON.
pub fn json(path: impl AsRef<Path>) -> Value {
    serde_json::from_slice(&fs::read(path).expect("a readable file")).expect("JSON")
}

/// A way in which people and their tools save text.
#[derive(Clone, Copy, Debug)]
pub enum Saved {
    /// UTF-8 with a byte order mark.
    Bom,
    /// Windows line ends.
    Crlf,
    /// As PowerShell's `>` writes it.
    Utf16,
    /// With blank lines after the text.
    BlankLines,
    /// With no line feed at the end.
    NoFinalNewline,
}

impl Saved {
    /// Every way.
    pub const ALL: [Saved; 5] = [Saved::Bom, Saved::Crlf, Saved::Utf16, Saved::BlankLines, Saved::NoFinalNewline];

    /// The bytes of `text` when saved so.
    pub fn bytes(self, text: &str) -> Vec<u8> {
        let crlf = text.replace('\n', "\r\n");
        match self {
            Saved::Bom => format!("\u{feff}{text}").into(),
            Saved::Crlf => crlf.into(),
            Saved::Utf16 => format!("\u{feff}{crlf}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Saved::BlankLines => format!("{text}\n  \n\n").into(),
            Saved::NoFinalNewline => text.trim_end().into(),
        }
    }
}
