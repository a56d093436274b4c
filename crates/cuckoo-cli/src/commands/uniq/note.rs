//! What follows the window's image in a file of `--state`, and says what the image does not.
//!
//! ```text
//! 0  XXH3 of the rest of the note   8
//! 8  the time of the last tick      8
//! 16 the key options, as text, to the end of the file
//! ```

use cuckoo_std::{KeyHasher, Xxh3};

#[derive(Debug, PartialEq, Eq)]
pub struct Note {
    /// In ticks since 1970.
    pub ticked: u64,
    pub key_options: String,
}

impl Note {
    /// `None` if it is damaged.
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let (_, body) = bytes.split_first_chunk().filter(|(sum, body)| checksum(body) == **sum)?;
        let (&ticked, key_options) = body.split_first_chunk()?;
        let key_options = str::from_utf8(key_options).ok()?.into();
        Some(Self { ticked: u64::from_le_bytes(ticked), key_options })
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let body = [&self.ticked.to_le_bytes(), self.key_options.as_bytes()].concat();
        [&checksum(&body), &body[..]].concat()
    }
}

fn checksum(body: &[u8]) -> [u8; 8] {
    Xxh3::hash(body, 0).to_le_bytes()
}
