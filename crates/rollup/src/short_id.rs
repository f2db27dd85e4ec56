//! Ids in less room: a run has one for each step of each pickle and test case.

use cukeproof_messages::Id;
use uuid_simd::{AsOut, AsciiCase};

type Uuid = [u8; 16];

const INLINE: usize = 22;

/// An [`Id`] has exactly one of these forms, so the derived equality is exact.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ShortId {
    /// In lower case, with hyphens.
    Uuid(Uuid),
    /// In decimal, with no leading zero.
    Number(u32),
    Inline {
        length: u8,
        bytes: [u8; INLINE],
    },
    Boxed(Box<str>),
}

impl From<&Id> for ShortId {
    #[inline]
    fn from(id: &Id) -> Self {
        if let Some(uuid) = as_uuid(id) {
            return ShortId::Uuid(uuid);
        }
        if let Some(number) = as_number(id) {
            return ShortId::Number(number);
        }
        let text = id.as_bytes();
        let mut bytes = [0; INLINE];
        let Some(start) = bytes.get_mut(..text.len()) else { return ShortId::Boxed(id.as_str().into()) };
        start.copy_from_slice(text);
        ShortId::Inline { length: text.len() as u8, bytes }
    }
}

impl From<&ShortId> for Id {
    fn from(id: &ShortId) -> Self {
        match id {
            ShortId::Uuid(uuid) => {
                let mut text = [0; 36];
                Id::from(&*String::from_utf8_lossy(uuid_simd::format_hyphenated(uuid, text.as_out(), AsciiCase::Lower)))
            }
            ShortId::Number(number) => number.to_string().into(),
            ShortId::Inline { length, bytes } => Id::from(&*String::from_utf8_lossy(&bytes[..usize::from(*length)])),
            ShortId::Boxed(text) => Id::from(&**text),
        }
    }
}

/// A list of ids. Most lists hold only UUIDs or only numbers, which then need no tag each.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum ShortIds {
    Uuids(Box<[Uuid]>),
    Numbers(Box<[u32]>),
    Mixed(Box<[ShortId]>),
}

impl ShortIds {
    pub fn of<'a>(ids: impl ExactSizeIterator<Item = &'a Id> + Clone) -> Self {
        let alike =
            all_as(ids.clone(), as_uuid).map(Self::Uuids).or_else(|| all_as(ids.clone(), as_number).map(Self::Numbers));
        alike.unwrap_or_else(|| Self::Mixed(ids.map(ShortId::from).collect()))
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Uuids(uuids) => uuids.len(),
            Self::Numbers(numbers) => numbers.len(),
            Self::Mixed(ids) => ids.len(),
        }
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<ShortId> {
        match self {
            Self::Uuids(uuids) => uuids.get(index).copied().map(ShortId::Uuid),
            Self::Numbers(numbers) => numbers.get(index).copied().map(ShortId::Number),
            Self::Mixed(ids) => ids.get(index).cloned(),
        }
    }

    pub fn are_equal_at(&self, first: usize, second: usize) -> bool {
        match self {
            Self::Uuids(uuids) => uuids[first] == uuids[second],
            Self::Numbers(numbers) => numbers[first] == numbers[second],
            Self::Mixed(ids) => ids[first] == ids[second],
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = ShortId> {
        (0..self.len()).filter_map(|index| self.get(index))
    }
}

fn all_as<'a, T>(ids: impl ExactSizeIterator<Item = &'a Id>, convert: impl Fn(&Id) -> Option<T>) -> Option<Box<[T]>> {
    let mut converted = Vec::with_capacity(ids.len());
    for id in ids {
        converted.push(convert(id)?);
    }
    Some(converted.into())
}

#[inline]
fn as_number(id: &Id) -> Option<u32> {
    let digits = Some(id.as_bytes()).filter(|it| matches!(it, [b'0'] | [b'1'..=b'9', ..]) && it.len() <= 9)?;
    digits.iter().try_fold(0, |number, digit| digit.is_ascii_digit().then(|| number * 10 + u32::from(digit - b'0')))
}

#[inline]
fn as_uuid(id: &Id) -> Option<Uuid> {
    let text = <&[u8; 36]>::try_from(id.as_bytes()).ok()?;
    let has_capitals = text.iter().fold(false, |any, byte| any | byte.is_ascii_uppercase());
    uuid_simd::parse_hyphenated(text, Uuid::default().as_out()).ok().copied().filter(|_| !has_capitals)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_comes_back_as_it_was_written() {
        let uuid = "0a1b2c3d-4e5f-6a7b-8c9d-0e1f2a3b4c5d";
        assert!(matches!(ShortId::from(&Id::from(uuid)), ShortId::Uuid(_)));
        for text in [
            uuid,
            &uuid.to_uppercase(),
            &uuid.replace('-', ""),
            &uuid.replace('-', "0"),
            "",
            "7",
            "0",
            "07",
            "7a",
            "9999999999",
            "é\0",
        ] {
            assert_eq!(Id::from(&ShortId::from(&Id::from(text))), text);
        }
    }
}
