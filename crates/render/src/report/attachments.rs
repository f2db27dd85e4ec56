//! Writes attachments to `attachments/` as they are read, once for each content.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use cukeproof_captures::{Joined, LoggedFile, TestIds, decode_body};
use cukeproof_envelope::{Digest, DigestReader, write_atomically};
use cukeproof_messages as messages;
use cukeproof_rollup::{Attachment, AttachmentId, AttachmentSink, Run, RunHook, Shard};
use indexmap::IndexMap;
use percent_encoding::percent_decode_str;

use super::ReportError;
use super::media::{Format, Medium};
use crate::html::is_web_url;

pub(super) const FOLDER: &str = "attachments";
const HASH_DIGITS: usize = 24;
/// So much of a text is shown in the page.
const PREVIEW_BYTES: usize = 4096;

const NOT_BASE64: &str = "its body is not Base64";
const NOT_FOUND: &str = "its file is not within the input's folder or the attachments base";
const HIDDEN: &str = "its file is a hidden one";
const UNREADABLE: &str = "its file cannot be read";

/// What became of an attachment's content.
#[derive(Clone, Debug)]
pub(super) enum Content {
    /// `file` is its name in the folder, and is None for a log line that `preview` holds whole.
    Saved {
        file: Option<String>,
        medium: Medium,
        bytes: u64,
        preview: Option<String>,
    },
    Web(String),
    Missing(&'static str),
}

pub(super) struct Store {
    folder: PathBuf,
    base: Option<PathBuf>,
    distrustful: bool,
    test_ids: TestIds,
    of_messages: HashMap<AttachmentId, Content>,
    of_logs: HashMap<(PathBuf, String), Content>,
    files: HashSet<String>,
    /// For each reason why content is missing, the first name and the count.
    missing: IndexMap<&'static str, (String, usize)>,
    /// A sink cannot fail, so the first error waits here.
    failure: Option<ReportError>,
}

impl AttachmentSink for Store {
    fn accept(&mut self, id: AttachmentId, attachment: &messages::Attachment) {
        let name = attachment.file_name.as_deref();
        if TestIds::is_id(name) {
            return self.test_ids.accept(id, attachment);
        }
        let is_elsewhere = attachment.body.is_empty() && attachment.url.as_ref().is_some_and(|url| !url.is_empty());
        if is_elsewhere || self.failure.is_some() {
            return;
        }
        let format = Format::of(&attachment.media_type, name.unwrap_or_default());
        let content = match decode_body(attachment) {
            Some(body) => self.save(format, || Ok(&*body)),
            None => Ok(self.miss(name.unwrap_or(&attachment.media_type), NOT_BASE64)),
        };
        match content {
            Ok(content) => drop(self.of_messages.insert(id, content)),
            Err(error) => self.failure = Some(error),
        }
    }
}

impl Store {
    pub fn new(report_folder: &Path, base: Option<&Path>) -> Result<Store, ReportError> {
        Ok(Store {
            folder: report_folder.join(FOLDER),
            base: base.map(|base| base.canonicalize().map_err(ReportError::folder(base))).transpose()?,
            distrustful: false,
            test_ids: TestIds::new(),
            of_messages: HashMap::new(),
            of_logs: HashMap::new(),
            files: HashSet::new(),
            missing: IndexMap::new(),
            failure: None,
        })
    }

    /// For a stranger's report on a shared site, where even an SVG file that nothing links to could be abused.
    pub fn distrustful(self) -> Store {
        Store { distrustful: true, ..self }
    }

    pub fn test_ids(&self) -> &TestIds {
        &self.test_ids
    }

    /// None for a test id, which is not shown.
    pub fn of_message(&self, attachment: &Attachment) -> Option<&Content> {
        self.of_messages.get(&attachment.id)
    }

    pub fn of_log(&self, file: &LoggedFile) -> Option<&Content> {
        self.of_logs.get(&(file.log.clone(), file.location.clone()))
    }

    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.missing.iter().map(|(reason, (name, count))| {
            let more = if *count > 1 { format!(" (and {} more like it)", count - 1) } else { String::new() };
            format!("the attachment \"{name:.200}\" is left out, because {reason}{more}")
        })
    }

    /// Copies the files that attachments name instead of holding. Call it once the run is read.
    pub fn copy_named_files(&mut self, run: &Run, joined: &Joined) -> Result<(), ReportError> {
        self.failure.take().map_or(Ok(()), Err)?;
        let of_hooks = |shard: &'_ Shard| {
            shard.run_hooks().iter().flat_map(|it: &RunHook| it.attachments.clone()).collect::<Vec<_>>()
        };
        for shard in run.shards() {
            self.copy_for(shard, shard.attachments().iter().chain(&of_hooks(shard)))?;
        }
        let mut logged: Vec<_> = joined.tests().iter().flat_map(|it| &it.attempts).map(|it| &it.evidence).collect();
        for scenario in run.scenarios() {
            for (index, attempt) in scenario.attempts().enumerate() {
                let of_steps = attempt.steps().flat_map(|step| step.attachments());
                self.copy_for(scenario.shard(), of_steps.chain(attempt.attachments()))?;
                logged.extend(joined.evidence(scenario, index));
            }
        }
        for file in logged.into_iter().flat_map(|evidence| &evidence.files) {
            let format = Format::of(file.media_type.as_deref().unwrap_or_default(), &file.location);
            let content = self.copy(&file.location, &file.log, format)?;
            self.of_logs.insert((file.log.clone(), file.location.clone()), content);
        }
        Ok(())
    }

    /// Removes what an earlier report saved and this one does not use. Only a file named for its content is ours.
    pub fn remove_stale(&self) {
        for entry in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            let (name, path) = (entry.file_name().to_string_lossy().into_owned(), entry.path());
            let is_ours = || File::open(&path).and_then(digest).is_ok_and(|(it, _)| name.starts_with(&stem(&it)));
            if !self.files.contains(&name) && name.find('.') == Some(HASH_DIGITS) && path.is_file() && is_ours() {
                fs::remove_file(&path).ok();
            }
        }
    }

    fn copy_for<'a>(&mut self, shard: &Shard, all: impl Iterator<Item = &'a Attachment>) -> Result<(), ReportError> {
        for attachment in all.filter(|attachment| !TestIds::is_id(attachment.file_name.as_deref())) {
            if let Some(url) = attachment.url.as_ref().filter(|_| !self.of_messages.contains_key(&attachment.id)) {
                let content = self.copy(url, Path::new(shard.name()), Format::of(&attachment.media_type, url))?;
                self.of_messages.insert(attachment.id, content);
            }
        }
        Ok(())
    }

    fn copy(&mut self, location: &str, input: &Path, format: Format) -> Result<Content, ReportError> {
        if is_web_url(location) {
            return Ok(Content::Web(location.to_owned()));
        }
        let content = match self.locate(location, input) {
            Ok(path) => self.save(format, || File::open(&path))?,
            Err(reason) => Content::Missing(reason),
        };
        let Content::Missing(reason) = content else { return Ok(content) };
        Ok(self.miss(location.rsplit(['/', '\\']).next().unwrap_or_default(), reason))
    }

    /// Links are followed first, so that none leads out of the folders allowed.
    fn locate(&self, location: &str, input: &Path) -> Result<PathBuf, &'static str> {
        let written = location.strip_prefix("file://").unwrap_or(location).replace('\\', "/");
        // `file:///C:/a` is `C:/a`, and `//host/a` would be fetched from that host.
        let written = written.strip_prefix('/').filter(|it| it.get(1..2) == Some(":")).unwrap_or(&written);
        let spellings = [written.into(), percent_decode_str(written).decode_utf8_lossy()];
        let spellings = spellings.iter().filter(|it| !it.replace('\\', "/").starts_with("//"));
        let folder = input.is_file().then(|| std::path::absolute(input).ok()?.parent()?.canonicalize().ok()).flatten();
        let roots: Vec<&PathBuf> = self.base.iter().chain(&folder).collect();
        let candidates =
            spellings.flat_map(|it| roots.iter().filter_map(move |root| root.join(&**it).canonicalize().ok()));
        let mut allowed = candidates.filter(|path| path.is_file() && roots.iter().any(|root| path.starts_with(root)));
        let path = allowed.next().ok_or(NOT_FOUND)?;
        let is_plain = |within: &Path| within.iter().all(|part| !part.as_encoded_bytes().starts_with(b"."));
        if roots.iter().any(|root| path.strip_prefix(root).is_ok_and(is_plain)) { Ok(path) } else { Err(HIDDEN) }
    }

    fn save<R: Read>(&mut self, format: Format, open: impl Fn() -> io::Result<R>) -> Result<Content, ReportError> {
        let Format { extension, medium } =
            if self.distrustful && format.medium == Medium::Vector { Format::VECTOR_AS_TEXT } else { format };
        let Ok((digest, bytes)) = open().and_then(digest) else { return Ok(Content::Missing(UNREADABLE)) };
        let is_text = matches!(medium, Medium::Text | Medium::Log | Medium::Links);
        let preview = is_text.then(|| open().and_then(head).ok()).flatten();
        if matches!(medium, Medium::Log | Medium::Links) && bytes <= PREVIEW_BYTES as u64 {
            return Ok(Content::Saved { file: None, medium, bytes, preview });
        }
        let file = format!("{}.{extension}", stem(&digest));
        if self.files.insert(file.clone()) {
            fs::create_dir_all(&self.folder).map_err(ReportError::folder(&self.folder))?;
            write_atomically(self.folder.join(&file), |out| io::copy(&mut open()?, out).map(drop))?;
        }
        Ok(Content::Saved { file: Some(file), medium, bytes, preview })
    }

    fn miss(&mut self, name: &str, reason: &'static str) -> Content {
        self.missing.entry(reason).or_insert_with(|| (name.to_owned(), 0)).1 += 1;
        Content::Missing(reason)
    }
}

fn digest(content: impl Read) -> io::Result<(Digest, u64)> {
    let mut reader = DigestReader::new(content);
    let bytes = io::copy(&mut reader, &mut io::sink())?;
    Ok((reader.finish(), bytes))
}

fn stem(digest: &Digest) -> String {
    digest.to_string().trim_start_matches("sha256:").chars().take(HASH_DIGITS).collect()
}

fn head(content: impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    content.take(PREVIEW_BYTES as u64).read_to_end(&mut bytes)?;
    let text = String::from_utf8_lossy(&bytes);
    Ok(if bytes.len() == PREVIEW_BYTES { format!("{}…", text.trim_end_matches('\u{fffd}')) } else { text.into() })
}
