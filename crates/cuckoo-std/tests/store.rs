//! A store's files do not depend on how much of the work fits in memory.

#![cfg(feature = "ledger")]

use std::fs;
use std::ops::Range;

use cuckoo_std::ledger::{ExactFilter, KeySet, Recipe, Spool, Spooled, Store, Stored};
use cuckoo_std::{KeyMode, Params};
use tempfile::{TempDir, tempdir};

const PARAMS: Params = Params { seed: 7, ..Params::new(2, 13) };

fn numbers(range: Range<u32>) -> Vec<[u8; 4]> {
    range.map(u32::to_le_bytes).collect()
}

struct Desk {
    directory: TempDir,
    memory: usize,
}

impl Desk {
    fn with_memory(memory: usize) -> Self {
        Self { directory: tempdir().unwrap(), memory }
    }

    fn store(&self, name: &str) -> Store {
        Store::at(self.directory.path().join(name)).unwrap()
    }

    /// Each key twice, from two threads, so that runs on the disk overlap.
    fn keys(&self, range: Range<u32>) -> Spooled {
        let spool = Spool::new(&self.store("f"), PARAMS).with_memory(self.memory);
        let keys = numbers(range);
        std::thread::scope(|scope| {
            scope.spawn(|| spool.extend(&keys).unwrap());
            keys.rchunks(1000).for_each(|keys| spool.extend(keys).unwrap());
        });
        spool.take().unwrap()
    }

    fn build(&self, name: &str, recipe: Recipe, range: Range<u32>) -> Store {
        let store = self.store(name);
        store.lock().unwrap().build(recipe, self.keys(range)).unwrap().commit().unwrap();
        store
    }

    /// The bytes of every file.
    fn files(&self) -> Vec<Vec<u8>> {
        let entries = fs::read_dir(&self.directory).unwrap();
        let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
        paths.sort();
        paths.iter().map(|path| fs::read(path).unwrap()).collect()
    }
}

/// The files after each kind of change.
fn history(desk: &Desk) -> Vec<Vec<Vec<u8>>> {
    let mut history = Vec::new();
    let others = [desk.build("g", Recipe::new(PARAMS), 400_000..500_000)];
    let store = desk.build("f", Recipe::new(PARAMS), 0..200_000);
    for (step, held) in [0..200_000, 0..220_000, 0..260_000, 50_000..260_000, 90_000..300_000]
        .into_iter()
        .enumerate()
    {
        let turn = store.lock().unwrap();
        let draft = match step {
            0 => turn.add(desk.keys(0..100_000)),
            1 | 2 => turn.add(desk.keys(100_000..held.end)),
            3 => turn.remove(desk.keys(0..50_000)),
            _ => turn.sync(desk.keys(held.clone()), false),
        };
        draft.unwrap().commit().unwrap();
        drop(turn);
        let filter = store.load().unwrap();
        assert!(filter.len() == held.len() && numbers(held).iter().all(|key| filter.contains(key)));
        history.push(desk.files());
    }
    store.lock().unwrap().merge(&store, &others).unwrap().commit().unwrap();
    let bare = desk.build("h", Recipe { ledger: false, ..Recipe::new(PARAMS) }, 0..100_000);
    bare.lock().unwrap().remove(desk.keys(0..60_000)).unwrap().commit().unwrap();
    bare.lock().unwrap().add(desk.keys(200_000..250_000)).unwrap().commit().unwrap();
    assert_eq!([store, bare].map(|store| store.load().unwrap().len()), [310_000, 90_000]);
    history.push(desk.files());
    history
}

#[test]
fn every_change_writes_the_same_bytes_when_its_keys_spill() {
    let in_memory = history(&Desk::with_memory(usize::MAX));
    assert_eq!(in_memory.last().unwrap().len(), 5);
    for memory in [100_000, 3_000_000] {
        assert!(history(&Desk::with_memory(memory)) == in_memory);
    }
}

#[test]
fn a_store_builds_what_an_exact_filter_saves() {
    let (built, saved) = (Desk::with_memory(100_000), Desk::with_memory(0));
    built.build("f", Recipe::new(PARAMS), 0..50_000);
    let keys = KeySet::of(PARAMS, &numbers(0..50_000)).unwrap();
    let exact = Stored::Exact(ExactFilter::build(PARAMS, keys).unwrap());
    saved.store("f").lock().unwrap().save(&exact).unwrap();
    assert!(built.files() == saved.files());
}

#[test]
fn keys_spill_beside_the_store_only_past_their_memory() {
    let nowhere = Store::at(tempdir().unwrap().path().join("f")).unwrap();
    let spool = Spool::new(&nowhere, PARAMS).with_memory(12_000);
    spool.extend(&numbers(0..1000)).unwrap();
    let error = spool.extend(&numbers(1000..1001)).unwrap_err();
    assert!(error.to_string().contains("do not fit in memory"), "{error}");
}

#[test]
fn a_draft_that_is_dropped_changes_nothing() {
    let desk = Desk::with_memory(usize::MAX);
    let store = desk.build("f", Recipe::new(PARAMS), 0..100);
    let before = desk.files();
    assert_eq!(store.lock().unwrap().add(desk.keys(90..110)).unwrap().outcome().added, 10);
    assert!(desk.files() == before);
}

#[test]
fn a_ledger_tells_its_keys_from_all_others_in_its_file_and_in_memory() {
    for len in [0, 1, 100, 2_000_000] {
        let store = Desk::with_memory(usize::MAX);
        let (_, ledger) = store.build("f", Recipe::new(PARAMS), 0..len).load_exact().unwrap();
        for key in (0..len * 2 + 2).step_by(len as usize / 20_000 + 1) {
            assert_eq!(ledger.holds(&key.to_le_bytes()).unwrap(), key < len, "{key} of {len}");
        }
    }
}

#[test]
fn a_name_or_an_address_from_a_program_is_found_and_removed_in_any_spelling() {
    for (key_mode, given, other) in [
        (KeyMode::Addresses, "192.0.2.7", "::ffff:192.0.2.7"),
        (KeyMode::Addresses, "2001:DB8::1", "2001:db8:0::1"),
        (KeyMode::Domains, "ADS.example.", "ads.example"),
    ] {
        let params = Params { key_mode, ..PARAMS };
        let exact = ExactFilter::build(params, KeySet::of(params, &[given]).unwrap()).unwrap();
        assert!(exact.contains(given) && exact.contains(other), "{given}");
        assert_eq!(exact.remove_all(KeySet::of(params, &[other]).unwrap()).unwrap().1, 1);

        let desk = Desk::with_memory(0);
        let store = desk.store("f");
        let spool = Spool::new(&store, params);
        spool.extend(&[given, other]).unwrap();
        let turn = store.lock().unwrap();
        let draft = turn.build(Recipe::new(params), spool.take().unwrap()).unwrap();
        assert_eq!(draft.outcome().entries, 1);
        draft.commit().unwrap();
        let (filter, ledger) = store.load_exact().unwrap();
        assert!(filter.contains(other) && ledger.holds(other.as_bytes()).unwrap(), "{given}");
    }
}
