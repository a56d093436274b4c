//! Tests of the real `cuckoo` binary.

mod build;
mod check;
mod damage;
mod describe;
mod files;
mod key_lists;
mod known_faults;
mod limits;
mod merge;
#[cfg(unix)]
mod readme;
mod repl;
mod sandbox;
mod update;
