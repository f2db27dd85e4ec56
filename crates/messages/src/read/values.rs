//! How strings, numbers, booleans and containers decode, with the quirks that real producers have.

use super::decode::{Check, Context, Decode, MAX_LIST_BYTES, scan_scalar};
use super::fault::{FaultKind, OLDEST_SCHEMA, RANGES_SINCE};
use super::general::{Fields, Items, Seed, Stopped};
use super::scan::Scanner;
use crate::id::{Id, UUID_LENGTH};

/// Notes a value of the wrong type whose meaning is still plain.
fn tolerate(place: &dyn Decode, cx: &mut Context) -> bool {
    cx.note(FaultKind::Converted { expected: place.expected() }, OLDEST_SCHEMA);
    true
}

impl Decode for String {
    fn expected(&self) -> &'static str {
        "a string"
    }

    #[inline]
    fn text(&mut self, text: &str, check: Check, cx: &mut Context) -> bool {
        if let Check::OneOf(allowed) = check
            && !allowed.contains(&text)
        {
            cx.note(FaultKind::NotOneOf(allowed), OLDEST_SCHEMA);
        }
        let is_unwanted_picture = matches!(check, Check::AttachmentBody)
            && !cx.options.picture_bodies
            && crate::Attachment::is_picture_body(text);
        if !cx.discarding && !is_unwanted_picture {
            *self = text.to_owned();
        }
        true
    }
}

impl Decode for Id {
    fn expected(&self) -> &'static str {
        "a string"
    }

    #[inline]
    fn text(&mut self, text: &str, _: Check, _: &mut Context) -> bool {
        *self = text.into();
        true
    }

    fn integer(&mut self, value: i64, _: Check, cx: &mut Context) -> bool {
        *self = value.to_string().into();
        tolerate(self, cx)
    }

    /// UUIDs are over a third of a usual stream.
    fn scan(&mut self, json: &mut Scanner<'_>, check: Check, cx: &mut Context) -> Option<()> {
        match json.string_of_length::<UUID_LENGTH>() {
            Some(uuid) => *self = uuid.into(),
            None => scan_scalar(self, json, check, cx)?,
        }
        Some(())
    }
}

impl Decode for bool {
    fn expected(&self) -> &'static str {
        "true or false"
    }

    fn boolean(&mut self, value: bool, cx: &mut Context) -> bool {
        // A second `success` must not overrule a first that was false.
        *self = value && (*self || !cx.repeating);
        true
    }

    fn text(&mut self, text: &str, _: Check, cx: &mut Context) -> bool {
        match text.parse() {
            Ok(value) => self.boolean(value, cx) && tolerate(self, cx),
            Err(_) => cx.reject(self.expected()),
        }
    }
}

macro_rules! integers {
    ($($type:ty),*) => {$(
        impl Decode for $type {
            fn expected(&self) -> &'static str {
                "an integer"
            }

            #[inline]
            fn integer(&mut self, value: i64, check: Check, cx: &mut Context) -> bool {
                if let Check::Range { min, max } = check
                    && !(min..=max).contains(&value)
                {
                    cx.note(FaultKind::OutOfRange { min, max }, RANGES_SINCE);
                }
                *self = value.clamp(<$type>::MIN.into(), <$type>::MAX.into()) as $type;
                true
            }

            // Protobuf's JSON, used up to protocol 15, quotes 64-bit numbers.
            fn text(&mut self, text: &str, check: Check, cx: &mut Context) -> bool {
                match text.parse() {
                    Ok(value) => self.integer(value, check, cx) && tolerate(self, cx),
                    Err(_) => cx.reject(self.expected()),
                }
            }

            fn fraction(&mut self, value: f64, cx: &mut Context) -> bool {
                *self = value as $type;
                tolerate(self, cx)
            }
        }
    )*};
}

integers!(i64, u32);

impl<T: Decode + Default> Decode for Vec<T> {
    fn expected(&self) -> &'static str {
        "a list"
    }

    fn list(&mut self, items: &mut dyn Items, check: Check, cx: &mut Context) -> Result<bool, Stopped> {
        self.clear();
        let start = cx.mark();
        let mut empty = true;
        loop {
            let mut item = T::default();
            let before = cx.mark();
            let Some(usable) = items.next(Seed { place: &mut item, check: Check::None, cx })? else {
                break;
            };
            if usable {
                keep(self, item, cx).ok_or(Stopped)?;
            }
            empty = false;
            if cx.mark() != before {
                cx.drop_repeats(start, before);
            }
        }
        if empty && matches!(check, Check::NotEmpty) {
            cx.note(FaultKind::Empty, OLDEST_SCHEMA);
        }
        Ok(true)
    }

    #[inline]
    fn scan(&mut self, json: &mut Scanner<'_>, check: Check, cx: &mut Context) -> Option<()> {
        let mut has_next = json.open("[", "]")?;
        (has_next || !matches!(check, Check::NotEmpty)).then_some(())?;
        while has_next {
            let mut item = T::default();
            item.scan(json, Check::None, cx)?;
            keep(self, item, cx)?;
            has_next = json.has_next("]")?;
        }
        Some(())
    }
}

/// Adds `item` to `list` if it is wanted. None if the line's lists are then past their limit.
#[inline(always)]
fn keep<T>(list: &mut Vec<T>, item: T, cx: &mut Context) -> Option<()> {
    if !cx.discarding {
        cx.list_bytes += size_of::<T>();
        (cx.list_bytes <= MAX_LIST_BYTES).then_some(())?;
        if list.is_empty() {
            // Most lists hold one or two items, and a run keeps hundreds of thousands of them.
            list.reserve_exact(2);
        }
        list.push(item);
    }
    Some(())
}

impl<T: Decode> Decode for Box<T> {
    fn expected(&self) -> &'static str {
        (**self).expected()
    }

    fn object(&mut self, fields: &mut dyn Fields<'_>, check: Check, cx: &mut Context) -> Result<bool, Stopped> {
        (**self).object(fields, check, cx)
    }

    #[inline]
    fn scan(&mut self, json: &mut Scanner<'_>, check: Check, cx: &mut Context) -> Option<()> {
        (**self).scan(json, check, cx)
    }
}

/// Decodes into an optional place, which stays absent if the value was unusable or is not wanted.
macro_rules! fill {
    ($place:ident, $cx:ident, |$value:ident| $decode:expr) => {{
        let was_absent = $place.is_none();
        let $value = $place.get_or_insert_default();
        let usable = $decode;
        if was_absent && (!usable || $cx.discarding) {
            *$place = None;
        }
        usable
    }};
}

impl<T: Decode + Default> Decode for Option<T> {
    fn expected(&self) -> &'static str {
        T::default().expected()
    }

    #[inline]
    fn text(&mut self, text: &str, check: Check, cx: &mut Context) -> bool {
        fill!(self, cx, |value| value.text(text, check, cx))
    }

    #[inline]
    fn integer(&mut self, number: i64, check: Check, cx: &mut Context) -> bool {
        fill!(self, cx, |value| value.integer(number, check, cx))
    }

    fn fraction(&mut self, number: f64, cx: &mut Context) -> bool {
        fill!(self, cx, |value| value.fraction(number, cx))
    }

    fn boolean(&mut self, truth: bool, cx: &mut Context) -> bool {
        fill!(self, cx, |value| value.boolean(truth, cx))
    }

    fn list(&mut self, items: &mut dyn Items, check: Check, cx: &mut Context) -> Result<bool, Stopped> {
        Ok(fill!(self, cx, |value| value.list(items, check, cx)?))
    }

    fn object(&mut self, fields: &mut dyn Fields<'_>, check: Check, cx: &mut Context) -> Result<bool, Stopped> {
        Ok(fill!(self, cx, |value| value.object(fields, check, cx)?))
    }

    #[inline]
    fn scan(&mut self, json: &mut Scanner<'_>, check: Check, cx: &mut Context) -> Option<()> {
        fill!(self, cx, |value| value.scan(json, check, cx).is_some()).then_some(())
    }
}
