//! Reads TOML values into the settings, with an error that says by its type what went wrong.
//! Any value may be a secret that was put on the wrong line, so the error keeps only what was expected.

use std::fmt;

use serde::{
    Deserializer,
    de::{
        self, Expected, IntoDeserializer, Unexpected, Visitor,
        value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer},
    },
};
use toml::{Table, Value};

use super::Config;

#[derive(Debug)]
pub(super) enum Problem {
    UnknownKey { key: String, known: &'static [&'static str] },
    WrongType { expected: String },
    BadValue(String),
}

pub(super) fn config(settings: Table) -> Result<Config, serde_path_to_error::Error<Problem>> {
    serde_path_to_error::deserialize(ValueDeserializer(settings.into()))
}

impl de::Error for Problem {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::BadValue(message.to_string())
    }

    fn invalid_type(_: Unexpected, expected: &dyn Expected) -> Self {
        Self::WrongType { expected: expected.to_string() }
    }

    fn invalid_value(_: Unexpected, expected: &dyn Expected) -> Self {
        Self::BadValue(format!("expected {expected}"))
    }

    fn unknown_variant(_: &str, known: &'static [&'static str]) -> Self {
        Self::BadValue(format!("expected one of `{}`", known.join("`, `")))
    }

    fn unknown_field(key: &str, known: &'static [&'static str]) -> Self {
        Self::UnknownKey { key: key.into(), known }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownKey { key, .. } => write!(f, "there is no setting `{key}`"),
            Self::WrongType { expected } => write!(f, "expected {expected}"),
            Self::BadValue(message) => f.write_str(message),
        }
    }
}

impl std::error::Error for Problem {}

/// toml's own deserializer turns every error into text.
struct ValueDeserializer(Value);

fn entries<'de>(table: Table) -> MapDeserializer<'de, impl Iterator<Item = (String, ValueDeserializer)>, Problem> {
    MapDeserializer::new(table.into_iter().map(|(key, value)| (key, ValueDeserializer(value))))
}

impl<'de> Deserializer<'de> for ValueDeserializer {
    type Error = Problem;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        match self.0 {
            Value::String(text) => visitor.visit_string(text),
            Value::Integer(number) => visitor.visit_i64(number),
            Value::Float(number) => visitor.visit_f64(number),
            Value::Boolean(is_on) => visitor.visit_bool(is_on),
            Value::Datetime(time) => visitor.visit_string(time.to_string()),
            Value::Array(items) => SeqDeserializer::new(items.into_iter().map(Self)).deserialize_any(visitor),
            Value::Table(table) => entries(table).deserialize_any(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Problem> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Problem> {
        match self.0 {
            Value::String(variant) => visitor.visit_enum(variant.into_deserializer()),
            Value::Table(table) => visitor.visit_enum(MapAccessDeserializer::new(entries(table))),
            other => Self(other).deserialize_any(visitor),
        }
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct seq tuple
        tuple_struct map struct identifier ignored_any
    }
}

impl IntoDeserializer<'_, Problem> for ValueDeserializer {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
