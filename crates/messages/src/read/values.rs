//! How strings, numbers, booleans and containers decode, with the quirks that real producers have.

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{Deserialize, Error as _, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::decode::{Check, Context, Decode, MAX_LIST_BYTES, Seed};
use super::fault::{FaultKind, OLDEST_SCHEMA, RANGES_SINCE};
use super::scan::Scanner;
use crate::Id;

/// Notes a value of the wrong type whose meaning is still plain.
fn tolerate<T: Decode>(cx: &mut Context) -> bool {
    cx.note(FaultKind::Converted { expected: T::EXPECTED }, OLDEST_SCHEMA);
    true
}

fn keeps_any_json(check: Check, cx: &Context) -> bool {
    matches!(check, Check::AttachmentBody) && !cx.discarding
}

impl Decode for String {
    const EXPECTED: &'static str = "a string";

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

    fn list<'de, A: SeqAccess<'de>>(&mut self, list: A, check: Check, cx: &mut Context) -> Result<bool, A::Error> {
        if keeps_any_json(check, cx) {
            *self = serde_json::Value::deserialize(SeqAccessDeserializer::new(list))?.to_string();
        } else {
            IgnoredAny.visit_seq(list)?;
        }
        Ok(cx.reject(Self::EXPECTED))
    }

    // cucumber-ruby has written an attachment's body as an object. Its JSON is the best text for it.
    fn object<'de, A: MapAccess<'de>>(&mut self, map: A, check: Check, cx: &mut Context) -> Result<bool, A::Error> {
        if keeps_any_json(check, cx) {
            *self = serde_json::Value::deserialize(MapAccessDeserializer::new(map))?.to_string();
        } else {
            IgnoredAny.visit_map(map)?;
        }
        Ok(cx.reject(Self::EXPECTED))
    }
}

impl Decode for Id {
    const EXPECTED: &'static str = "a string";

    #[inline]
    fn text(&mut self, text: &str, _: Check, _: &mut Context) -> bool {
        *self = text.into();
        true
    }

    fn integer(&mut self, value: i64, _: Check, cx: &mut Context) -> bool {
        *self = value.to_string().into();
        tolerate::<Self>(cx)
    }
}

impl Decode for bool {
    const EXPECTED: &'static str = "true or false";

    fn boolean(&mut self, value: bool, cx: &mut Context) -> bool {
        // A second `success` must not overrule a first that was false.
        *self = value && (*self || !cx.repeating);
        true
    }

    fn text(&mut self, text: &str, _: Check, cx: &mut Context) -> bool {
        match text.parse() {
            Ok(value) => self.boolean(value, cx) && tolerate::<Self>(cx),
            Err(_) => cx.reject(Self::EXPECTED),
        }
    }
}

macro_rules! integers {
    ($($type:ty),*) => {$(
        impl Decode for $type {
            const EXPECTED: &'static str = "an integer";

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
                    Ok(value) => self.integer(value, check, cx) && tolerate::<Self>(cx),
                    Err(_) => cx.reject(Self::EXPECTED),
                }
            }

            fn fraction(&mut self, value: f64, cx: &mut Context) -> bool {
                *self = value as $type;
                tolerate::<Self>(cx)
            }
        }
    )*};
}

integers!(i64, u32);

impl<T: Decode> Decode for Vec<T> {
    const EXPECTED: &'static str = "a list";

    #[inline]
    fn list<'de, A: SeqAccess<'de>>(&mut self, mut list: A, check: Check, cx: &mut Context) -> Result<bool, A::Error> {
        self.clear();
        let start = cx.mark();
        let mut empty = true;
        loop {
            let mut item = T::default();
            let before = cx.mark();
            let Some(usable) = list.next_element_seed(Seed { place: &mut item, check: Check::None, cx })? else {
                break;
            };
            if usable {
                keep(self, item, cx).ok_or_else(|| A::Error::custom("too many values"))?;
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
    const EXPECTED: &'static str = T::EXPECTED;

    #[inline]
    fn object<'de, A: MapAccess<'de>>(&mut self, map: A, check: Check, cx: &mut Context) -> Result<bool, A::Error> {
        (**self).object(map, check, cx)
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

impl<T: Decode> Decode for Option<T> {
    const EXPECTED: &'static str = T::EXPECTED;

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

    #[inline]
    fn list<'de, A: SeqAccess<'de>>(&mut self, list: A, check: Check, cx: &mut Context) -> Result<bool, A::Error> {
        Ok(fill!(self, cx, |value| value.list(list, check, cx)?))
    }

    #[inline]
    fn object<'de, A: MapAccess<'de>>(&mut self, map: A, check: Check, cx: &mut Context) -> Result<bool, A::Error> {
        Ok(fill!(self, cx, |value| value.object(map, check, cx)?))
    }

    #[inline]
    fn scan(&mut self, json: &mut Scanner<'_>, check: Check, cx: &mut Context) -> Option<()> {
        fill!(self, cx, |value| value.scan(json, check, cx).is_some()).then_some(())
    }
}
