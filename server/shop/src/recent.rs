//! A bounded memory of what was lately used.

use std::{collections::HashMap, hash::Hash, sync::Arc};

use parking_lot::Mutex;

type Generations<Key, Value> = [HashMap<Key, Arc<Value>>; 2];

/// Forgets what has not been used for longest, once it holds twice `GENERATION` entries.
pub struct Recent<Key, Value, const GENERATION: usize>(Mutex<Generations<Key, Value>>);

impl<Key, Value, const GENERATION: usize> Default for Recent<Key, Value, GENERATION> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<Key: Clone + Eq + Hash, Value, const GENERATION: usize> Recent<Key, Value, GENERATION> {
    pub fn get(&self, key: &Key) -> Option<Arc<Value>> {
        Self::find(&mut self.0.lock(), key)
    }

    pub fn get_or_default(&self, key: &Key) -> Arc<Value>
    where
        Value: Default,
    {
        let mut generations = self.0.lock();
        Self::find(&mut generations, key)
            .unwrap_or_else(|| Self::add(&mut generations, key.clone(), Arc::default()))
    }

    pub fn put(&self, key: Key, value: Arc<Value>) -> Arc<Value> {
        Self::add(&mut self.0.lock(), key, value)
    }

    pub fn forget(&self, key: &Key) {
        self.0.lock().iter_mut().for_each(|generation| _ = generation.remove(key));
    }

    pub fn clear(&self) {
        *self.0.lock() = Default::default();
    }

    fn find(generations: &mut Generations<Key, Value>, key: &Key) -> Option<Arc<Value>> {
        generations[0].get(key).cloned().or_else(|| {
            let (key, value) = generations[1].remove_entry(key)?;
            Some(Self::add(generations, key, value))
        })
    }

    fn add([young, old]: &mut Generations<Key, Value>, key: Key, value: Arc<Value>) -> Arc<Value> {
        if young.len() >= GENERATION {
            *old = std::mem::take(young);
        }
        young.insert(key, value.clone());
        value
    }
}
