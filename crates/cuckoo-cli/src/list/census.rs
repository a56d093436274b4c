//! Tells from the forms of its lines what kind of list a file plainly is.

use std::fmt;

use super::form::Form;
use crate::keys::Batch;

/// The kind of a list is judged by this many lines, not counting comments.
const SAMPLE: usize = 2000;

/// This many lines of a kind are no strays: among plain names, or in a row among anything.
const MANY: usize = 8;

/// A kind of list that is not to be taken literally.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listing {
    Domains,
    Addresses,
    /// Of this many bytes.
    Digests(u8),
}

impl Listing {
    /// The option of `build` for it.
    pub fn option(self) -> &'static str {
        match self {
            Self::Domains => "--domains",
            Self::Addresses => "--ips",
            Self::Digests(_) => "--hex",
        }
    }

    fn of(form: Form) -> Option<Self> {
        match form {
            Form::Range => Some(Self::Addresses),
            Form::Counted(len) => Some(Self::Digests(len)),
            _ => form.needs_a_kind().then_some(Self::Domains),
        }
    }
}

impl fmt::Display for Listing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Domains => "domains",
            Self::Addresses => "addresses",
            Self::Digests(_) => "digests",
        })
    }
}

/// How many of the first lines of a list have each form.
#[derive(Clone, Debug, Default)]
pub struct Census {
    forms: Vec<(Form, usize)>,
    lines: usize,
}

impl Census {
    /// Counts the values of a tidy batch, until the sample is whole.
    pub fn add(&mut self, batch: &Batch) {
        let scratch = &mut Vec::new();
        let values = batch.values.iter().filter(|value| !value.is_empty());
        let forms = values.map(|value| Form::of(value, scratch));
        for form in forms.filter(|&form| form != Form::Comment).take(SAMPLE - self.lines) {
            match self.forms.iter_mut().find(|(known, _)| *known == form) {
                Some((_, count)) => *count += 1,
                None => self.forms.push((form, 1)),
            }
            self.lines += 1;
        }
    }

    pub fn is_whole(&self) -> bool {
        self.lines == SAMPLE
    }

    /// The kind that the list plainly is, if text would not do for it.
    pub fn listing(&self) -> Option<Listing> {
        let of = |listing| self.count(|form| Listing::of(form) == Some(listing));
        let mut listings = self.forms.iter().filter_map(|&(form, _)| Listing::of(form));
        let domains = of(Listing::Domains);
        let is_rules = self.is_adblock()
            && self.count(|form| matches!(form, Form::Rule | Form::AdblockTitle)) > 0;
        let are_no_strays = domains >= MANY || domains >= 2 && domains * 10 >= self.lines;
        if is_rules || self.is_all_names() && are_no_strays {
            Some(Listing::Domains)
        } else if self.is_all_addresses() && of(Listing::Addresses) > 0 {
            Some(Listing::Addresses)
        } else {
            listings.find(|&listing| of(listing) * 2 > self.lines)
        }
    }

    /// The kind of most of its keys, even if text would do for them.
    pub fn majority(&self) -> Option<Listing> {
        let is_most = |wanted| self.count(|form| form == wanted) * 2 > self.lines;
        let plain = [
            (Form::Name, Listing::Domains),
            (Form::Address, Listing::Addresses),
            (Form::Digest, Listing::Digests(0)),
            (Form::Sum, Listing::Digests(0)),
        ];
        self.listing().or(plain.into_iter().find(|&(form, _)| is_most(form)).map(|(_, kind)| kind))
    }

    /// Whether lines that are no names are rules, and not mistakes.
    pub fn is_adblock(&self) -> bool {
        let rules = self.count(|form| matches!(form, Form::Rule | Form::LikeRule));
        self.count(|form| form == Form::AdblockTitle) > 0
            || rules * 2 > self.lines
            || rules >= MANY && rules * 5 > self.lines
    }

    /// What a user should know who takes this list as text, given these strays in all of it.
    pub fn warning(&self, strays: &Strays) -> Option<String> {
        let is_most = |wanted| self.count(|form| form == wanted) * 2 > self.lines;
        let remarks = self.count(|form| matches!(form, Form::Remarked | Form::LikeWildcard));
        let advice = if is_most(Form::Sum) {
            "To take the digests alone, give --hex"
        } else if self.count(|form| form == Form::Span) * 10 > self.lines {
            "To match the addresses in its ranges, convert those to CIDR"
        } else if is_most(Form::Record) {
            "If the key is only a part of each line, give -f"
        } else if self.is_all_addresses()
            && remarks > 0
            && self.count(|form| form == Form::Name) == 0
        {
            "To leave out the comments after addresses, give --ips"
        } else if self.is_all_names() && remarks + strays.domains > 0 {
            "To read its wildcards, hosts lines and comments, give --domains"
        } else {
            return None;
        };
        Some(format!("each whole line is a key. {advice}. --text silences this"))
    }

    /// Looks through a tidy batch from anywhere in the list, at almost no cost if it is plain text.
    pub fn watch(&self, batch: &Batch, strays: &mut Strays) {
        let scratch = &mut Vec::new();
        let mut listing_of = |value: &[u8]| {
            (!value.is_empty()).then(|| Listing::of(Form::of_entry(value, scratch))).flatten()
        };
        // A run shows in a sample of the lines, but among plain keys every stray counts.
        let (names, addresses) = (self.is_all_names(), self.is_all_addresses());
        let is_suspect = |value: &&&[u8]| {
            names
                && matches!(
                    value,
                    [b'*' | b'|', ..] | [b'0', b'.', b'0', b'.', ..] | [b'1', b'2', b'7', b'.', ..]
                )
                || addresses && value.last_chunk::<4>().is_some_and(|end| end.contains(&b'/'))
        };
        let suspects = batch.values.iter().take(if names || addresses { usize::MAX } else { 0 });
        let sample = batch.values.iter().step_by(MANY).filter(|value| may_need_a_kind(value));
        if !sample.chain(suspects.filter(is_suspect)).any(|value| listing_of(value).is_some()) {
            return;
        }
        let mut run = 0;
        for value in batch.values.iter().filter(|value| !value.is_empty()) {
            let listing = listing_of(value);
            run = if listing.is_some() { run + 1 } else { 0 };
            strays.domains += usize::from(listing == Some(Listing::Domains));
            strays.ranges += usize::from(listing == Some(Listing::Addresses));
            strays.run = strays.run.or(listing.filter(|_| run >= MANY));
        }
    }

    /// The kind that the list has turned out to be, if its plain keys are of that kind too.
    pub fn late_listing(&self, strays: &Strays) -> Option<Listing> {
        if self.is_all_addresses() && strays.ranges > 0 {
            Some(Listing::Addresses)
        } else {
            (self.is_all_names() && strays.domains >= MANY).then_some(Listing::Domains)
        }
    }

    fn is_all_names(&self) -> bool {
        use Form::*;
        self.is_nearly_all(|form| {
            matches!(form, Name | Remarked | Hosts | Wildcard | LikeWildcard | Rule)
        })
    }

    fn is_all_addresses(&self) -> bool {
        self.is_nearly_all(|form| matches!(form, Form::Address | Form::Remarked | Form::Range))
    }

    fn is_nearly_all(&self, is_wanted: impl Fn(Form) -> bool) -> bool {
        self.count(is_wanted) * 10 >= self.lines * 9
    }

    fn count(&self, is_wanted: impl Fn(Form) -> bool) -> usize {
        self.forms.iter().filter(|(form, _)| is_wanted(*form)).map(|(_, count)| count).sum()
    }
}

/// A quick test that most text fails: every such form has a mark at its start, or a blank, a `/` or
/// a `:` after an address or a digest.
#[inline(always)]
fn may_need_a_kind(value: &[u8]) -> bool {
    match value {
        [b'*' | b'|', ..] => true,
        [a, b, c, ..] => {
            [a, b, c].iter().all(|byte| byte.is_ascii_hexdigit() | b".:".contains(byte))
                && (memchr::memchr3(b' ', b'\t', b'/', value).is_some()
                    || value.get(32..).is_some_and(|rest| rest.contains(&b':')))
        }
        _ => false,
    }
}

/// The lines that need a kind, in a list that is read as text.
#[derive(Clone, Copy, Debug, Default)]
pub struct Strays {
    domains: usize,
    ranges: usize,
    /// The kind of the first run of them.
    pub run: Option<Listing>,
}

impl Strays {
    pub fn add(&mut self, more: Self) {
        self.domains += more.domains;
        self.ranges += more.ranges;
        self.run = self.run.or(more.run);
    }
}
