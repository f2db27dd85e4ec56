use std::fs::File;
use std::io::Read;
use std::path::Path;

use cukeproof_redact::Redaction;
use cukeproof_rollup::inputs::{Contents, InputFile};
use cukeproof_rollup::{AttachmentId, AttachmentSink, messages};
use indexmap::IndexMap;

use crate::error::{CaptureError, Warning};
use crate::lines::{self, Fault, Fields};
use crate::log::LogLine;
use crate::record::Record;
use crate::recorded::{Recorded, Recording};

/// The traffic and test logs that have been read so far. A bad line is skipped with a warning.
#[derive(Debug, Default)]
pub struct Captures {
    pub(crate) redaction: Redaction,
    pub(crate) is_redacted: bool,
    pub(crate) records: Vec<Record>,
    pub(crate) lines: Vec<LogLine>,
    pub(crate) recorded: Recorded,
    /// Whether a line of a log was skipped, which may have been a failure.
    pub(crate) log_has_gaps: bool,
    pub(crate) has_empty_log: bool,
    /// Whether any file of traffic had a line.
    pub(crate) has_traffic: bool,
    /// What to say of the first that had none.
    pub(crate) empty_traffic: Option<Warning>,
    pub(crate) warnings: Vec<Warning>,
}

impl Captures {
    /// Nothing yet. Its secrets are hidden before it is [joined](Self::join), so that nothing later can show them.
    pub fn new(redaction: Redaction) -> Self {
        Captures { redaction, ..Captures::default() }
    }

    /// Reads a file of traffic, in any of the formats.
    ///
    /// # Errors
    /// When it cannot be read.
    pub fn open_traffic(&mut self, path: impl AsRef<Path>) -> Result<(), CaptureError> {
        let file = InputFile::on_disk(path.as_ref()).rereadable().map_err(CaptureError::io(path.as_ref()))?;
        self.read_file(&file)
    }

    /// The same for a file that may be in memory.
    ///
    /// # Errors
    /// When it cannot be read, or is past a limit.
    pub fn read_file(&mut self, file: &InputFile) -> Result<(), CaptureError> {
        let Some(recording) = Recording::of(file) else {
            return self.read_traffic(file.name(), file.open_raw().map_err(CaptureError::io(file.name()))?);
        };
        self.has_traffic = true;
        self.recorded.read(recording, file, None).map_err(CaptureError::io(file.name()))
    }

    /// Reads the file that an attachment names, if it is a HAR or a Playwright trace. Its calls are that attempt's.
    pub fn read_attached(&mut self, id: AttachmentId, file: &InputFile) {
        self.recorded.read_attached(id, file);
    }

    /// Reads a test log.
    ///
    /// # Errors
    /// When it cannot be read.
    pub fn open_tests(&mut self, path: impl AsRef<Path>) -> Result<(), CaptureError> {
        self.read_tests(&path, File::open(&path).map_err(CaptureError::io(path.as_ref()))?)
    }

    /// Reads Kronikol's requests and responses from anywhere, gzipped or not. Warnings call them `name`.
    ///
    /// # Errors
    /// When `input` fails.
    pub fn read_traffic(&mut self, name: impl AsRef<Path>, input: impl Read) -> Result<(), CaptureError> {
        let records = read(name.as_ref(), input, &mut self.warnings, Record::parse)?;
        match records {
            Some(records) => {
                self.records.extend(records);
                self.has_traffic = true;
            }
            None => drop(self.empty_traffic.get_or_insert_with(|| is_empty(name.as_ref()))),
        }
        Ok(())
    }

    /// Reads a test log from anywhere, gzipped or not. Warnings call it `name`.
    ///
    /// # Errors
    /// When `input` fails.
    pub fn read_tests(&mut self, name: impl AsRef<Path>, input: impl Read) -> Result<(), CaptureError> {
        let (name, warnings_before) = (name.as_ref(), self.warnings.len());
        let lines = read(name, input, &mut self.warnings, |fields| LogLine::parse(fields, name))?;
        self.log_has_gaps |= self.warnings.len() > warnings_before;
        self.has_empty_log |= lines.is_none();
        self.warnings.extend(lines.is_none().then(|| is_empty(name)));
        self.lines.extend(lines.into_iter().flatten());
        Ok(())
    }
}

/// Give it to a run's builder, and it reads each HAR and Playwright trace that is attached.
impl AttachmentSink for Captures {
    fn accept(&mut self, id: AttachmentId, attachment: &messages::Attachment) {
        if Recording::may_be_in(attachment)
            && let Some(body) = cukeproof_redact::decode_body(attachment)
        {
            self.read_attached(
                id,
                &InputFile::in_memory(attachment.file_name.as_deref().unwrap_or("an attachment"), &*body),
            );
        }
    }

    fn wants_pictures(&self) -> bool {
        false
    }
}

fn is_empty(name: &Path) -> Warning {
    Warning { message: "the file is empty".to_owned(), path: Some(name.display().to_string()), line: None, count: 1 }
}

/// None if there is no line at all.
fn read<T>(
    name: &Path,
    input: impl Read,
    warnings: &mut Vec<Warning>,
    parse: impl Fn(&Fields) -> Result<Option<T>, Fault>,
) -> Result<Option<Vec<T>>, CaptureError> {
    let mut parsed = None;
    let mut faults: IndexMap<Fault, (u64, u64)> = IndexMap::new();
    for line in lines::numbered(Contents::new(input).map_err(CaptureError::io(name))?) {
        let parsed = parsed.get_or_insert_with(Vec::new);
        let (number, text) = line.map_err(CaptureError::io(name))?;
        match Fields::parse(&text).and_then(|fields| parse(&fields)) {
            Ok(item) => parsed.extend(item),
            Err(fault) => faults.entry(fault).or_insert((number, 0)).1 += 1,
        }
    }
    warnings.extend(faults.into_iter().map(|(fault, (line, count))| Warning {
        message: format!("this line is skipped, because {fault}"),
        path: Some(name.display().to_string()),
        line: Some(line),
        count,
    }));
    Ok(parsed)
}
