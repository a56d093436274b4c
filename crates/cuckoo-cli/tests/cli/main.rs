//! Tests of the real `cuckoo` binary.

mod bad_lines;
mod build;
mod check;
mod columns;
mod compressed;
mod damage;
mod describe;
mod failures;
mod files;
mod key_lists;
mod kinds;
mod known_faults;
mod large;
mod limits;
mod merge;
mod patches;
mod picking;
#[cfg(unix)]
mod readme;
mod repl;
mod sandbox;
mod sync;
mod uniq;
mod update;
