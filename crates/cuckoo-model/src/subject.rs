//! One face for plain filters and for the writer of a shared one.

use cuckoo_std::{
    AtomicLayout, Filter, FixedScheme, Full, Layout, Scheme, Storage, StorageMut, Writer,
};

use crate::input::AnyKey;

pub trait Subject {
    fn filter(&self) -> &Filter<impl Storage, impl Layout, impl Scheme>;
    fn insert(&mut self, key: &AnyKey) -> Result<(), Full>;
    fn insert_if_absent(&mut self, key: &AnyKey) -> Result<bool, Full>;
    fn remove(&mut self, key: &AnyKey) -> bool;
    fn clear(&mut self);
    fn set_kick_limit(&mut self, limit: u16);
    fn restore(&mut self, image: &[u8]);
}

/// Both types have these verbs as inherent methods, which take precedence over the trait's.
macro_rules! verbs {
    () => {
        fn insert(&mut self, key: &AnyKey) -> Result<(), Full> {
            self.insert(key)
        }

        fn insert_if_absent(&mut self, key: &AnyKey) -> Result<bool, Full> {
            self.insert_if_absent(key)
        }

        fn remove(&mut self, key: &AnyKey) -> bool {
            self.remove(key)
        }

        fn clear(&mut self) {
            self.clear();
        }

        fn set_kick_limit(&mut self, limit: u16) {
            self.set_kick_limit(limit);
        }

        fn restore(&mut self, image: &[u8]) {
            self.restore(image).expect("a filter takes its own image");
        }
    };
}

impl<T: StorageMut, L: Layout, S: Scheme> Subject for Filter<T, L, S> {
    fn filter(&self) -> &Filter<impl Storage, impl Layout, impl Scheme> {
        self
    }

    verbs!();
}

impl<L: AtomicLayout, S: FixedScheme> Subject for Writer<'_, L, S> {
    fn filter(&self) -> &Filter<impl Storage, impl Layout, impl Scheme> {
        &**self
    }

    verbs!();
}
