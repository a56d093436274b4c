//! Tests of the real `cuckoo` binary.

mod build;
mod check;
mod damage;
mod describe;
mod failures;
mod files;
mod key_lists;
mod known_faults;
mod large;
mod limits;
mod merge;
mod patches;
#[cfg(unix)]
mod readme;
mod repl;
mod sandbox;
mod sync;
mod update;
