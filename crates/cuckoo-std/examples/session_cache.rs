//! Sessions that end after ten idle minutes, in memory that never grows. A window turns away
//! unknown and stale tokens before the database is asked.

use cuckoo_std::{Builder, Error, HasherId};

const IDLE_SECONDS: u32 = 600;

/// The most sessions that are in use within that time.
const SESSIONS: usize = 10_000;

fn main() -> Result<(), Error> {
    // Clients choose what they send, so the hasher is the keyed one.
    let builder = Builder::new(SESSIONS).hasher(HasherId::SipHash);
    let mut live = builder.build_window_within(IDLE_SECONDS)?;
    let token = |second: u32, user: u32| format!("token-{second}-{user}");

    live.insert("busy")?;
    let day = 24 * 3600;
    for second in 0..day {
        live.tick(1);
        for user in 0..10 {
            // On FULL, refuse the login. No session is dropped to make room.
            live.insert(token(second, user))?;
        }
        if second % 300 == 0 {
            // A request. Only a MAYBE is looked up in the database, and if it is valid, renewed.
            assert!(live.contains("busy"));
            live.insert("busy")?;
        }
    }

    assert!((day - IDLE_SECONDS..day).all(|second| live.contains(token(second, 0))));
    let stale = (0..50_000).filter(|&second| live.contains(token(second, 0))).count();
    println!("{} logins went through {} bytes", day * 10, live.table().len());
    println!("{stale} of 50000 stale tokens would reach the database");
    Ok(())
}
