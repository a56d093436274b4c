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

#[cfg(test)]
mod tests {
    use super::Note;

    #[test]
    fn a_note_is_read_back_whole_or_not_at_all() {
        let note = Note { ticked: 7, key_options: "--field é".into() };
        let bytes = note.to_bytes();
        assert_eq!(Note::parse(&bytes), Some(note));
        for place in 0..bytes.len() {
            let mut damaged = bytes.clone();
            damaged[place] ^= 1;
            assert_eq!([Note::parse(&damaged), Note::parse(&bytes[..place])], [None, None]);
        }
    }
}
