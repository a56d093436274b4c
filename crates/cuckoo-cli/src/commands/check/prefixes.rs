//! Answers for many IPv4 addresses at a time.
//!
//! A public list has ranges of two dozen lengths, and each length is a probe. But there are few
//! short prefixes. So as the input grows long, their answers are worked out once and kept.

use std::net::Ipv4Addr;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;
use cuckoo_std::kind::Sweep;

use super::table::Table;

/// The answers for this length take 2 MiB.
const LONGEST: u8 = 24;

/// How many prefixes are probed together.
const BATCH: u32 = 2048;

/// What is known so far about a filter of addresses.
#[derive(Default)]
pub struct Prefixes {
    known: Mutex<Option<Arc<Known>>>,
    /// Held by the thread that works out the next length, while the others go on.
    extending: Mutex<()>,
    asked: AtomicU64,
}

/// For every prefix of one length, whether an entry covers it.
struct Known {
    len: u8,
    bits: Vec<u64>,
}

impl Prefixes {
    /// Whether an entry may cover each address.
    pub fn ask(&self, table: &Table, addresses: &[Ipv4Addr]) -> Result<Vec<bool>> {
        let known = self.known(table, addresses.len())?;
        let mut found = match &known {
            Some(known) => addresses.iter().map(|&address| known.covers(address)).collect(),
            None => vec![false; addresses.len()],
        };
        for sweep in Sweep::all(&table.params().detail).filter(|&sweep| is_new(sweep, &known)) {
            table.sweep(sweep, addresses, |index| found[index] = true)?;
        }
        Ok(found)
    }

    /// Each further length costs as many probes as it has prefixes, and saves one for each address.
    fn known(&self, table: &Table, asked: usize) -> Result<Option<Arc<Known>>> {
        let lock = || self.known.lock().unwrap_or_else(PoisonError::into_inner);
        let asked = self.asked.fetch_add(asked as u64, Relaxed) + asked as u64;
        let is_worthwhile = |sweep: &Sweep| 1 << sweep.prefix_len() <= asked.min(1 << LONGEST);
        if let Ok(_extending) = self.extending.try_lock() {
            let mut known = lock().clone();
            for sweep in Sweep::all(&table.params().detail).take_while(is_worthwhile) {
                if is_new(sweep, &known) {
                    known = Some(Arc::new(Known::of(table, sweep, known.as_deref())?));
                    lock().clone_from(&known);
                }
            }
        }
        Ok(lock().clone())
    }
}

fn is_new(sweep: Sweep, known: &Option<Arc<Known>>) -> bool {
    known.as_ref().is_none_or(|known| sweep.prefix_len() > known.len)
}

impl Known {
    /// `shorter` has the answers for all lengths in use below that of `sweep`.
    fn of(table: &Table, sweep: Sweep, shorter: Option<&Self>) -> Result<Self> {
        let len = sweep.prefix_len();
        let count = 1u32 << len;
        let mut bits = vec![0; count.div_ceil(64) as usize];
        if let Some(shorter) = shorter {
            let more = len - shorter.len;
            for (prefix, word) in (0usize..).step_by(64).zip(&mut bits) {
                // A word takes its bits from a part of one word there.
                let old =
                    shorter.bits[prefix >> more >> 6].rotate_right((prefix >> more) as u32 % 64);
                *word = match old {
                    0 | u64::MAX => old,
                    _ => (0..64).fold(0, |word, bit| word | (old >> (bit >> more) & 1) << bit),
                };
            }
        }
        let mut set = |prefix: u32| bits[prefix as usize / 64] |= 1 << (prefix % 64);
        let mut firsts = Vec::new();
        for start in (0..count).step_by(BATCH as usize) {
            let first = |prefix| Ipv4Addr::from((u64::from(prefix) << (32 - len)) as u32);
            firsts.clear();
            firsts.extend((start..count.min(start + BATCH)).map(first));
            table.sweep(sweep, &firsts, |index| set(start + index as u32))?;
        }
        Ok(Self { len, bits })
    }

    #[inline(always)]
    fn covers(&self, address: Ipv4Addr) -> bool {
        let prefix = (u64::from(address.to_bits()) >> (32 - self.len)) as usize;
        self.bits[prefix / 64] >> (prefix % 64) & 1 == 1
    }
}
