//! From files and arguments to the value in each line that is its key.
//!
//! Each step uses only those above it:
//!
//! | module | its job |
//! | --- | --- |
//! | `decode` | turns compressed or UTF-16 bytes into text |
//! | `blocks`, `lines` | cut text into runs of whole lines, and those into lines |
//! | `field`, `quotes`, `json` | know the syntax of columns and of JSON |
//! | `picker` | takes the value out of each line |
//! | `heading` | reads the first lines of a file, to choose the picker |
//! | `reader` | joins these, for one file |
//! | `scan` | spreads a file over the cores, and gives its values to a command's `Job` |
//! | `sources` | has the arguments, and scans each file in turn |
//!
//! A [`Batch`] carries lines through, each with a [`Mark`], and `tally` counts the marks.

mod batch;
mod blocks;
mod decode;
mod field;
mod heading;
mod json;
mod lines;
mod picker;
mod quotes;
mod reader;
mod scan;
mod search;
mod sources;
mod tally;
#[cfg(test)]
mod tests;

pub use batch::{Batch, Fault, Mark, Place};
pub use blocks::{Block, Blocks};
pub use decode::decode;
#[cfg(fuzzing)]
pub use heading::{Field, Layout};
pub use lines::{LineEnds, Lines};
pub use picker::is_remark;
pub use reader::{Chunk, Reader};
pub use scan::Job;
pub use search::{STRIDE, matches};
pub use sources::{Source, Sources, input_name, is_stdin};
pub use tally::{OnBad, Tally};
