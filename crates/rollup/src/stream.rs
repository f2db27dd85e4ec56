//! One input's bytes as messages, whichever format they are in.

use std::io::{self, Read};
use std::num::NonZeroUsize;

use cukeproof_cucumber_json::{Conversion, ConvertError, Converter};
use cukeproof_inputs::{Contents, Format, Results};
use cukeproof_messages::{Message, ProblemKind, ReadError, ReadLog, Reader};

use crate::{OpenError, Warning};

/// Gets each message with its line.
pub(crate) type Visit<'a> = &'a mut (dyn FnMut(u64, Message) + Send);

type LocalVisit<'a> = &'a mut dyn FnMut(u64, Message);

#[derive(Clone, Copy, Debug)]
pub(crate) struct ReadOptions {
    pub strict: bool,
    pub compact: bool,
    pub attachment_bodies: bool,
    pub picture_bodies: bool,
    pub match_arguments: bool,
    pub threads: NonZeroUsize,
}

impl Default for ReadOptions {
    fn default() -> Self {
        ReadOptions {
            strict: false,
            compact: false,
            attachment_bodies: false,
            picture_bodies: true,
            match_arguments: false,
            threads: NonZeroUsize::MIN,
        }
    }
}

/// What was learnt of an input, besides its messages.
#[derive(Debug, Default)]
pub(crate) struct StreamLog {
    pub log: ReadLog,
    pub warnings: Vec<Warning>,
    pub is_cucumber_json: bool,
    pub is_of_partial_run: bool,
    /// The line in which the input ends.
    pub cut_short_at: Option<u64>,
    /// The first other line that was passed over, and looks like a message.
    pub lost_line: Option<u64>,
    /// Why the end could not be unpacked.
    pub damage: Option<String>,
}

impl ReadOptions {
    pub fn read(self, name: &str, input: &mut (dyn Read + Send), visit: Visit<'_>) -> Result<StreamLog, OpenError> {
        let convert = |converter: Converter, input: &mut _, mut visit: Visit<'_>, log: &mut _| match self.threads.get()
        {
            1 => converter.convert(input, counting(log, &mut visit)),
            _ => converter.convert_parallel(input, counting(log, &mut visit)),
        };
        self.read_with(name, input, visit, convert, |reader, visit| {
            reader.read_parallel(self.threads, |entry| visit(entry.line, entry.message))
        })
    }

    pub fn read_on_this_thread(
        self,
        name: &str,
        input: impl Read,
        visit: LocalVisit<'_>,
    ) -> Result<StreamLog, OpenError> {
        let convert =
            |converter: Converter, input: &mut _, visit, log: &mut _| converter.convert(input, counting(log, visit));
        self.read_with(name, input, visit, convert, |mut reader, visit| {
            reader.try_for_each(|entry| entry.map(|entry| visit(entry.line, entry.message)))?;
            Ok(reader.finish())
        })
    }

    fn read_with<R: Read, V: FnMut(u64, Message)>(
        self,
        name: &str,
        input: R,
        visit: V,
        convert: impl FnOnce(Converter, &mut UntilDamaged<R>, V, &mut ReadLog) -> Result<Conversion, ConvertError>,
        drive: impl FnOnce(Reader<&mut UntilDamaged<R>>, V) -> Result<ReadLog, ReadError>,
    ) -> Result<StreamLog, OpenError> {
        let unreadable = |source| OpenError::Stream { name: name.to_owned(), source };
        let contents = Contents::new(input).map_err(|error| unreadable(error.into()))?;
        let is_gzip = contents.is_gzip();
        let (format, contents) = contents.into_results().map_err(|error| unreadable(error.into()))?;
        let is_cucumber_json = match format {
            Format::CucumberJson | Format::EmptyList => true,
            // The reader says what is wrong with each line of these.
            Format::Messages | Format::Empty | Format::Text | Format::OtherJson | Format::EnvelopeRemnant => false,
            _ => return Err(OpenError::Unsupported { name: name.to_owned(), format }),
        };
        let mut input = UntilDamaged { contents, is_gzip, damage: None };
        let read = if is_cucumber_json {
            let converter = Converter::new()
                .keep_attachment_bodies(self.attachment_bodies)
                .keep_picture_bodies(self.picture_bodies)
                .share_repeated_steps(self.compact);
            let mut log = ReadLog::default();
            let conversion = convert(converter, &mut input, visit, &mut log);
            let conversion = conversion.map_err(|cause| OpenError::CucumberJson { name: name.to_owned(), cause })?;
            StreamLog::of_conversion(name, log, &conversion)
        } else {
            let reader = Reader::new(&mut input)
                .strict(self.strict)
                .keep_attachment_bodies(self.attachment_bodies)
                .keep_picture_bodies(self.picture_bodies)
                .keep_match_arguments(self.match_arguments);
            StreamLog::of_messages(name, drive(reader, visit).map_err(unreadable)?)
        };
        Ok(StreamLog { damage: input.damage, ..read })
    }
}

fn counting(log: &mut ReadLog, mut visit: impl FnMut(u64, Message)) -> impl FnMut(u64, Message) {
    move |line, message| {
        log.count(&message);
        visit(line, message);
    }
}

impl StreamLog {
    fn of_conversion(name: &str, log: ReadLog, conversion: &Conversion) -> StreamLog {
        let warnings = conversion
            .warnings
            .iter()
            .map(|it| Warning { count: it.count, ..Warning::new(name, it.line, it.to_string()) });
        let cut_short_at = conversion.cut_short_at;
        StreamLog {
            log,
            warnings: warnings.collect(),
            is_cucumber_json: true,
            cut_short_at,
            lost_line: conversion.lost_line,
            is_of_partial_run: conversion.is_of_partial_run,
            ..StreamLog::default()
        }
    }

    fn of_messages(name: &str, log: ReadLog) -> StreamLog {
        let mut read = StreamLog::default();
        for problem in log.problems() {
            let line = problem.lines.first().copied();
            if problem.kind == ProblemKind::CutShort {
                read.cut_short_at = line;
            } else if problem.may_have_lost_message {
                read.lost_line = read.lost_line.or(line);
            }
            read.warnings.push(Warning { count: problem.count, ..Warning::new(name, line, problem.to_string()) });
        }
        StreamLog { log, ..read }
    }
}

/// Ends where gzip is damaged, so that what came before still counts.
struct UntilDamaged<R> {
    contents: Results<R>,
    is_gzip: bool,
    damage: Option<String>,
}

impl<R: Read> Read for UntilDamaged<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.damage.is_some() {
            return Ok(0);
        }
        self.contents.read(buffer).or_else(|error| {
            if !self.is_gzip || error.kind() != io::ErrorKind::InvalidData {
                return Err(error);
            }
            self.damage = Some(error.to_string());
            Ok(0)
        })
    }
}
