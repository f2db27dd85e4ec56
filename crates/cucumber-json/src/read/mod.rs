//! Walks the lists of features and elements, and hands over each element before the next is read.

mod bodies;
pub(crate) mod raw;
mod values;
mod window;

use std::io::Read;

use serde::de::IgnoredAny;

pub(crate) use self::bodies::KeptBodies;
pub(crate) use self::values::{Scalar, TextOr};
use self::window::{Stop, Window};
use crate::ConvertError;

/// As deep as `serde_json` would read.
const DEEPEST_LIST: usize = 128;

/// A feature comes after its elements, since most dialects write its name and uri last.
pub(crate) enum Item {
    /// With the bytes of its attachments.
    Element(raw::Element, usize),
    Feature(raw::Feature),
}

pub(crate) struct End {
    pub line: u64,
    pub is_cut_short: bool,
    pub lost_line: Option<u64>,
}

/// Gives a file's items, each with its line.
pub(crate) struct Parser<R> {
    window: Window<R>,
    bodies: KeptBodies,
    /// The lists and objects that are open, outermost first, each with whether it has had a member.
    open: Vec<(Container, bool)>,
    /// The feature that is open, with its line.
    feature: (u64, raw::Feature),
    has_begun: bool,
    has_ended: bool,
    is_cut_short: bool,
    lost_line: Option<u64>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Container {
    Features,
    Feature,
    Elements,
}

impl<R: Read> Parser<R> {
    pub fn new(input: R, bodies: KeptBodies) -> Self {
        let (open, feature, has_begun, has_ended, is_cut_short, lost_line) = Default::default();
        Parser { window: Window::new(input), bodies, open, feature, has_begun, has_ended, is_cut_short, lost_line }
    }

    /// Nothing follows the end of the input or an error.
    pub fn next(&mut self) -> Option<Result<(u64, Item), ConvertError>> {
        while !self.has_ended {
            match self.step() {
                Ok(None) => {}
                Ok(Some(item)) => return Some(Ok(item)),
                Err(Stop::Error(error)) => {
                    self.has_ended = true;
                    return Some(Err(error));
                }
                Err(Stop::CutShort) => (self.has_ended, self.is_cut_short) = (true, true),
            }
        }
        // The failures in a feature that is cut short still count.
        (self.is_cut_short && self.feature.1.has_elements).then(|| Ok(self.take_feature()))
    }

    pub fn end(mut self) -> End {
        End { line: self.window.last_line(), is_cut_short: self.is_cut_short, lost_line: self.lost_line }
    }

    /// Reads one member of what is open, or its end.
    fn step(&mut self) -> Result<Option<(u64, Item)>, Stop> {
        let Some((container, has_member)) = self.open.last_mut() else { return self.next_top_level().map(|()| None) };
        let (container, is_first) = (*container, !std::mem::replace(has_member, true));
        let closing = if container == Container::Feature { b'}' } else { b']' };
        if self.window.eat(closing)? {
            self.open.pop();
            return (container == Container::Feature).then(|| self.close_feature()).transpose();
        }
        if !is_first && !self.window.eat(b',')? {
            return Err(self.window.malformed(&format!("expected `,` or `{}`", char::from(closing))));
        }
        if self.window.peek()? == Some(closing) {
            return Err(self.window.malformed("trailing comma"));
        }
        match container {
            Container::Features => self.open_feature_or_list().map(|()| None),
            Container::Feature => self.feature_field().map(|()| None),
            Container::Elements => self.element().map(Some),
        }
    }

    fn next_top_level(&mut self) -> Result<(), Stop> {
        if !std::mem::replace(&mut self.has_begun, true) {
            return self.open_feature_or_list();
        }
        self.has_ended = !self.skip_to_next_list()?;
        self.open.push((Container::Features, false));
        Ok(())
    }

    /// Passes over what a runner printed after its list. Returns whether another list follows, whose bracket it has read.
    fn skip_to_next_list(&mut self) -> Result<bool, Stop> {
        let mut follows_bracket = false;
        while let Some(byte) = self.window.peek()? {
            if byte == b'{' && follows_bracket {
                return Ok(true);
            }
            follows_bracket = self.window.eat(b'[')?;
            if !follows_bracket {
                let line = self.window.take_line()?;
                if line.contains("\"steps\"") || cukeproof_messages::mentions_message(&line) {
                    self.lost_line.get_or_insert(self.window.line());
                }
            }
        }
        Ok(follows_bracket)
    }

    fn open_feature_or_list(&mut self) -> Result<(), Stop> {
        if self.open.len() > DEEPEST_LIST {
            return Err(self.window.malformed("recursion limit exceeded"));
        } else if self.window.eat(b'[')? {
            self.open.push((Container::Features, false));
        } else if self.window.eat(b'{')? {
            self.open.push((Container::Feature, false));
            self.feature.0 = self.window.line();
        } else {
            return Err(self.window.malformed("expected a feature or a list of features"));
        }
        Ok(())
    }

    fn close_feature(&mut self) -> Result<(u64, Item), Stop> {
        let (_, feature) = &self.feature;
        if !feature.has_elements && (feature.keyword.is_empty() || feature.path().is_empty()) {
            return Err(self.window.malformed("an object has neither `elements`, nor a feature's `keyword` and `uri`"));
        }
        Ok(self.take_feature())
    }

    fn take_feature(&mut self) -> (u64, Item) {
        let (line, feature) = std::mem::take(&mut self.feature);
        (line, Item::Feature(feature))
    }

    fn feature_field(&mut self) -> Result<(), Stop> {
        let (window, feature) = (&mut self.window, &mut self.feature.1);
        let key: String = window.value()?;
        if !window.eat(b':')? {
            return Err(window.malformed("expected `:`"));
        }
        match key.as_str() {
            "elements" => {
                feature.has_elements = true;
                self.elements()?;
            }
            "uri" => feature.uri = window.value()?,
            "location" => feature.location = window.value()?,
            "line" => feature.line = window.value()?,
            "keyword" => feature.keyword = window.value()?,
            "name" => feature.name = window.value()?,
            "description" => feature.description = window.value()?,
            "language" => feature.language = window.value()?,
            "metadata" => feature.metadata = window.value()?,
            "tags" => feature.tags = window.value()?,
            "status" | "result" => feature.status = window.value()?,
            "scenarios" | "scenarioResults" | "children" | "steps" => {
                return Err(window.malformed(&format!("a feature has `{key}` in place of `elements`")));
            }
            _ => drop(window.value::<IgnoredAny>()?),
        }
        Ok(())
    }

    /// A feature's list of elements, or null.
    fn elements(&mut self) -> Result<(), Stop> {
        if self.window.eat(b'[')? {
            self.open.push((Container::Elements, false));
            Ok(())
        } else if self.window.peek()? == Some(b'n') {
            self.window.value()
        } else {
            Err(self.window.malformed("expected a list of scenarios"))
        }
    }

    fn element(&mut self) -> Result<(u64, Item), Stop> {
        let line = self.window.line();
        let mut element: raw::Element = self.window.value()?;
        // Either would pass for a scenario without steps.
        if element.elements.is_some() {
            return Err(self.window.malformed("a scenario has `elements` of its own"));
        }
        if element.steps.is_empty() && element.keyword.is_empty() && element.name.is_empty() {
            return Err(self.window.malformed("a scenario has no `keyword`, `name` or `steps`"));
        }
        let body_bytes = self.bodies.filter(&mut element);
        Ok((line, Item::Element(element, body_bytes)))
    }
}
