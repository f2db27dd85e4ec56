//! Reads `cukeproof-registry.toml`.

use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

use cukeproof_rollup::inputs::InputFile;
use cukeproof_verify::{Release, Signer, Suite};
use foldhash::HashSet;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Spanned;

use super::manifest::{ListedProvider, Manifest, ManifestError};
use crate::identity::{Identity, slug};

const MOST_BYTES: u64 = 4 << 20;

/// Read first, so that a later version is refused for its version and not for a field that it added.
#[derive(Deserialize)]
struct Header {
    version: Option<u32>,
}

/// An unknown field is refused: a misspelled `key` would otherwise ask for no signer at all.
#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
struct Document {
    #[serde(rename = "version")]
    _version: u32,
    suites: Option<Spanned<Vec<Spanned<String>>>>,
    stale_after_days: Option<u32>,
    #[serde(default)]
    listed_only: bool,
    #[serde(default)]
    entry: Vec<EntryTable>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
struct EntryTable {
    id: Spanned<String>,
    name: String,
    language: String,
    configuration: Option<String>,
    key: Option<Spanned<String>>,
    certificate_identity: Option<String>,
    certificate_oidc_issuer: Option<String>,
}

/// A manifest's text, and the folder in which it may name files.
struct Source<'a> {
    name: &'a str,
    text: &'a str,
    folder: Option<&'a Path>,
}

impl Manifest {
    /// Reads a manifest that names no file: its keys are written out, and its suites are official releases.
    ///
    /// # Errors
    /// When it is malformed, names a file, or has another version.
    pub fn parse(text: &str) -> Result<Manifest, ManifestError> {
        parse(Manifest::FILE_NAME, text, None)
    }

    /// Reads a manifest, with the keys and suites that it names within its folder.
    ///
    /// # Errors
    /// When it or one of those cannot be read, it is malformed, or it has another version.
    pub fn open(path: impl AsRef<Path>) -> Result<Manifest, ManifestError> {
        let path = path.as_ref();
        let text = read_text(path);
        let text = text.map_err(|cause| ManifestError::Unreadable { path: path.to_owned(), cause })?;
        let folder = path.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let mut manifest = parse(&path.display().to_string(), &text, Some(folder))?;
        manifest.files.push(path.to_owned());
        Ok(manifest)
    }
}

fn read_text(path: impl Into<PathBuf>) -> io::Result<String> {
    Ok(InputFile::on_disk(path).read_text(MOST_BYTES)?)
}

fn parse(name: &str, text: &str, folder: Option<&Path>) -> Result<Manifest, ManifestError> {
    let source = Source { name, text, folder };
    let Header { version } = source.deserialize()?;
    let version =
        version.ok_or_else(|| source.fault(0..0, format!("it must start with `version = {}`", Manifest::VERSION)))?;
    if version != Manifest::VERSION {
        return Err(ManifestError::Version { name: name.to_owned(), version });
    }
    let document: Document = source.deserialize()?;
    let mut manifest = Manifest {
        name: name.to_owned(),
        suites: document.suites.map_or(Ok(Vec::new()), |names| source.suites(&names))?,
        stale_after_days: document.stale_after_days,
        listed_only: document.listed_only,
        ..Manifest::default()
    };
    let mut ids = HashSet::default();
    for table in &document.entry {
        let listed = source.entry(table)?;
        manifest.files.extend(table.key.as_ref().and_then(|key| source.within_folder(key.get_ref()).ok()));
        if !ids.insert(table.id.get_ref()) {
            return Err(source.fault(table.id.span(), format!("two entries have the id `{}`", listed.id)));
        }
        if let Some(earlier) = manifest.entries.insert(listed.identity.clone(), listed) {
            let message = format!("{} already has the entry `{}`", earlier.identity, earlier.id);
            return Err(source.fault(table.id.span(), message));
        }
    }
    Ok(manifest)
}

impl Source<'_> {
    fn deserialize<T: DeserializeOwned>(&self) -> Result<T, ManifestError> {
        toml::from_str(self.text).map_err(|error| self.fault(error.span().unwrap_or_default(), error.message()))
    }

    fn fault(&self, span: Range<usize>, message: impl Into<String>) -> ManifestError {
        let line = 1 + self.text.bytes().take(span.start).filter(|byte| *byte == b'\n').count();
        ManifestError::Malformed { name: self.name.to_owned(), line, message: message.into() }
    }

    fn entry(&self, table: &EntryTable) -> Result<ListedProvider, ManifestError> {
        let id = table.id.get_ref();
        // No address that is made from an identity has this form, so the two kinds never meet.
        if slug(id) != *id {
            let rule = "up to 48 lower-case letters and digits, with single hyphens between them";
            return Err(self.fault(table.id.span(), format!("the id `{id}` must be {rule}")));
        }
        let signer = match (&table.key, &table.certificate_identity, &table.certificate_oidc_issuer) {
            (None, None, None) => None,
            (Some(key), None, None) => Some(self.key(key.get_ref()).map_err(|why| self.fault(key.span(), why))?),
            (None, Some(identity), Some(issuer)) => {
                let signer = Signer::keyless(identity, issuer);
                Some(signer.map_err(|why| self.fault(table.id.span(), format!("the signer of `{id}`: {why}")))?)
            }
            _ => {
                let rule = "either `key`, or `certificate-identity` with `certificate-oidc-issuer`";
                return Err(self.fault(table.id.span(), format!("the signer of `{id}` must be {rule}")));
            }
        };
        let identity = Identity::new(&table.name, &table.language, table.configuration.as_deref());
        Ok(ListedProvider { id: id.clone(), identity, signer })
    }

    fn key(&self, key: &str) -> Result<Signer, String> {
        if key.trim_start().starts_with("-----BEGIN") {
            return Signer::key(key).map_err(|error| format!("cannot use the key: {error}"));
        }
        let pem = self.within_folder(key).and_then(read_text);
        let pem = pem.map_err(|error| format!("cannot read the key {key}: {error}"))?;
        Signer::key(&pem).map_err(|error| format!("cannot use the key {key}: {error}"))
    }

    fn suites(&self, names: &Spanned<Vec<Spanned<String>>>) -> Result<Vec<Suite>, ManifestError> {
        if names.get_ref().is_empty() {
            return Err(self.fault(names.span(), "`suites` is empty; leave it out to accept any suite"));
        }
        let suite = |name: &Spanned<String>| self.suite(name.get_ref()).map_err(|why| self.fault(name.span(), why));
        names.get_ref().iter().map(suite).collect()
    }

    /// A folder comes first, since the end of its name may be that of the release it was edited from.
    fn suite(&self, name: &str) -> Result<Suite, String> {
        match (self.within_folder(name), Release::named(name)) {
            (Ok(folder), _) => Suite::open(folder).map_err(|error| error.to_string()),
            (Err(_), Some(release)) => Ok(release.into()),
            (Err(error), None) => {
                let known: Vec<_> = Release::all().iter().map(Release::name).collect();
                Err(format!("the suite `{name}` is no official release ({}), nor a folder: {error}", known.join(", ")))
            }
        }
    }

    fn within_folder(&self, name: &str) -> io::Result<PathBuf> {
        let folder = self.folder.ok_or_else(|| io::Error::other("the manifest was not read from a folder"))?;
        let path = folder.join(name.replace('\\', "/")).canonicalize()?;
        if path.starts_with(folder.canonicalize()?) {
            Ok(path)
        } else {
            Err(io::Error::other("it lies outside the manifest's folder"))
        }
    }
}
