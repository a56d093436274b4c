//! Takes a member from a line of JSON.

use std::borrow::Cow;
use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::batch::Fault;

/// The string, or the spelling of the number, at `path`. It is empty if absent or `null`.
///
/// A dot in the path steps into an object or is a part of a name, whichever the line has.
pub fn member<'a>(line: &'a [u8], path: &[u8]) -> Result<Cow<'a, [u8]>, Fault> {
    let mut parser = serde_json::Deserializer::from_slice(line);
    let found = parser.deserialize_map(Search(path)).and_then(|found| parser.end().map(|()| found));
    let Some(value) = found.map_err(|_| Fault::NotJson)? else { return Ok(Cow::default()) };
    match value.get().as_bytes() {
        [b'"', text @ .., b'"'] if !text.contains(&b'\\') => Ok(text.into()),
        [b'"', ..] => match serde_json::from_str::<String>(value.get()) {
            Ok(text) => Ok(text.into_bytes().into()),
            Err(_) => Err(Fault::NotJson),
        },
        [b'[' | b'{', ..] => Err(Fault::NotScalar),
        b"null" => Ok(Cow::default()),
        spelling => Ok(spelling.into()),
    }
}

/// Looks for a path in a value, and skips all else.
#[derive(Clone, Copy)]
struct Search<'path>(&'path [u8]);

macro_rules! has_no_members {
    ($($visit:ident($($value:ty)?)),+) => {$(
        fn $visit<E>(self $(, _: $value)?) -> Result<Self::Value, E> {
            Ok(None)
        }
    )+};
}

impl<'de> Visitor<'de> for Search<'_> {
    type Value = Option<&'de RawValue>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<M: MapAccess<'de>>(self, mut members: M) -> Result<Self::Value, M::Error> {
        let mut found = None;
        while let Some(rest) = members.next_key_seed(Strip(self.0))? {
            match rest {
                Some([]) => found = Some(members.next_value()?),
                Some([b'.', inner @ ..]) => {
                    found = members.next_value_seed(Search(inner))?.or(found)
                }
                _ => _ = members.next_value::<IgnoredAny>()?,
            }
        }
        Ok(found)
    }

    fn visit_seq<S: SeqAccess<'de>>(self, items: S) -> Result<Self::Value, S::Error> {
        IgnoredAny.visit_seq(items).map(|_| None)
    }

    has_no_members!(visit_unit(), visit_bool(bool), visit_str(&str));
    has_no_members!(visit_i64(i64), visit_u64(u64), visit_f64(f64));
}

impl<'de> DeserializeSeed<'de> for Search<'_> {
    type Value = Option<&'de RawValue>;

    fn deserialize<D: Deserializer<'de>>(self, value: D) -> Result<Self::Value, D::Error> {
        value.deserialize_any(self)
    }
}

/// What is left of a path after a member's name, if it starts with that.
struct Strip<'path>(&'path [u8]);

impl<'de, 'path> DeserializeSeed<'de> for Strip<'path> {
    type Value = Option<&'path [u8]>;

    fn deserialize<D: Deserializer<'de>>(self, name: D) -> Result<Self::Value, D::Error> {
        name.deserialize_bytes(self)
    }
}

impl<'path> Visitor<'_> for Strip<'path> {
    type Value = Option<&'path [u8]>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a name")
    }

    fn visit_bytes<E>(self, name: &[u8]) -> Result<Self::Value, E> {
        // Most names differ in their first byte, which spares a call.
        Ok(if name.first() == self.0.first() { self.0.strip_prefix(name) } else { None })
    }
}
