//! What one line looks like, before the kind of its list is known.

use cuckoo_std::kind::{Domain, IpRange};

use crate::kinds::domains::{Line, is_bare_name};
use crate::kinds::hex::{self, Notation};
use crate::kinds::{addresses, is_comment};

/// The look of a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Comment,
    Name,
    Address,
    /// A name or an address with a comment after it.
    Remarked,
    /// `*.zip` or `.tar.gz`, which is a wildcard or the end of a file's name.
    LikeWildcard,
    Hosts,
    Wildcard,
    /// An Adblock rule for a host.
    Rule,
    /// Any other Adblock rule, or some text such as `$2b$10$` that looks like one.
    LikeRule,
    AdblockTitle,
    Range,
    /// `192.0.2.0-192.0.2.9`, which no kind takes.
    Span,
    Digest,
    /// `HASH:COUNT`, with a digest of this many bytes.
    Counted(u8),
    /// A line of `sha256sum`.
    Sum,
    /// A record of a table or a log, with a name or an address in it.
    Record,
    Other,
}

impl Form {
    /// `text` is trimmed and not empty.
    pub fn of(text: &[u8], scratch: &mut Vec<u8>) -> Self {
        match Self::of_entry(text, scratch) {
            Self::Other if is_span(text) => Self::Span,
            Self::Other if is_record(text) => Self::Record,
            form => form,
        }
    }

    /// Like [`of`](Self::of), but quicker, as a span or a record is just [`Form::Other`].
    pub fn of_entry(text: &[u8], scratch: &mut Vec<u8>) -> Self {
        if is_comment(text) {
            // `#winning` and `!secret` are words in some lists.
            let is_word = text.len() > 1 && text[1..].iter().all(u8::is_ascii_alphanumeric);
            return if is_word { Self::Other } else { Self::Comment };
        }
        match addresses::read(text) {
            Ok(range) if !range.is_single() => return Self::Range,
            Ok(_) => {
                return if IpRange::parse(text).is_ok() { Self::Address } else { Self::Remarked };
            }
            Err(_) => {}
        }
        scratch.clear();
        match (hex::read(text, None, scratch), u8::try_from(scratch.len())) {
            (Ok(Notation::Digest), _) => return Self::Digest,
            (Ok(Notation::Counted), Ok(len)) => return Self::Counted(len),
            (Ok(Notation::Sum), _) => return Self::Sum,
            _ => {}
        }
        match Line::of(text) {
            Line::Name(name) if is_host(name) && name.len() < text.len() => Self::Remarked,
            Line::Name(name) if is_host(name) => Self::Name,
            Line::Name([b'*', b'.', name @ ..])
                if is_host(name.strip_suffix(b".").unwrap_or(name)) =>
            {
                Self::Wildcard
            }
            Line::Name([b'*', b'.', name @ ..]) if Domain::plain(name).is_some() => {
                Self::LikeWildcard
            }
            Line::Name([b'.', name @ ..]) if is_host(name) => Self::LikeWildcard,
            Line::Hosts(names) if words(names, b" \t").all(is_listed_host) => Self::Hosts,
            Line::Blocked(name) if is_host(name) => Self::Rule,
            Line::Blocked(_) | Line::Rule => Self::LikeRule,
            Line::AdblockTitle => Self::AdblockTitle,
            _ => Self::Other,
        }
    }

    /// Whether a filter of text would hold such a line in vain, as nobody asks for it whole.
    pub fn needs_a_kind(self) -> bool {
        matches!(self, Self::Hosts | Self::Wildcard | Self::Rule | Self::Range | Self::Counted(_))
    }
}

/// Whether `text` is a name of several labels, and not a number such as `1.5`.
fn is_host(text: &[u8]) -> bool {
    is_bare_name(text) && !text.iter().all(|byte| byte.is_ascii_digit() || b".-".contains(byte))
}

fn is_listed_host(word: &[u8]) -> bool {
    is_host(word)
        || word == b"0.0.0.0"
        || word[0].is_ascii_alphabetic() && Domain::plain(word).is_some()
}

fn is_span(text: &[u8]) -> bool {
    let mut words = words(text, b" \t,:-").map(|word| IpRange::plain_v4(word).is_some());
    text.contains(&b'-') && words.any(|is_address| is_address) && words.next() == Some(true)
}

fn is_record(text: &[u8]) -> bool {
    let is_key = |word: &[u8]| {
        is_host(word.strip_suffix(b".").unwrap_or(word))
            || IpRange::parse(word).is_ok()
            || word.starts_with(b"http") && Domain::parse(word).is_ok_and(|url| is_host(url.name()))
    };
    // JSON, or the settings of dnsmasq.
    [&b"{\""[..], b"address=/", b"server=/", b"local=/"].iter().any(|start| text.starts_with(start))
        || words(text, b" \t,;\"").any(|word| word.len() < text.len() && is_key(word))
}

fn words<'a>(text: &'a [u8], separators: &'a [u8]) -> impl Iterator<Item = &'a [u8]> + Clone {
    text.split(|byte| separators.contains(byte)).filter(|word| !word.is_empty())
}
