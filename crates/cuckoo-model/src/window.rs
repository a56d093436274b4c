//! A window, against a queue of the keys that it has accepted.

use std::collections::VecDeque;

use arbitrary::{Arbitrary, Unstructured};
use cuckoo_std::{Full, HEADER_LEN, Hashed, HeapWindow, Params, Placement, Span};

use crate::crc32;
use crate::input::{self, AnyKey, Keys};

#[derive(Arbitrary, Debug)]
enum Op {
    Insert(Keys),
    InsertIfAbsent(Keys),
    InsertMany(Keys),
    Tick(u8),
    /// For so many sixths of a span, which may be whole rounds of the stamps.
    Pause(u8),
    Silence(u64),
    LimitKicks(u8),
    Save,
    Restore,
    Forge {
        at: u8,
        bit: u8,
    },
}

/// What a window has promised, and nothing of how it keeps that.
#[derive(Clone)]
struct Queue {
    span: Span,
    /// In accepted keys, or in ticks.
    now: u128,
    /// The keys that need not be forgotten yet, oldest first, each with its time.
    recent: VecDeque<(u128, Hashed)>,
    forgotten: Vec<Hashed>,
    fingerprint_mask: u64,
}

impl Queue {
    fn len(&self) -> u128 {
        let (Span::Last(len) | Span::Within(len)) = self.span;
        len.into()
    }

    fn pass(&mut self, steps: u64) {
        self.now += u128::from(steps);
        let lifetime = (7 * self.len()).div_ceil(6);
        while let Some((_, key)) = self.recent.pop_front_if(|(at, _)| self.now - *at >= lifetime) {
            self.forgotten.push(key);
        }
    }

    /// A key within the span gets MAYBE, and any other only by way of a recent lookalike.
    fn check(&self, key: Hashed, is_maybe: bool) {
        let fingerprint = |Hashed(hash)| (hash & self.fingerprint_mask).max(1);
        let mut recent = self.recent.iter();
        if is_maybe {
            assert!(recent.any(|it| fingerprint(it.1) == fingerprint(key)), "a key came back");
        } else {
            assert!(
                !recent.any(|it| it.1 == key && self.now - it.0 <= self.len()),
                "a key is lost"
            );
        }
    }

    fn record(&mut self, key: Hashed, result: Result<bool, Full>, renews: bool) {
        self.check(key, result == Ok(false));
        if result == Ok(true) || result.is_ok() && renews {
            self.recent.push_back((self.now, key));
            self.pass(matches!(self.span, Span::Last(_)).into());
        }
    }

    fn check_all(&mut self, window: &HeapWindow) {
        let mut keys: Vec<_> = self.recent.iter().map(|&(_, key)| key).collect();
        keys.sort_unstable();
        keys.dedup();
        assert!(window.count_keys() <= keys.len(), "a repeat has taken room");
        keys.extend(self.forgotten.iter().rev().take(100));
        window.contains_many(&keys, |i, is_maybe| {
            assert_eq!(window.contains(keys[i]), is_maybe);
            self.check(keys[i], is_maybe);
        });
    }
}

/// No key within the span is missing, none comes back after it, FULL changes no byte, and every
/// image opens as the window that wrote it.
pub fn window(bytes: &[u8]) {
    let mut input = Unstructured::new(bytes);
    let (mut window, mut queue) = start(&mut input);
    let mut saved = (image_of(&window), queue.clone());
    for op in input::rest(input) {
        let sixth = queue.len() as u64 / 6;
        let mut tick = |ticks| {
            window.tick(ticks);
            queue.pass(if matches!(queue.span, Span::Within(_)) { ticks } else { 0 });
        };
        match op {
            Op::Tick(ticks) => tick(ticks.into()),
            Op::Pause(sixths) => tick(u64::from(sixths % 18) * sixth),
            Op::Silence(ticks) => tick(ticks),
            Op::Insert(keys) => insert_each(&mut window, &mut queue, keys, true),
            Op::InsertIfAbsent(keys) => insert_each(&mut window, &mut queue, keys, false),
            Op::InsertMany(keys) => insert_many(&mut window, &mut queue, &keys.into_vec()),
            Op::LimitKicks(limit) => window.set_kick_limit(limit.into()),
            Op::Save => saved = (image_of(&window), queue.clone()),
            Op::Restore => {
                window.restore(&saved.0).unwrap();
                queue = saved.1.clone();
            }
            Op::Forge { at, bit } => forge(image_of(&window), at.into(), bit),
        }
        queue.check_all(&window);
        assert_eq!(HeapWindow::from_image(image_of(&window)).as_ref(), Ok(&window));
    }
}

/// A window with as little room as there can be, so that it is often FULL.
fn start(input: &mut Unstructured) -> (HeapWindow, Queue) {
    let (plain, (by_ticks, is_usual, len)) =
        (input::params(input), input::next::<(bool, bool, u16)>(input));
    let (bits, placement) = (if is_usual { 16 } else { plain.bits.max(11) }, Placement::Standard);
    let params = Params {
        buckets: plain.buckets.next_multiple_of(2),
        bits,
        compact: false,
        placement,
        ..plain
    };
    let span = match u32::from(len) {
        len if by_ticks => Span::Within(len % 2000 + 1),
        len => Span::Last(len % (params.buckets as u32 * 3) + 1),
    };
    let (recent, forgotten) = Default::default();
    let queue = Queue { span, now: 0, recent, forgotten, fingerprint_mask: (1 << (bits - 3)) - 1 };
    (HeapWindow::from_params(params, span).unwrap(), queue)
}

fn insert_each(window: &mut HeapWindow, queue: &mut Queue, keys: Keys, renews: bool) {
    for key in keys.into_vec() {
        let before = window.clone();
        let result = if renews { window.insert(&key) } else { window.insert_if_absent(&key) };
        assert_eq!(result == Ok(false), before.contains(&key));
        if result.is_err() || result == Ok(false) && !renews {
            assert_eq!(*window, before);
        }
        queue.record(window.hash(&key), result, renews);
    }
}

fn insert_many(window: &mut HeapWindow, queue: &mut Queue, keys: &[AnyKey]) {
    // Each key comes twice, as the repeat of a key that waits for its kicks is the hard case.
    let keys: Vec<_> = keys.chunks(20).flat_map(|keys| [keys, keys]).flatten().collect();
    let (mut singly, mut results) = (window.clone(), Vec::new());
    let new = window.insert_many(&keys, |i, result| {
        assert_eq!(i, results.len());
        results.push(result);
    });
    assert_eq!(
        (results.len(), new),
        (keys.len(), results.iter().filter(|&&it| it == Ok(true)).count())
    );
    let expected: Vec<_> = keys.iter().map(|key| singly.insert(key)).collect();
    if expected.iter().chain(&results).all(Result::is_ok) {
        assert_eq!(results, expected);
    }
    for (key, result) in keys.iter().zip(results) {
        queue.record(window.hash(key), result, true);
    }
}

/// An image with a bit flipped and its checksums repaired is refused, or forgets like any other.
fn forge(mut image: Vec<u8>, at: usize, bit: u8) {
    let len = image.len();
    image[at % len] ^= 1 << (bit % 8);
    for (place, covered) in [(56, HEADER_LEN..len), (60, 0..60)] {
        let crc = crc32(&image[covered]);
        image[place..][..4].copy_from_slice(&crc.to_le_bytes());
    }
    let Ok(mut window): Result<HeapWindow, _> = HeapWindow::from_image(image) else { return };
    for key in 0..300u32 {
        assert!(window.insert(key).is_err() || window.contains(key));
        window.tick(key.into());
    }
    assert!(window.false_positive_rate() < 0.05);
    assert_eq!(HeapWindow::from_image(image_of(&window)), Ok(window));
}

fn image_of(window: &HeapWindow) -> Vec<u8> {
    let mut image = Vec::new();
    window.write_to(&mut image).unwrap();
    image
}
