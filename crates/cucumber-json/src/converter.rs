use std::io::Read;

use cukeproof_messages::Message;

use crate::case::{Case, Cases};
use crate::element::{Element, Heading, Kind};
use crate::emit::Emitter;
use crate::limits::{ITEMS_IN_A_FEATURE, ITEMS_IN_A_FILE, Size, TEXT_IN_A_FILE};
use crate::read::{End, Item, KeptBodies, Parser, raw};
use crate::{Conversion, ConvertError, Dialect, FeatureNotes, markers, pipeline, status};

/// Attachments wait for the end of their feature until their bodies pass this many bytes.
const HELD_BODY_BYTES: usize = 128 << 10;

/// Turns Cucumber JSON into messages, in one pass.
///
/// It holds one feature's steps at a time. It holds the text of a few scenarios, and 128 KiB of attachments
/// more if it is asked to keep their bodies.
#[derive(Clone, Copy, Debug)]
pub struct Converter {
    bodies: KeptBodies,
    share_repeated_steps: bool,
}

impl Default for Converter {
    fn default() -> Self {
        Converter { bodies: KeptBodies { any: false, pictures: true }, share_repeated_steps: false }
    }
}

impl Converter {
    /// A converter that leaves attachments' bodies empty.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether attachments have their bodies.
    #[must_use]
    pub fn keep_attachment_bodies(self, keep: bool) -> Self {
        Converter { bodies: KeptBodies { any: keep, ..self.bodies }, ..self }
    }

    /// Whether the [bodies that are kept](Self::keep_attachment_bodies) include those of pictures and videos, as they
    /// do by default.
    #[must_use]
    pub fn keep_picture_bodies(self, keep: bool) -> Self {
        Converter { bodies: KeptBodies { pictures: keep, ..self.bodies }, ..self }
    }

    /// Whether a document leaves out the steps of a scenario that has the lines and keywords of the one before it, as
    /// an outline's rows have. Its pickle then has its own text, and names the earlier scenario's steps and tags. That saves
    /// much memory.
    #[must_use]
    pub fn share_repeated_steps(self, share: bool) -> Self {
        Converter { share_repeated_steps: share, ..self }
    }

    /// Gives `visit` each message, with the line in the file of the feature or scenario that it came from.
    ///
    /// Files that were joined end to end are read as one, and other text after each is passed over.
    /// A file that is cut short is no error:
    /// see [`Conversion::cut_short_at`].
    ///
    /// # Errors
    /// When `input` fails or is not Cucumber JSON.
    pub fn convert(&self, input: impl Read, mut visit: impl FnMut(u64, Message)) -> Result<Conversion, ConvertError> {
        self.convert_on_this_thread(&mut cukeproof_text::decode(input), &mut visit)
    }

    /// Not generic, so that it is compiled once, with this crate.
    fn convert_on_this_thread(
        &self,
        input: &mut dyn Read,
        visit: &mut dyn FnMut(u64, Message),
    ) -> Result<Conversion, ConvertError> {
        let (mut parser, mut file) = (Parser::new(input, self.bodies), self.begin(visit));
        while let Some((line, item)) = parser.next().transpose()? {
            file.accept(line, item)?;
        }
        Ok(file.finish(parser.end()))
    }

    /// The same on two threads, either of which may call `visit`.
    ///
    /// # Errors
    /// As [`convert`](Self::convert).
    pub fn convert_parallel(
        &self,
        input: impl Read + Send,
        mut visit: impl FnMut(u64, Message) + Send,
    ) -> Result<Conversion, ConvertError> {
        self.convert_on_two_threads(&mut cukeproof_text::decode(input), &mut visit)
    }

    fn convert_on_two_threads(
        &self,
        input: &mut (dyn Read + Send),
        visit: &mut (dyn FnMut(u64, Message) + Send),
    ) -> Result<Conversion, ConvertError> {
        let mut file = self.begin(visit);
        let end = pipeline::read(Parser::new(input, self.bodies), |line, item| file.accept(line, item))?;
        Ok(file.finish(end))
    }

    fn begin<V: FnMut(u64, Message)>(&self, visit: V) -> FileInProgress<V> {
        FileInProgress {
            emitter: Emitter::new(visit, self.share_repeated_steps),
            cases: Cases::default(),
            conversion: Conversion::default(),
            notes: FeatureNotes::default(),
            size: Size::default(),
            items_before_feature: 0,
            held_bytes: 0,
            results_missing: false,
            run_failures: Vec::new(),
            awaiting_status: Vec::new(),
        }
    }
}

struct FileInProgress<V> {
    emitter: Emitter<V>,
    cases: Cases,
    conversion: Conversion,
    /// Those of the feature that is being read.
    notes: FeatureNotes,
    size: Size,
    items_before_feature: usize,
    held_bytes: usize,
    results_missing: bool,
    /// The failures that are no scenario's.
    run_failures: Vec<String>,
    /// A scenario of behave's without a status, and the backgrounds after it. behave puts the status of the last
    /// scenario before a rule on that rule's background.
    awaiting_status: Vec<Element>,
}

impl<V: FnMut(u64, Message)> FileInProgress<V> {
    fn accept(&mut self, line: u64, item: Item) -> Result<(), ConvertError> {
        let added = match item {
            Item::Element(element, _) => self.element(line, element),
            Item::Feature(feature) => self.feature(line, feature),
        };
        added.map_err(|limit| ConvertError::TooLarge { line, limit })
    }

    fn element(&mut self, line: u64, raw: raw::Element) -> Result<(), &'static str> {
        let element = Element::new(line, raw);
        element.add_size_to(&mut self.size);
        self.check_size()?;
        if self.conversion.dialect == Dialect::Unknown {
            self.conversion.dialect = element.dialect;
        }
        self.notes.hides_rows |= element.dialect == Dialect::Webdriverio;
        if element.dialect.drops_results() {
            self.notes.lossy_producer.get_or_insert_with(|| element.dialect.to_string());
        }
        if element.has_unknown_status() {
            self.conversion.warn(line, "a result has a status that is not known to mean passed, skipped or failed");
        }
        let is_background = matches!(element.kind, Kind::Background);
        if let Some(scenario) = self.awaiting_status.first_mut().filter(|_| is_background) {
            if !element.stated_status.is_empty() {
                scenario.apply_stated_status(&element.stated_status, None);
            }
            self.awaiting_status.push(element);
            return Ok(());
        }
        self.add_awaiting();
        if element.dialect == Dialect::Behave && !is_background && element.stated_status.is_empty() {
            self.awaiting_status.push(element);
        } else {
            self.add(element);
        }
        Ok(())
    }

    fn feature(&mut self, line: u64, raw: raw::Feature) -> Result<(), &'static str> {
        let (heading, mut notes) = (Heading::of_feature(&raw), std::mem::take(&mut self.notes));
        heading.add_size_to(&mut self.size);
        self.check_size()?;
        self.items_before_feature = self.size.items;
        self.add_awaiting();
        let cases = self.cases.finish_feature();
        self.held_bytes = 0;
        if raw.uri.as_str() == markers::RUN_FEATURE_URI {
            cases.iter().for_each(|case| self.add_run_failure(case));
            return Ok(());
        }
        for case in cases.iter().filter(|case| case.attempts.is_empty() && !case.is_unselected) {
            self.results_missing = true;
            self.conversion.warn(case.file_line, "the file has no result for a row of an outline");
        }
        let stated = raw.status.as_str();
        if status::is_failure(status::parse(stated))
            && (status::names_a_hook(stated) || !cases.iter().any(|case| case.has_failure()))
        {
            self.run_failures.push(format!("the feature \"{}\" has the status {stated}", heading.name));
        }
        (notes.is_converted, notes.environment) = (true, raw.browser().map(str::to_owned));
        notes.rows = cases.iter().enumerate().filter(|(_, case)| case.is_row).map(|(place, _)| place).collect();
        self.emitter.feature(line, &raw.path(), raw.language.as_str(), &heading, &notes, cases);
        Ok(())
    }

    fn check_size(&self) -> Result<(), &'static str> {
        ITEMS_IN_A_FEATURE.check(self.size.items - self.items_before_feature)?;
        ITEMS_IN_A_FILE.check(self.size.items)?;
        TEXT_IN_A_FILE.check(self.size.text_bytes)
    }

    fn add(&mut self, element: Element) {
        self.held_bytes += element.body_bytes();
        self.cases.add(element);
        if self.held_bytes > HELD_BODY_BYTES {
            self.emitter.attachments_of(self.cases.as_mut_slice());
            self.held_bytes = 0;
        }
    }

    fn add_awaiting(&mut self) {
        for element in std::mem::take(&mut self.awaiting_status) {
            self.add(element);
        }
    }

    fn add_run_failure(&mut self, case: &Case) {
        if case.element_id == markers::INCOMPLETE_RUN_ID {
            self.results_missing = true;
            self.conversion.warn(case.file_line, "the run that this file was made from is incomplete");
        } else if case.element_id == markers::PARTIAL_RUN_ID {
            self.conversion.is_of_partial_run = true;
        } else {
            self.run_failures.push(case.heading.name.clone());
        }
    }

    fn finish(mut self, end: End) -> Conversion {
        self.emitter.run_started(end.line);
        self.conversion.lost_line = end.lost_line;
        if end.is_cut_short {
            self.conversion.cut_short_at = Some(end.line);
            self.conversion.warn(end.line, "the file was cut short");
        }
        let failure = Some(self.run_failures.join("\n")).filter(|_| !self.run_failures.is_empty());
        if failure.is_some() || !(end.is_cut_short || self.results_missing) {
            self.emitter.run_finished(end.line, failure);
        }
        self.conversion
    }
}
