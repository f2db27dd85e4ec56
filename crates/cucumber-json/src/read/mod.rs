//! Parses the JSON as it arrives, and hands over each element before the next is read.

mod lines;
pub(crate) mod raw;
mod values;

use std::fmt;
use std::io::{self, BufRead, BufReader, Read};
use std::marker::PhantomData;

use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::error::Category;

use self::lines::{LineCounter, Position};
pub(crate) use self::values::{Body, DroppedBody, KeptBody, TextOr};
use crate::ConvertError;

/// Receives a feature's elements, and then the feature: most dialects write its name and uri last.
pub(crate) trait FeatureSink {
    /// Both fail with the words for a limit that is passed.
    fn element<B: Body>(&mut self, line: u64, element: raw::Element<B>) -> Result<(), &'static str>;
    fn feature(&mut self, line: u64, feature: raw::Feature) -> Result<(), &'static str>;
}

pub(crate) struct End {
    pub line: u64,
    pub is_cut_short: bool,
    pub lost_line: Option<u64>,
}

pub(crate) fn features<B: Body>(input: &mut dyn Read, sink: &mut impl FeatureSink) -> Result<End, ConvertError> {
    let (position, mut lost_line) = (Position::default(), None);
    let mut input = BufReader::new(LineCounter::new(input, &position));
    let mut parser = Parser { sink, position: &position, body: PhantomData::<B> };
    let mut opening = &b""[..];
    let error = loop {
        let mut json = serde_json::Deserializer::from_reader(opening.chain(&mut input));
        if let Err(error) = json.deserialize_any(Features(&mut parser)) {
            break error;
        }
        match skip_to_next_list(&mut input, &position, &mut lost_line) {
            Ok(true) => opening = b"[",
            Ok(false) => return Ok(End { line: position.line.get().max(1), is_cut_short: false, lost_line }),
            Err(error) => break serde_json::Error::io(error),
        }
    };
    let line = position.line.get().max(1);
    match (position.passed_limit.get(), error.classify()) {
        (Some(limit), _) => Err(ConvertError::TooLarge { line, limit }),
        (_, Category::Eof) => Ok(End { line, is_cut_short: true, lost_line }),
        (_, Category::Io) => Err(ConvertError::Io { line, cause: error.into() }),
        (_, Category::Syntax | Category::Data) => {
            let text = error.to_string();
            let reason = text.rsplit_once(" at line ").map_or(&*text, |(reason, _)| reason);
            Err(ConvertError::Malformed { line, reason: format!("{reason:.200} (column {})", error.column()) })
        }
    }
}

/// Passes over what a runner printed after its list. Returns whether another list follows, whose bracket it has read.
fn skip_to_next_list(input: &mut impl BufRead, position: &Position, lost_line: &mut Option<u64>) -> io::Result<bool> {
    let mut follows_bracket = false;
    while let Some(&byte) = input.fill_buf()?.first() {
        match byte {
            b'{' if follows_bracket => return Ok(true),
            b'[' => follows_bracket = true,
            _ if byte.is_ascii_whitespace() => {}
            _ => {
                let mut line = Vec::new();
                input.read_until(b'\n', &mut line)?;
                let line = String::from_utf8_lossy(&line);
                if line.contains("\"steps\"") || cukeproof_messages::mentions_message(&line) {
                    lost_line.get_or_insert(position.line.get());
                }
                position.of_scenario.take();
                follows_bracket = false;
                continue;
            }
        }
        input.consume(1);
    }
    Ok(follows_bracket)
}

struct Parser<'a, S, B> {
    sink: &'a mut S,
    position: &'a Position,
    body: PhantomData<B>,
}

/// A list of features, or one by itself.
struct Features<'p, 'a, S, B>(&'p mut Parser<'a, S, B>);

impl<'de, S: FeatureSink, B: Body> DeserializeSeed<'de> for Features<'_, '_, S, B> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<(), D::Error> {
        json.deserialize_any(self)
    }
}

impl<'de, S: FeatureSink, B: Body> Visitor<'de> for Features<'_, '_, S, B> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a feature or a list of features")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        while list.next_element_seed(Features(self.0))?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<(), A::Error> {
        let (line, mut feature) = (self.0.start_item(), raw::Feature::default());
        let read = self.0.feature_fields(fields, &mut feature);
        // The failures in a feature that is cut short still count.
        if read.is_ok() || feature.has_elements {
            let added = self.0.sink.feature(line, feature);
            self.0.within_limits(added)?;
        }
        read
    }
}

impl<S: FeatureSink, B: Body> Parser<'_, S, B> {
    /// Starts counting the size of a feature or scenario, and returns its line.
    fn start_item(&self) -> u64 {
        self.position.of_scenario.take();
        self.position.line.get()
    }

    fn within_limits<E: Error>(&self, added: Result<(), &'static str>) -> Result<(), E> {
        added.inspect_err(|limit| self.position.passed_limit.set(Some(limit))).map_err(E::custom)
    }

    fn feature_fields<'de, A: MapAccess<'de>>(
        &mut self,
        mut fields: A,
        feature: &mut raw::Feature,
    ) -> Result<(), A::Error> {
        while let Some(key) = fields.next_key::<String>()? {
            match key.as_str() {
                "elements" => {
                    feature.has_elements = true;
                    fields.next_value_seed(Elements(self))?;
                }
                "uri" => feature.uri = fields.next_value()?,
                "location" => feature.location = fields.next_value()?,
                "line" => feature.line = fields.next_value()?,
                "keyword" => feature.keyword = fields.next_value()?,
                "name" => feature.name = fields.next_value()?,
                "description" => feature.description = fields.next_value()?,
                "language" => feature.language = fields.next_value()?,
                "metadata" => feature.metadata = fields.next_value()?,
                "tags" => feature.tags = fields.next_value()?,
                "status" | "result" => feature.status = fields.next_value()?,
                "scenarios" | "scenarioResults" | "children" | "steps" => {
                    return Err(A::Error::custom(format_args!("a feature has `{key}` in place of `elements`")));
                }
                _ => drop(fields.next_value::<IgnoredAny>()?),
            }
        }
        if !feature.has_elements && (feature.keyword.is_empty() || feature.path().is_empty()) {
            return Err(A::Error::custom("an object has neither `elements`, nor a feature's `keyword` and `uri`"));
        }
        Ok(())
    }
}

/// A feature's list of elements, or null.
struct Elements<'p, 'a, S, B>(&'p mut Parser<'a, S, B>);

impl<'de, S: FeatureSink, B: Body> DeserializeSeed<'de> for Elements<'_, '_, S, B> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<(), D::Error> {
        json.deserialize_any(self)
    }
}

impl<'de, S: FeatureSink, B: Body> Visitor<'de> for Elements<'_, '_, S, B> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of scenarios")
    }

    fn visit_unit<E: Error>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        while list.next_element_seed(OneElement(self.0))?.is_some() {}
        Ok(())
    }
}

struct OneElement<'p, 'a, S, B>(&'p mut Parser<'a, S, B>);

impl<'de, S: FeatureSink, B: Body> DeserializeSeed<'de> for OneElement<'_, '_, S, B> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<(), D::Error> {
        let line = self.0.start_item();
        let element = raw::Element::<B>::deserialize(json)?;
        // Either would pass for a scenario without steps.
        if element.elements.is_some() {
            return Err(D::Error::custom("a scenario has `elements` of its own"));
        }
        if element.steps.is_empty() && element.keyword.is_empty() && element.name.is_empty() {
            return Err(D::Error::custom("a scenario has no `keyword`, `name` or `steps`"));
        }
        let added = self.0.sink.element(line, element);
        self.0.within_limits(added)
    }
}
