//! Looks at the start of a list before any key is taken from it.

use std::io::{self, Cursor, Read};
use std::mem;

use anyhow::{Context, Result};

use super::census::{Census, Listing, Strays};
use crate::keys::{Batch, Chunk, Mark, Place, Reader, Source};

/// How much of a file is seen before its kind is chosen.
const PREVIEW: usize = 1 << 20;

/// How the pages start that servers send in place of a download.
const PAGE_STARTS: &[&str] =
    &["<!doctype html", "<html", "<head", "<body", "<title", "<?xml", "<!--"];

/// What the start of a list shows.
#[derive(Debug, Default)]
pub struct Preview {
    pub census: Census,
    pub is_web_page: bool,
    strays: Strays,
}

impl Preview {
    /// Reads ahead in `source`, which then starts from its beginning again.
    pub fn of(source: &mut Source) -> Result<Self> {
        let mut preview = Self::default();
        match source {
            Source::Arguments(keys) => {
                let (values, marks) = (&mut keys.clone(), &mut vec![Mark::Key; keys.len()]);
                preview.add(&mut Batch { lines: keys, values, marks, place: Place::Line });
            }
            Source::File { name, text, layout } => {
                let mut start = Vec::new();
                let read = text.take(PREVIEW as u64).read_to_end(&mut start);
                let is_whole = read.with_context(|| name.clone())? < PREVIEW;
                let lines = memchr::memrchr2(b'\n', b'\r', &start).filter(|_| !is_whole);
                let mut reader =
                    Reader::new(&start[..lines.unwrap_or(start.len())], layout.clone());
                let mut chunk = Chunk::default();
                // The real reading meets any error again, and reports it in its place.
                while let Ok(true) = reader.read(&mut chunk) {
                    chunk.batches(|batch| preview.add(batch));
                }
                preview.is_web_page = is_web_page(&start);
                // A terminal would wait for more after the end.
                let rest = mem::replace(text, Box::new(io::empty())).take(if is_whole {
                    0
                } else {
                    u64::MAX
                });
                *text = Box::new(Cursor::new(start).chain(rest));
            }
        }
        Ok(preview)
    }

    /// The kind that the list plainly is, if text would not do for it.
    pub fn listing(&self) -> Option<Listing> {
        self.census.listing().or(self.census.late_listing(&self.strays))
    }

    fn add(&mut self, batch: &mut Batch) {
        batch.tidy(false);
        self.census.add(batch);
        if self.census.is_whole() && self.listing().is_none() {
            self.census.watch(batch, &mut self.strays);
        }
    }
}

fn is_web_page(start: &[u8]) -> bool {
    let start = start.strip_prefix("\u{feff}".as_bytes()).unwrap_or(start).trim_ascii_start();
    let is_start = |tag: &&str| {
        start.get(..tag.len()).is_some_and(|it| it.eq_ignore_ascii_case(tag.as_bytes()))
    };
    PAGE_STARTS.iter().any(is_start)
}
