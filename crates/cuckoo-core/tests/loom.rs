//! A reader beside the writer, under the weak memory model. Run with `RUSTFLAGS="--cfg loom"`.

#![cfg(loom)]

use cuckoo_core::{Fp8, Fp16, Full, Hashed, Level, Params, Shared, Writer, Xxh3};
use loom::sync::atomic::AtomicU32;

/// A key whose first bucket of `buckets` is `first`.
fn key(first: u64, buckets: u64, fingerprint: u64) -> Hashed {
    Hashed((u64::MAX / buckets * first + (1 << 40)) & !0xffff | fingerprint)
}

/// Loom's threads need a filter that outlives them.
fn leak<L: cuckoo_core::FixedLayout>(buckets: usize) -> &'static Shared<'static, L, Xxh3> {
    let words = (0..buckets * L::BITS as usize / 8).map(|_| AtomicU32::new(0)).collect();
    Box::leak(Box::new(Shared::create(Vec::leak(words), Params::new(buckets, L::BITS)).unwrap()))
}

/// The environment says which code searches the buckets, as all tests of a process share that.
fn force_level() {
    match std::env::var("CUCKOO_LEVEL").as_deref() {
        Ok("slotwise") => Level::Slotwise.force(),
        Ok("words") => {}
        _ => panic!("set CUCKOO_LEVEL to `words` or `slotwise`"),
    }
}

/// Fills a filter with `stored`, and checks that a reader finds `watched` all through `change`.
fn never_misses<L: cuckoo_core::FixedLayout + Send + Sync>(
    buckets: usize,
    stored: Vec<Hashed>,
    watched: Hashed,
    change: impl Fn(&mut Writer<L, Xxh3>) + Send + Sync + 'static,
) {
    force_level();
    let mut model = loom::model::Builder::new();
    // Stale loads already show the reader every mix of old and new, so one preemption is plenty.
    model.preemption_bound = Some(1);
    model.max_branches = 100_000;
    model.check(move || {
        let filter = leak::<L>(buckets);
        let mut writer = filter.try_writer().unwrap();
        stored.iter().for_each(|key| writer.insert(key).unwrap());

        let reader = loom::thread::spawn(move || assert!(filter.contains(watched)));
        change(&mut writer);
        reader.join().unwrap();
    });
}

/// Overfills a table of two buckets with fingerprints that are multiples of `stride`.
fn never_misses_in_a_rollback(stride: u64) {
    let nth = |n| key(n % 2, 2, n * stride);
    let (stored, newcomer): (Vec<_>, _) = ((1..=8).map(nth).collect(), nth(10));
    let mut rehearsal = cuckoo_core::CuckooFilter::<2, Fp8>::new();
    rehearsal.set_kick_limit(2);
    stored.iter().for_each(|key| rehearsal.insert(key).unwrap());
    let mut moved = Vec::new();
    let _ = rehearsal
        .insert_traced(newcomer, |step| moved.extend((!step.undo).then_some(step.evicted)));
    assert_eq!(moved.len(), 2);

    for fingerprint in moved {
        let watched = nth(u64::from(fingerprint) / stride);
        never_misses::<Fp8>(2, stored.clone(), watched, move |writer| {
            writer.set_kick_limit(2);
            assert_eq!(writer.insert(newcomer), Err(Full::Crowded));
        });
    }
}

#[test]
fn a_key_is_found_while_it_is_kicked_and_rolled_back() {
    never_misses_in_a_rollback(1);
}

#[test]
fn a_key_is_found_while_another_of_its_counter_is_in_hand() {
    never_misses_in_a_rollback(16);
}

#[test]
fn a_key_is_found_while_it_is_kicked_to_a_free_slot() {
    // Takes keys until one succeeds by kicking, and watches the key that it kicks.
    let mut rehearsal = cuckoo_core::CuckooFilter::<4, Fp16>::new();
    let mut stored = Vec::new();
    let (newcomer, kicked) = (1..=16)
        .find_map(|fingerprint| {
            let (next, mut kicked) = (key(fingerprint % 3, 4, fingerprint), None);
            rehearsal.insert_traced(next, |step| kicked = Some(step.evicted)).ok()?;
            stored.extend(kicked.is_none().then_some(next));
            Some((next, kicked?))
        })
        .unwrap();
    let watched = stored[kicked as usize - 1];
    let Hashed(hash) = key(rehearsal.locate(watched).second.into(), 4, kicked.into());
    // The same key from either side, so that the reader looks at its buckets in both orders.
    for watched in [watched, Hashed(hash)] {
        never_misses::<Fp16>(4, stored.clone(), watched, move |writer| {
            writer.insert(newcomer).unwrap()
        });
    }
}

#[test]
fn a_key_is_found_while_its_twin_comes_and_goes() {
    let (stays, twin) = (key(0, 2, 7), key(0, 2, 7));
    never_misses::<Fp8>(2, vec![stays], key(1, 2, 7), move |writer| {
        writer.insert(twin).unwrap();
        assert!(writer.remove(twin));
    });
}

#[test]
fn writers_see_each_others_work() {
    force_level();
    loom::model(|| {
        let filter = leak::<Fp8>(2);
        let write = |key: Hashed| {
            loom::thread::spawn(move || filter.try_writer().map(|mut writer| writer.insert(key)))
        };
        let threads = [write(key(0, 2, 1)), write(key(0, 2, 2))];
        let written = threads.map(|thread| thread.join().unwrap()).iter().flatten().count();
        let used_slots =
            filter.try_writer().unwrap().buckets().flatten().filter(|&s| s != 0).count();
        assert_eq!((filter.len(), used_slots), (written, written));
    });
}
