//! Decoding that checks as it goes. A value of the wrong shape is noted and passed over, so one
//! pass serves both the tolerant and the strict reader.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserialize, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::fault::{Fault, FaultKind, OLDEST_SCHEMA};
use super::scan::Scanner;

/// Unknown fields named for one line. More would only repeat the point.
const UNKNOWN_FIELDS_PER_LINE: usize = 16;

/// The memory that one line's lists may take. Three bytes of JSON can ask for hundreds.
pub(crate) const MAX_LIST_BYTES: usize = 256 << 20;

/// What the schema asks of a value beyond its type.
#[derive(Clone, Copy)]
pub(crate) enum Check {
    None,
    Range {
        min: i64,
        max: i64,
    },
    NotEmpty,
    OneOf(&'static [&'static str]),
    /// Kept only on request.
    AttachmentBody,
    /// Dropped on request.
    MatchArguments,
}

impl Check {
    pub const fn range(min: i64, max: i64) -> Self {
        Check::Range { min, max }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Field {
    name: &'static str,
    since: u8,
    check: Check,
}

impl Field {
    pub const fn new(name: &'static str) -> Self {
        Field { name, since: OLDEST_SCHEMA, check: Check::None }
    }

    pub const fn since(self, since: u8) -> Self {
        Field { since, ..self }
    }

    pub const fn check(self, check: Check) -> Self {
        Field { check, ..self }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Options {
    pub attachment_bodies: bool,
    pub picture_bodies: bool,
    pub match_arguments: bool,
}

/// The state of decoding one line.
pub(crate) struct Context {
    pub options: Options,
    /// Set while a value is only being checked.
    pub discarding: bool,
    /// Set while decoding the second value of a repeated key.
    pub repeating: bool,
    pub faults: Vec<Fault>,
    pub list_bytes: usize,
}

impl Context {
    pub fn new(options: Options) -> Self {
        Context { options, discarding: false, repeating: false, faults: Vec::new(), list_bytes: 0 }
    }

    #[inline]
    pub fn start_line(&mut self) {
        (self.repeating, self.list_bytes) = (false, 0);
        self.faults.clear();
    }

    #[inline]
    pub fn mark(&self) -> usize {
        self.faults.len()
    }

    /// Decodes the next value of `map` into `place`, and says whether it had a usable type.
    #[inline(always)]
    pub fn field<'de, A: MapAccess<'de>, T: Decode>(
        &mut self,
        map: &mut A,
        place: &mut T,
        field: Field,
        seen: &mut bool,
    ) -> Result<bool, A::Error> {
        let start = self.mark();
        self.repeating = std::mem::replace(seen, true);
        if self.repeating {
            self.note_repeat(field.name);
        }
        let nested = self.mark();
        let accepted = self.keeping_if_wanted(field, |cx| map.next_value_seed(Seed { place, check: field.check, cx }));
        if self.mark() != start {
            self.nest(nested, field.name, field.since);
        }
        accepted
    }

    /// The same by the [shortcut](super::scan), which gives up at a repeated key.
    #[inline(always)]
    pub fn scan_field<T: Decode>(
        &mut self,
        json: &mut Scanner<'_>,
        place: &mut T,
        field: Field,
        seen: &mut bool,
    ) -> Option<()> {
        (!std::mem::replace(seen, true)).then_some(())?;
        self.keeping_if_wanted(field, |cx| place.scan(json, field.check, cx))
    }

    #[inline(always)]
    fn keeping_if_wanted<T>(&mut self, field: Field, decode: impl FnOnce(&mut Self) -> T) -> T {
        let discard = match field.check {
            Check::AttachmentBody => !self.options.attachment_bodies,
            Check::MatchArguments => !self.options.match_arguments,
            _ => false,
        };
        if discard {
            self.discarding = true;
        }
        let decoded = decode(self);
        if discard {
            self.discarding = false;
        }
        decoded
    }

    #[cold]
    fn nest(&mut self, start: usize, name: &'static str, since: u8) {
        for fault in &mut self.faults[start..] {
            fault.path.push(name.into());
            fault.since = fault.since.max(since);
        }
        self.drop_repeats(0, start);
    }

    /// Drops each fault from `new` on that equals one in `old..new`, so that a long list cannot flood the log.
    #[cold]
    pub fn drop_repeats(&mut self, old: usize, new: usize) {
        for fault in self.faults.split_off(new) {
            if !self.faults[old..new].contains(&fault) {
                self.faults.push(fault);
            }
        }
    }

    #[cold]
    pub fn note(&mut self, kind: FaultKind, since: u8) {
        self.faults.push(Fault { kind, since, path: Vec::new() });
    }

    /// Notes a value that cannot be used.
    #[cold]
    pub fn reject(&mut self, expected: &'static str) -> bool {
        self.note(FaultKind::Unusable { expected }, OLDEST_SCHEMA);
        false
    }

    #[cold]
    pub fn note_missing(&mut self, name: &'static str) {
        self.faults.push(Fault::at(name.into(), FaultKind::Missing));
    }

    #[cold]
    fn note_repeat(&mut self, name: &'static str) {
        if !self.faults.iter().any(|fault| fault.kind == FaultKind::Repeated) {
            self.faults.push(Fault::at(name.into(), FaultKind::Repeated));
        }
    }

    /// Notes a key that the object, whose faults begin at `start`, does not have.
    #[cold]
    pub fn note_unknown(&mut self, start: usize, name: &str) {
        let fault = Fault::at(name.to_owned().into(), FaultKind::Unknown);
        let count = |kind| self.faults.iter().filter(|fault| fault.kind == kind).count();
        if self.faults[start..].contains(&fault) {
            if count(FaultKind::Repeated) == 0 {
                self.faults.push(Fault { kind: FaultKind::Repeated, ..fault });
            }
        } else if count(FaultKind::Unknown) < UNKNOWN_FIELDS_PER_LINE {
            self.faults.push(fault);
        }
    }
}

/// A type that decodes in place. Each method says whether the JSON value was usable.
pub(crate) trait Decode: Default {
    const EXPECTED: &'static str;

    fn text(&mut self, _: &str, _: Check, cx: &mut Context) -> bool {
        cx.reject(Self::EXPECTED)
    }

    fn integer(&mut self, _: i64, _: Check, cx: &mut Context) -> bool {
        cx.reject(Self::EXPECTED)
    }

    fn fraction(&mut self, _: f64, cx: &mut Context) -> bool {
        cx.reject(Self::EXPECTED)
    }

    fn boolean(&mut self, _: bool, cx: &mut Context) -> bool {
        cx.reject(Self::EXPECTED)
    }

    fn list<'de, A: SeqAccess<'de>>(&mut self, list: A, _: Check, cx: &mut Context) -> Result<bool, A::Error> {
        IgnoredAny.visit_seq(list)?;
        Ok(cx.reject(Self::EXPECTED))
    }

    fn object<'de, A: MapAccess<'de>>(&mut self, map: A, _: Check, cx: &mut Context) -> Result<bool, A::Error> {
        IgnoredAny.visit_map(map)?;
        Ok(cx.reject(Self::EXPECTED))
    }

    /// Decodes by the [shortcut](super::scan), which gives up at the first fault.
    #[inline]
    fn scan(&mut self, json: &mut Scanner<'_>, check: Check, cx: &mut Context) -> Option<()> {
        let usable = match json.peek()? {
            b'"' => self.text(&json.string()?, check, cx),
            b't' => json.eat("true") && self.boolean(true, cx),
            b'f' => json.eat("false") && self.boolean(false, cx),
            _ => self.integer(json.integer()?, check, cx),
        };
        (usable && cx.faults.is_empty()).then_some(())
    }
}

/// Hands whatever JSON value comes next to a [`Decode`].
pub(crate) struct Seed<'a, T> {
    pub place: &'a mut T,
    pub check: Check,
    pub cx: &'a mut Context,
}

impl<'de, T: Decode> DeserializeSeed<'de> for Seed<'_, T> {
    type Value = bool;

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<bool, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de, T: Decode> Visitor<'de> for Seed<'_, T> {
    type Value = bool;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(T::EXPECTED)
    }

    #[inline]
    fn visit_str<E>(self, value: &str) -> Result<bool, E> {
        Ok(self.place.text(value, self.check, self.cx))
    }

    #[inline]
    fn visit_i64<E>(self, value: i64) -> Result<bool, E> {
        Ok(self.place.integer(value, self.check, self.cx))
    }

    #[inline]
    fn visit_u64<E>(self, value: u64) -> Result<bool, E> {
        Ok(self.place.integer(value.try_into().unwrap_or(i64::MAX), self.check, self.cx))
    }

    fn visit_f64<E>(self, value: f64) -> Result<bool, E> {
        // JSON Schema counts 1.0 as an integer.
        Ok(if value.fract() == 0.0 {
            self.place.integer(value as i64, self.check, self.cx)
        } else {
            self.place.fraction(value, self.cx)
        })
    }

    fn visit_bool<E>(self, value: bool) -> Result<bool, E> {
        Ok(self.place.boolean(value, self.cx))
    }

    fn visit_unit<E>(self) -> Result<bool, E> {
        self.cx.note(FaultKind::Null, OLDEST_SCHEMA);
        Ok(false)
    }

    #[inline]
    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<bool, A::Error> {
        self.place.list(list, self.check, self.cx)
    }

    #[inline]
    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<bool, A::Error> {
        self.place.object(map, self.check, self.cx)
    }
}

/// An object's key, borrowed from the line unless it has escapes.
pub(crate) struct Key<'de>(pub Cow<'de, str>);

impl<'de> Deserialize<'de> for Key<'de> {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct KeyVisitor;

        impl<'de> Visitor<'de> for KeyVisitor {
            type Value = Key<'de>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a key")
            }

            #[inline]
            fn visit_borrowed_str<E>(self, key: &'de str) -> Result<Key<'de>, E> {
                Ok(Key(key.into()))
            }

            fn visit_str<E>(self, key: &str) -> Result<Key<'de>, E> {
                Ok(Key(key.to_owned().into()))
            }
        }

        deserializer.deserialize_str(KeyVisitor)
    }
}
