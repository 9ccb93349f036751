//! Reads a JavaScript value into a Rust type, and names the field where it does not fit.
//!
//! serde-wasm-bindgen's reader cannot say where a fault lies, and wrapping it to track the path would
//! put a second copy of every visitor in the module.

use std::fmt::{self, Display};

use js_sys::{Array, Object, Uint8Array};
use serde::de::value::StrDeserializer;
use serde::de::{
    self, DeserializeOwned, DeserializeSeed, Deserializer, Expected, MapAccess, SeqAccess, Unexpected,
    Visitor,
};
use wasm_bindgen::prelude::*;

use crate::RequestError;
use crate::base::wording::{list, quote};

/// `name` starts the path of a field in an error. The request's own fields stand without one.
pub fn read<T: DeserializeOwned>(value: JsValue, name: &str) -> Result<T, RequestError> {
    T::deserialize(Value(value)).map_err(|TypeError { path, problem }| {
        let field = match (name, path.strip_prefix('.')) {
            ("request", Some(field)) => field.to_owned(),
            _ => format!("{name}{path}"),
        };
        RequestError { field, problem }
    })
}

struct Value(JsValue);

impl Value {
    /// Tells by the tag, since `instanceof` fails for values from another realm, such as a test runner's.
    fn is_a(&self, class: &str) -> bool {
        self.0.is_object() && class_of(&self.0) == class
    }

    fn type_error(&self, expected: &dyn Expected) -> TypeError {
        let found = match self.0.js_typeof().as_string().unwrap_or_default() {
            kind if kind == "object" && !self.is_a("Object") => class_of(&self.0),
            kind => kind,
        };
        de::Error::custom(format_args!("expected {expected}, found {found}"))
    }
}

/// "Object", "Array", "Uint8Array", "Map", "Null" ...
fn class_of(value: &JsValue) -> String {
    tag_of(value).trim_start_matches("[object ").trim_end_matches(']').to_owned()
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = ["Object", "prototype", "toString"], js_name = call)]
    fn tag_of(value: &JsValue) -> String;
}

impl<'de> Deserializer<'de> for Value {
    type Error = TypeError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, TypeError> {
        if let Some(text) = self.0.as_string() {
            visitor.visit_string(text)
        } else if Array::is_array(&self.0) {
            self.deserialize_seq(visitor)
        } else if self.is_a("Uint8Array") {
            visitor.visit_byte_buf(self.0.unchecked_ref::<Uint8Array>().to_vec())
        } else if self.is_a("Object") {
            self.deserialize_map(visitor)
        } else {
            Err(self.type_error(&visitor))
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, TypeError> {
        visitor.visit_bool(self.0.as_bool().ok_or_else(|| self.type_error(&"true or false"))?)
    }

    fn deserialize_u32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, TypeError> {
        let whole = self.0.as_f64().filter(|&number| f64::from(number as u32) == number);
        visitor.visit_u32(whole.ok_or_else(|| self.type_error(&"a whole number from 0 up"))? as u32)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, TypeError> {
        visitor.visit_string(self.0.as_string().ok_or_else(|| self.type_error(&"a string"))?)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, TypeError> {
        if self.0.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, TypeError> {
        if !Array::is_array(&self.0) {
            return Err(self.type_error(&"an array"));
        }
        visitor.visit_seq(Items { array: self.0.unchecked_into(), next: 0 })
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, TypeError> {
        if !self.is_a("Object") {
            return Err(self.type_error(&"an object"));
        }
        let entries = Items { array: Object::entries(self.0.unchecked_ref::<Object>()), next: 0 };
        visitor.visit_map(Members { entries, key: String::new(), value: JsValue::UNDEFINED })
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _name: &str,
        _fields: &[&str],
        visitor: V,
    ) -> Result<V::Value, TypeError> {
        self.deserialize_map(visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _name: &str,
        _variants: &[&str],
        visitor: V,
    ) -> Result<V::Value, TypeError> {
        visitor.visit_enum(StrDeserializer::new(
            &self.0.as_string().ok_or_else(|| self.type_error(&"a string"))?,
        ))
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, TypeError> {
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i32 i64 u8 u16 u64 f32 f64 char str bytes byte_buf unit unit_struct newtype_struct tuple
        tuple_struct identifier
    }
}

struct Items {
    array: Array,
    next: u32,
}

impl Items {
    fn take(&mut self) -> Option<JsValue> {
        let item = (self.next < self.array.length()).then(|| self.array.get(self.next))?;
        self.next += 1;
        Some(item)
    }
}

impl<'de> SeqAccess<'de> for Items {
    type Error = TypeError;

    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>, TypeError> {
        let Some(item) = self.take() else { return Ok(None) };
        seed.deserialize(Value(item)).map(Some).map_err(|error| error.in_item(self.next - 1))
    }
}

struct Members {
    entries: Items,
    key: String,
    value: JsValue,
}

impl Members {
    /// Moves to the next member. One that is `undefined` is absent.
    fn advance(&mut self) -> bool {
        while let Some(entry) = self.entries.take() {
            let entry: Array = entry.unchecked_into();
            self.value = entry.get(1);
            if !self.value.is_undefined() {
                self.key = entry.get(0).as_string().unwrap_or_default();
                return true;
            }
        }
        false
    }
}

impl<'de> MapAccess<'de> for Members {
    type Error = TypeError;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, TypeError> {
        self.advance().then(|| seed.deserialize(StrDeserializer::new(&self.key))).transpose()
    }

    fn next_value_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<T::Value, TypeError> {
        seed.deserialize(Value(self.value.clone())).map_err(|error| error.in_member(&self.key))
    }
}

/// A fault, whose path grows from the inside as it is handed up.
#[derive(Debug)]
struct TypeError {
    path: String,
    problem: String,
}

impl TypeError {
    fn in_member(self, key: &str) -> TypeError {
        TypeError { path: format!(".{key}{}", self.path), ..self }
    }

    fn in_item(self, index: u32) -> TypeError {
        TypeError { path: format!("[{index}]{}", self.path), ..self }
    }
}

impl de::Error for TypeError {
    fn custom<T: Display>(problem: T) -> TypeError {
        TypeError { path: String::new(), problem: problem.to_string() }
    }

    fn invalid_type(_: Unexpected, expected: &dyn Expected) -> TypeError {
        TypeError::custom(format_args!("expected {expected}"))
    }

    fn unknown_variant(found: &str, known: &[&str]) -> TypeError {
        TypeError::custom(format_args!("expected {}, found {}", list(known, "or"), quote(found)))
    }

    fn unknown_field(field: &str, known: &[&str]) -> TypeError {
        TypeError::custom(format_args!("no such field; there are {}", list(known, "and"))).in_member(field)
    }

    fn missing_field(field: &str) -> TypeError {
        TypeError::custom(format_args!("is required")).in_member(field)
    }
}

impl Display for TypeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.problem)
    }
}

impl std::error::Error for TypeError {}
