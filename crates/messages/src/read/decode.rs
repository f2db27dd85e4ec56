//! Decoding that checks as it goes. A value of the wrong shape is noted and passed over, so one
//! pass serves both the tolerant and the strict reader.

use super::fault::{Fault, FaultKind, OLDEST_SCHEMA};
use super::general::{Fields, Items, Seed, Stopped};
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

    /// Decodes the next value of `fields` into `place`, and says whether it had a usable type.
    #[inline(never)]
    pub fn field(
        &mut self,
        fields: &mut dyn Fields<'_>,
        place: &mut dyn Decode,
        field: Field,
        seen: &mut bool,
    ) -> Result<bool, Stopped> {
        let start = self.mark();
        self.repeating = std::mem::replace(seen, true);
        if self.repeating {
            self.note_repeat(field.name);
        }
        let nested = self.mark();
        let accepted = self.keeping_if_wanted(field, |cx| fields.value(Seed { place, check: field.check, cx }));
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
pub(crate) trait Decode {
    /// What the JSON value should be, in words.
    fn expected(&self) -> &'static str;

    fn text(&mut self, _: &str, _: Check, cx: &mut Context) -> bool {
        cx.reject(self.expected())
    }

    fn integer(&mut self, _: i64, _: Check, cx: &mut Context) -> bool {
        cx.reject(self.expected())
    }

    fn fraction(&mut self, _: f64, cx: &mut Context) -> bool {
        cx.reject(self.expected())
    }

    fn boolean(&mut self, _: bool, cx: &mut Context) -> bool {
        cx.reject(self.expected())
    }

    fn list(&mut self, items: &mut dyn Items, _: Check, cx: &mut Context) -> Result<bool, Stopped> {
        items.skip_all()?;
        Ok(cx.reject(self.expected()))
    }

    fn object(&mut self, fields: &mut dyn Fields<'_>, _: Check, cx: &mut Context) -> Result<bool, Stopped> {
        fields.skip_all()?;
        Ok(cx.reject(self.expected()))
    }

    /// Decodes by the [shortcut](super::scan), which gives up at the first fault.
    #[inline]
    fn scan(&mut self, json: &mut Scanner<'_>, check: Check, cx: &mut Context) -> Option<()>
    where
        Self: Sized,
    {
        scan_scalar(self, json, check, cx)
    }
}

#[inline(always)]
pub(super) fn scan_scalar(
    place: &mut impl Decode,
    json: &mut Scanner<'_>,
    check: Check,
    cx: &mut Context,
) -> Option<()> {
    let usable = match json.peek()? {
        b'"' => place.text(&json.string()?, check, cx),
        b't' => json.eat("true") && place.boolean(true, cx),
        b'f' => json.eat("false") && place.boolean(false, cx),
        _ => place.integer(json.integer()?, check, cx),
    };
    (usable && cx.faults.is_empty()).then_some(())
}
