//! From files and arguments to keys.
//!
//! [`Blocks`] cuts a file into runs of whole lines, [`Syntax`] finds the key in each line, and
//! `scan` spreads the runs over the cores.

mod blocks;
mod field;
mod hex;
mod input;
mod lines;
mod scan;
mod search;
mod syntax;

pub use blocks::{Block, Blocks, MAX_LINE, ReadError};
pub use field::Column;
pub(crate) use input::Input;
pub(crate) use lines::Lines;
pub(crate) use scan::Job;
pub use syntax::{BadLine, Batch, Syntax};
