//! Converts between Rust values and SurrealDB's.

use bytes::Bytes;
use serde::{Serialize, de::DeserializeOwned};
use surrealdb_types::{Array, RecordId, RecordIdKey, SerdeWrapper, SurrealValue, Value};

use crate::{Error, Result};

pub fn id(table: &str, key: impl ToString) -> RecordId {
    RecordId::new(table, key.to_string())
}

/// A key of two parts. Records that share the first lie together, so one range reads them all.
pub fn pair_id(table: &str, first: impl ToString, second: impl ToString) -> RecordId {
    let parts = vec![Value::String(first.to_string()), Value::String(second.to_string())];
    RecordId::new(table, RecordIdKey::Array(Array::from(parts)))
}

pub fn encode<T: Serialize + DeserializeOwned + 'static>(record: T) -> Value {
    SerdeWrapper(record).into_value()
}

/// A record with an `id` field gets its bare key there.
pub fn decode<T: Serialize + DeserializeOwned + 'static>(mut value: Value) -> Result<T> {
    if let Value::Object(fields) = &mut value
        && let Some(Value::RecordId(id)) = fields.get("id")
    {
        fields.insert("id".to_owned(), id.key.clone().into_value());
    }
    SerdeWrapper::from_value(value).map(|wrapper| wrapper.0).map_err(Error::database)
}

pub fn decode_rows<T: Serialize + DeserializeOwned + 'static>(value: Value) -> Result<Vec<T>> {
    rows(value)?.into_iter().map(decode).collect()
}

pub fn rows(value: Value) -> Result<Vec<Value>> {
    Vec::from_value(value).map_err(Error::database)
}

fn field<'a>(record: &'a Value, name: &str) -> Option<&'a Value> {
    match record {
        Value::Object(fields) => fields.get(name),
        _ => None,
    }
}

fn malformed(name: &str) -> Error {
    Error::Database(format!("a record's {name} is missing or of the wrong type"))
}

pub fn link<'a>(record: &'a Value, name: &str) -> Result<&'a RecordId> {
    match field(record, name) {
        Some(Value::RecordId(id)) => Ok(id),
        _ => Err(malformed(name)),
    }
}

/// The key of the record that a field links to.
pub fn linked_key(record: &Value, name: &str) -> Result<String> {
    match &link(record, name)?.key {
        RecordIdKey::String(key) => Ok(key.clone()),
        _ => Err(malformed(name)),
    }
}

/// The two parts of a key made by [`pair_id`].
pub fn pair_key(record: &Value) -> Result<(String, String)> {
    if let RecordIdKey::Array(parts) = &link(record, "id")?.key
        && let [Value::String(first), Value::String(second)] = &parts[..]
    {
        return Ok((first.clone(), second.clone()));
    }
    Err(malformed("id"))
}

pub fn binary(bytes: Bytes) -> Value {
    Value::Bytes(bytes.into())
}

pub fn take_bytes(record: &Value, name: &str) -> Result<Bytes> {
    take::<surrealdb_types::Bytes>(record, name).map(surrealdb_types::Bytes::into_inner)
}

pub fn take<T: SurrealValue>(record: &Value, name: &str) -> Result<T> {
    T::from_value(field(record, name).cloned().unwrap_or(Value::None)).map_err(|_| malformed(name))
}
