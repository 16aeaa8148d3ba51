//! A limit on what one uid may have under way, so that it cannot crowd out the rest.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

#[derive(Clone)]
pub struct Quota {
    each: usize,
    taken: Arc<Mutex<HashMap<u32, usize>>>,
}

/// Gives its place back when it is dropped.
pub struct Ticket {
    quota: Quota,
    uid: u32,
}

impl Quota {
    pub fn new(each: usize) -> Self {
        Self { each, taken: Arc::default() }
    }

    pub fn take(&self, uid: u32) -> Option<Ticket> {
        let mut taken = self.taken();
        let count = taken.entry(uid).or_default();
        (*count < self.each).then(|| {
            *count += 1;
            Ticket { quota: self.clone(), uid }
        })
    }

    pub fn is_in_use(&self) -> bool {
        !self.taken().is_empty()
    }

    fn taken(&self) -> MutexGuard<'_, HashMap<u32, usize>> {
        self.taken.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        self.quota.taken().retain(|&uid, count| {
            *count -= usize::from(uid == self.uid);
            *count > 0
        });
    }
}
