//! A bounded memory of what was lately used.

use std::{collections::HashMap, hash::Hash, sync::Arc};

use parking_lot::Mutex;

/// Forgets what has not been used for longest, once it holds twice `GENERATION` entries.
pub struct Recent<Key, Value, const GENERATION: usize>(Mutex<[HashMap<Key, Arc<Value>>; 2]>);

impl<Key, Value, const GENERATION: usize> Default for Recent<Key, Value, GENERATION> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<Key: Clone + Eq + Hash, Value, const GENERATION: usize> Recent<Key, Value, GENERATION> {
    pub fn get(&self, key: &Key) -> Option<Arc<Value>> {
        let found = self.0.lock().iter().find_map(|generation| generation.get(key).cloned())?;
        Some(self.put(key.clone(), found))
    }

    pub fn put(&self, key: Key, value: Arc<Value>) -> Arc<Value> {
        let [young, old] = &mut *self.0.lock();
        if young.len() >= GENERATION {
            *old = std::mem::take(young);
        }
        young.insert(key, value.clone());
        value
    }
}
