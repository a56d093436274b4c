//! The filter that forgets.

use cuckoo_core::{
    BufferWindow, Builder, Error, Field, FilterRef, Fp12, Fp16, Fp32, Full, HeapWindow, KeyMode,
    Last, Murmur3, Params, Span, WindowFilter, Within, window_buckets_for,
    window_buckets_for_kicks, window_keys_for_kicks,
};

/// With so few false positives that a test can ask for none.
fn exact(keys: usize) -> Builder {
    Builder::new(keys).error_rate(2e-8).seed(1)
}

fn image_of(window: &HeapWindow) -> Vec<u8> {
    let mut image = Vec::new();
    window.write_to(&mut image).unwrap();
    image
}

#[test]
fn a_window_agrees_with_a_queue() {
    cuckoo_model::for_random_inputs(250, cuckoo_model::window);
}

#[test]
fn the_last_keys_are_kept_and_those_before_35_percent_more_are_not() {
    for last in (1..60).chain([1000, 1501]) {
        let mut window = exact(last as usize).build_window().unwrap();
        for key in 0..5 * last + 20u64 {
            assert_eq!(window.insert(key), Ok(true));
            assert!(window.contains((key + 1).saturating_sub(last)), "{last}: {key}");
            let old = key.checked_sub(last * 135 / 100);
            assert!(!old.is_some_and(|old| window.contains(old)), "{last}: {key}");
        }
    }
}

#[test]
fn a_key_that_keeps_coming_stays_and_takes_one_slot() {
    let mut window = exact(100).build_window().unwrap();
    window.insert("tulip").unwrap();
    for key in 0..5000u32 {
        window.insert(key).unwrap();
        assert!(key % 99 != 98 || window.insert("tulip") == Ok(false));
    }
    (0..5000).for_each(|_| assert_eq!(window.insert("tulip"), Ok(false)));
    assert_eq!(window.count_keys(), 1);
}

#[test]
fn a_flood_of_replays_pushes_nothing_out_of_a_replay_cache() {
    let mut window = exact(100).build_window().unwrap();
    (0..100u32).for_each(|key| assert_eq!(window.insert_if_absent(key), Ok(true)));
    let before = window.clone();
    (0..5000).for_each(|n| assert_eq!(window.insert_if_absent(50 + n % 50u32), Ok(false)));
    assert_eq!(window, before);
}

#[test]
fn no_length_of_silence_brings_a_key_back() {
    for (span, pause) in
        [1, 5, 60, 3600].into_iter().flat_map(|it| [1, 7, 59, 601].map(|p| (it, p)))
    {
        let mut window = exact(50).build_window_within(span).unwrap();
        window.tick(pause);
        window.insert("tulip").unwrap();
        for age in (1..=4 * u64::from(span) / pause + 20).map(|n| n * pause) {
            let mut at_once = window.clone();
            at_once.clear();
            at_once.insert("tulip").unwrap();
            at_once.tick(age);
            window.tick(pause);
            for found in [window.contains("tulip"), at_once.contains("tulip")] {
                assert!(if found { 6 * age < 7 * u64::from(span) } else { age > span.into() });
            }
        }
    }
    let mut longest = exact(50).build_window_within(Span::MAX).unwrap();
    longest.insert("tulip").unwrap();
    longest.tick(Span::MAX.into());
    assert!(longest.contains("tulip"));
    longest.tick(u64::MAX);
    assert!(longest.table().iter().all(|&byte| byte == 0));
}

#[test]
fn too_many_keys_in_a_span_are_refused_and_none_is_forgotten_early() {
    let mut window = WindowFilter::<{ window_buckets_for(500) }, Within<60>>::new();
    let mut accepted = Vec::new();
    for key in 0..2000u32 {
        let before = window.clone();
        match window.insert(key) {
            Ok(_) => accepted.push(key),
            Err(full) => assert_eq!((full, &window), (Full::Crowded, &before)),
        }
    }
    assert!((window.capacity()..1000).contains(&accepted.len()) && window.capacity() >= 500);
    window.tick(60);
    assert_eq!(window.contains_many(&accepted, |_, _| {}), accepted.len());
    window.tick(10);
    assert!((5000..5500u32).all(|key| window.insert(key).is_ok()));
}

#[test]
fn batches_that_plan_their_kicks_lose_no_key_even_when_overfilled() {
    for error_rate in [1e-3, 1e-7] {
        let builder = Builder::new(2000).error_rate(error_rate).seed(5);
        let (mut window, mut recent) = (builder.build_window_within(6).unwrap(), Vec::new());
        let mut refused = 0;
        for tick in 0..40u64 {
            // Every other span brings more keys than fit.
            let len = if tick / 6 % 2 == 0 { 330 } else { 400 };
            let (keys, mut accepted) = (Vec::from_iter(tick * 1000..tick * 1000 + len), Vec::new());
            window.insert_many(&keys, |i, result| accepted.extend(result.map(|_| keys[i])));
            refused += keys.len() - accepted.len();
            recent.push(accepted);
            assert!(recent.iter().rev().take(7).flatten().all(|key| window.contains(key)));
            window.tick(1);
        }
        assert!(refused > 0);
    }
}

#[test]
fn an_even_stream_at_capacity_fits_however_coarse_the_ticks() {
    for ticks in [1, 2, 5, 6, 7, 100] {
        let mut window =
            Builder::new(700 * ticks as usize).seed(1).build_window_within(ticks).unwrap();
        for tick in 0..4 * ticks {
            assert!((0..700u32).all(|key| window.insert((tick, key)).is_ok()), "{ticks}");
            window.tick(1);
        }
    }
}

#[test]
fn the_error_rate_holds_and_does_not_drift() {
    for (rate, kick_limit) in [(0.001, 500), (0.001, 16), (0.01, 500), (0.0001, 500)] {
        let builder = Builder::new(1500).error_rate(rate).kick_limit(kick_limit);
        let mut window = builder.seed(1).build_window().unwrap();
        assert!(window.false_positive_rate() <= rate && window.capacity() == 1500);
        for round in 0..3u64 {
            let keys: Vec<_> = (round << 32..).take(500_000).collect();
            let new = window.insert_many(&keys, |_, result| assert!(result.is_ok()));
            let measured = 1.0 - new as f64 / keys.len() as f64;
            let share = measured / window.false_positive_rate();
            assert!((0.5..1.3).contains(&share), "{rate}: {measured}");
        }
    }
}

#[test]
fn a_key_takes_at_most_21_bits_at_the_default_rate() {
    for keys in [1000, 1500, 4321, 1_000_000, 50_000_000] {
        let params = Builder::new(keys).window_params(Span::Last(keys as u32)).unwrap();
        assert_eq!((params.bits, params.buckets), (16, window_buckets_for(keys)));
        assert!(params.buckets * 64 <= 21 * keys, "{keys}");
        assert!(window_keys_for_kicks(params.buckets, 500) >= keys);
    }
    assert!(size_of::<WindowFilter<{ window_buckets_for(1500) }, Last<1500>>>() <= 4096);
    assert!(size_of::<WindowFilter<{ window_buckets_for_kicks(1300, 16) }, Last<1300>>>() <= 4096);
}

#[test]
fn every_kind_of_window_writes_the_same_image() {
    macro_rules! compare {
        ($($layout:ty),+) => {$({
            let mut inline = WindowFilter::<100, Last<200>, $layout, Murmur3>::with_seed(7);
            let (params, span) = (inline.params(), inline.span());
            let mut heap = HeapWindow::from_params(params, span).unwrap();
            let mut borrowed = BufferWindow::create(vec![0xaa; 2000], params, span).unwrap();
            for key in (0..1000u32).map(|n| n * n % 701) {
                assert_eq!([heap.insert(key), borrowed.insert(key)], [inline.insert(key); 2]);
            }
            assert_eq!(borrowed.seal(), image_of(&heap));
            let mut restored = WindowFilter::<100, Last<200>, $layout, Murmur3>::new();
            restored.restore(borrowed.seal()).unwrap();
            assert_eq!(restored, inline);
        })+};
    }
    compare!(Fp12, Fp16, Fp32);
}

#[test]
fn a_window_and_a_plain_filter_refuse_each_other() {
    let mut window = exact(10).build_window().unwrap();
    assert_eq!(FilterRef::open(&image_of(&window)).err(), Some(Error::Window));
    assert_eq!(window.restore(crate::filter(window.params()).seal()), Err(Error::NotAWindow));
}

#[test]
fn a_damaged_or_foreign_image_changes_nothing() {
    let mut window = exact(10).build_window().unwrap();
    window.insert("tulip").unwrap();
    let (before, image) = (window.clone(), image_of(&window));
    for at in 0..image.len() {
        let mut damaged = image.clone();
        damaged[at] ^= 4;
        assert!(window.restore(&damaged).is_err() && window.restore(&image[..at]).is_err());
    }
    for span in [Span::Last(11), Span::Within(10)] {
        let other = HeapWindow::from_params(window.params(), span).unwrap();
        assert_eq!(window.restore(&image_of(&other)), Err(Error::Mismatch(Field::Span)));
    }
    assert_eq!(window, before);
}

#[test]
fn impossible_windows_are_errors() {
    let invalid = |field| Some(Error::Invalid(field));
    assert_eq!(HeapWindow::new(0, 0.001).err(), invalid(Field::Span));
    assert_eq!(HeapWindow::new(usize::MAX, 0.001).err(), invalid(Field::Span));
    assert_eq!(exact(usize::MAX).build_window_within(60).err(), Some(Error::TooLarge));
    for rate in [0.0, 1.0, 1e-8, f64::NAN] {
        assert_eq!(HeapWindow::new(1000, rate).err(), Some(Error::ErrorRate));
    }
    assert_eq!(exact(10).compact(true).build_window().err(), invalid(Field::Layout));
    assert_eq!(exact(10).key_mode(KeyMode::Domains).build_window().err(), invalid(Field::KeyMode));
    let create = |params| BufferWindow::create([0; 4096], params, Span::Last(1000)).err();
    assert_eq!(create(Params::new(300, 16)), invalid(Field::Buckets));
    assert_eq!(create(Params::new(400, 10)), invalid(Field::Bits));
}

/// A stored window opens in every later release, so these bytes never change.
#[test]
fn the_golden_window_opens_with_its_keys_and_their_ages() {
    let hex = include_str!("golden/window.hex").split_whitespace();
    let image: Vec<_> = hex.map(|byte| u8::from_str_radix(byte, 16).unwrap()).collect();
    let mut window: HeapWindow = HeapWindow::from_image(image.clone()).unwrap();
    assert_eq!((window.span(), image_of(&window)), (Span::Within(600), image));
    // Key n came at tick 50 n, and it is now tick 1,550.
    for oldest in [18, 20, 22, 24, 26, 28, 30, 32] {
        assert!((0..31u32).all(|key| window.contains(key) == (key >= oldest)), "{oldest}");
        window.tick(100);
    }
}
