//! Prints what the probes cost, as lines of a name and a number, for `budgets.py`.

#![no_std]
#![no_main]

mod cost;
mod paged;
mod patch;
mod window;

use core::ops::Range;

use cost::{Cost, measure};
use cuckoo_core::{FilterMut, Full, Hashed, HasherId, KeyHasher, Murmur3, Params, SipHash, Xxh3};
use probes::*;
use semihosting::println;

const TABLE_LEN: usize = 1024 * 8;

#[cortex_m_rt::entry]
fn main() -> ! {
    cost::calibrate(cortex_m::Peripherals::take().unwrap().SYST);
    println!("ram {}", size_of::<Filter>() - TABLE_LEN);
    println!("shared_ram {}", size_of::<Shared>() - TABLE_LEN);
    // There is room for one table at a time, so none of these is inlined.
    without_hash();
    with_hasher::<Murmur3>("murmur3", murmur3_contains);
    with_hasher::<Xxh3>("xxh3", xxh3_contains);
    with_hasher::<SipHash>("siphash", siphash_contains);
    image();
    patch::report();
    shared();
    window::report();
    semihosting::process::exit(0)
}

fn hashed(number: u32) -> Hashed {
    Hashed(Xxh3::hash(&number.to_le_bytes(), 0))
}

/// Prints the highest cost of an operation over a range of keys.
fn report_worst(name: &str, keys: Range<u32>, operation: impl FnMut(u32) -> Cost) {
    let worst = keys.map(operation).reduce(Cost::max).unwrap();
    println!("{name}_instructions {}\n{name}_stack {}", worst.instructions, worst.stack);
}

#[inline(never)]
fn without_hash() {
    let filter = &mut const { Filter::new() };
    report_worst("insert", 0..100, |key| measure(hashed_insert, &mut *filter, hashed(key)).1);
    filter.clear();

    for (limit, name) in [(20, "limited"), (500, "full")] {
        filter.set_kick_limit(limit);
        let len = filter.len() as u32;
        let refused = (len..).find(|&key| filter.insert(hashed(key)).is_err()).unwrap();
        println!("{name}_keys {refused}");
        report_worst(name, refused..refused + 100, |key| {
            let (result, cost) = measure(hashed_insert, &mut *filter, hashed(key));
            assert!(key > refused || result == Err(Full::Crowded));
            if result.is_ok() {
                filter.remove(hashed(key));
            }
            cost
        });
    }

    // Half of these keys are stored.
    report_worst("lookup", 0..8000, |key| measure(hashed_contains, &*filter, hashed(key)).1);
    report_worst("remove", 0..8000, |key| measure(hashed_remove, &mut *filter, hashed(key)).1);
    assert!(filter.is_empty());
}

#[inline(never)]
fn with_hasher<H: KeyHasher>(name: &str, contains: fn(&Filter<H>, &[u8]) -> bool) {
    let filter = &mut const { Filter::<H>::new() };
    filter.reset(u128::MAX / 7);
    for len in [6, 13, 40] {
        let (_, cost) = measure(contains, filter, &[b'k'; 40][..len]);
        println!("{name}_{len}_instructions {}", cost.instructions);
    }
}

#[inline(never)]
fn image() {
    let buffer = &mut [0; cuckoo_core::HEADER_LEN + TABLE_LEN];
    let params = Params { hasher: HasherId::Murmur3, ..Params::new(1024, 16) };
    let mut filter = FilterMut::<cuckoo_core::Fp16, Murmur3>::create_as(buffer, params).unwrap();
    (0..3900).for_each(|key| filter.insert(hashed(key)).unwrap());
    let image = filter.seal();
    report_worst("open", 0..1, |_| {
        let (opened, cost) = measure(|image, ()| image_open(image), image, ());
        assert_eq!(opened.unwrap().len(), 3900);
        cost
    });
    paged::report(image);
}

#[inline(never)]
fn shared() {
    let filter = &const { Shared::new() };
    let key = |number: u32| (u64::from(number) << 16).to_be_bytes();
    report_worst("shared_insert", 0..4100, |n| measure(shared_insert, filter, &key(n)[..6]).1);
    report_worst("shared_lookup", 0..8000, |n| measure(shared_contains, filter, &key(n)[..6]).1);
}
