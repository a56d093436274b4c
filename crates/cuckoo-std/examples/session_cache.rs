//! A session cache with expiry: a filter turns away unknown tokens before the store is asked.

use std::collections::VecDeque;

use cuckoo_std::{Builder, Error, GrowableFilter, HasherId};

const LIFETIME: u64 = 600;

struct Sessions {
    live: GrowableFilter,
    /// Stands in for a database, oldest first.
    store: VecDeque<(u64, String)>,
}

impl Sessions {
    fn log_in(&mut self, now: u64, token: String) -> Result<(), Error> {
        self.live.insert(&token)?;
        self.store.push_back((now + LIFETIME, token));
        Ok(())
    }

    /// Every token that is removed here was inserted, so no other can be lost.
    fn expire(&mut self, now: u64) {
        while let Some((_, token)) = self.store.pop_front_if(|(end, _)| *end <= now) {
            self.live.remove(&token);
        }
    }

    fn is_valid(&self, token: &str) -> bool {
        self.live.contains(token) && self.store.iter().any(|(_, stored)| stored == token)
    }
}

fn main() -> Result<(), Error> {
    // Clients choose what they send, so the hasher is the keyed one.
    let live = Builder::new(100).hasher(HasherId::SipHash).build_growable()?;
    let mut sessions = Sessions { live, store: VecDeque::new() };

    for second in 0..3600 {
        sessions.expire(second);
        sessions.log_in(second, format!("token-{second}"))?;
    }
    assert!(sessions.is_valid("token-3599") && !sessions.is_valid("token-0"));

    let stale = (0..3000).filter(|second| sessions.live.contains(format!("token-{second}")));
    println!(
        "{} live; {} of 3000 expired tokens reach the store",
        sessions.live.len(),
        stale.count()
    );
    Ok(())
}
