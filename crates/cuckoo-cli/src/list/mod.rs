//! Reads a whole list, for the commands that store or remove its keys.
//!
//! `preview` reads ahead, `form` and `census` tell what kind of list that is, and `gather` takes
//! its keys.

mod census;
mod form;
mod gather;
mod preview;

use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use cuckoo_std::kind::{Detail, SUBDOMAINS};
use cuckoo_std::ledger::{Spool, Spooled, Store};
use cuckoo_std::{KeyMode, Params};

pub use census::Listing;
#[cfg(fuzzing)]
pub use form::Form;
use gather::{Findings, Gather, Lengths};
use preview::Preview;

use crate::keys::{OnBad, Source, Sources, Tally};
use crate::kinds::{Kind, has_subdomains};
use crate::progress::Progress;
use crate::text::note;

/// The arguments that name a list.
#[derive(Debug, clap::Args)]
pub struct Input {
    #[command(flatten)]
    sources: Sources,

    /// Take every line literally, whatever kind of list it looks like
    #[arg(long, help_heading = "Kind of key")]
    pub text: bool,
}

impl Input {
    /// Whether the user types the keys, so that a progress bar would be in the way.
    pub fn is_typed(&self) -> bool {
        self.sources.is_typed()
    }

    /// All distinct keys, for the filter in `store`, which has these parameters.
    pub fn collect(&self, store: &Store, params: Params, progress: &Progress) -> Result<Spooled> {
        let Gathered { keys, detail, .. } = self.open(progress)?.gather(store, params)?;
        Ok(keys.with_kind(params.key_mode, detail))
    }

    /// Starts to read.
    pub fn open<'a>(&'a self, progress: &'a Progress) -> Result<List<'a>> {
        let preview = |source: Result<Source<'a>>| {
            let mut source = source?;
            let preview = Preview::of(&mut source)?;
            ensure!(
                self.text || !preview.is_web_page,
                "{}: this is a web page, not a list of keys: did the download fail?",
                source.name()
            );
            Ok((source, preview))
        };
        let mut rest = Box::new(self.sources.open(false, progress)?.map(preview));
        let (first, tally) = (rest.next().transpose()?, self.sources.tally(OnBad::Stop));
        Ok(List { first, rest, tally, is_literal: self.text, progress })
    }
}

/// A list whose start has been seen.
pub struct List<'a> {
    first: Option<(Source<'a>, Preview)>,
    rest: Box<dyn Iterator<Item = Result<(Source<'a>, Preview)>> + 'a>,
    tally: Tally,
    is_literal: bool,
    progress: &'a Progress,
}

/// The keys of a list, and what a filter needs to know about them.
pub struct Gathered {
    pub keys: Spooled,
    pub detail: Detail,
    /// If all keys are digests of one length, that length.
    pub digest_len: Option<u8>,
}

impl List<'_> {
    /// The kind that it plainly is, if text would not do for it.
    pub fn listing(&self) -> Option<Listing> {
        self.first.as_ref().and_then(|(_, preview)| preview.listing())
    }

    /// Reads all of it, as the kind of `params`. What does not fit in memory waits beside `store`.
    pub fn gather(mut self, store: &Store, params: Params) -> Result<Gathered> {
        let (keys, kind) = (Arc::new(Spool::new(store, params)), Kind::of(&params));
        // The widths in use are those of this list alone.
        let detail = match params.key_mode {
            _ if has_subdomains(&params) => SUBDOMAINS,
            KeyMode::Digests => params.detail,
            _ => Detail::default(),
        };
        let mut all = Findings { detail, ..Findings::default() };
        let is_watched = !self.is_literal && kind == Kind::Text { keeps_spaces: false };
        let mut warnings = Vec::new();
        for next in self.first.map(Ok).into_iter().chain(self.rest) {
            let (source, preview) = next?;
            let name = source.name().to_owned();
            if !self.is_literal {
                ensure_kind(&name, &preview, kind)?;
            }
            let (keys, is_adblock) = (keys.clone(), preview.census.is_adblock());
            let watched = is_watched.then_some(preview.census);
            let job = Arc::new(Gather {
                keys,
                kind,
                detail,
                is_adblock,
                watched,
                findings: Default::default(),
            });
            let _ = source.scan(&job, &mut self.tally)?;
            let findings = *job.findings();
            if let Some(census) = &job.watched {
                if let Some(listing) = census.late_listing(&findings.strays).or(findings.strays.run)
                {
                    bail!("{name}: further on, {}", not_text(listing));
                }
                warnings
                    .extend(census.warning(&findings.strays).map(|text| format!("{name}: {text}")));
            }
            all.add(findings);
        }
        self.progress.pause(|| {
            self.tally.report();
            warnings.iter().for_each(note);
        });
        self.progress.step("sorting");
        let digest_len = if let Lengths::Digests(len) = all.lengths { Some(len) } else { None };
        Ok(Gathered { keys: keys.take()?, detail: all.detail, digest_len })
    }
}

/// Fails if a list is plainly of another kind than the filter.
fn ensure_kind(name: &str, preview: &Preview, kind: Kind) -> Result<()> {
    let (listing, held) = match kind {
        Kind::Text { keeps_spaces: true } => return Ok(()),
        Kind::Text { .. } => match preview.listing() {
            Some(listing) => bail!("{name}: {}", not_text(listing)),
            None => return Ok(()),
        },
        // Hex with separators can look like names or addresses.
        Kind::Hex { .. } => (preview.listing(), Listing::Digests(0)),
        Kind::Domains => (preview.census.majority(), Listing::Domains),
        Kind::Addresses => (preview.census.majority(), Listing::Addresses),
    };
    match listing.filter(|listing| listing.option() != held.option()) {
        Some(listing) => bail!(
            "{name}: this is a list of {listing}, which needs a filter built with {}, not {}",
            listing.option(),
            held.option()
        ),
        None => Ok(()),
    }
}

fn not_text(listing: Listing) -> String {
    format!(
        "this is a list of {listing}, which a filter of text would not match. Build the filter \
         with {}, or give --text to take every line literally",
        listing.option()
    )
}
