//! Domain names, as entries and as queries.
//!
//! A name alone is stored in lower case: `ads.example`. With the names under it, it is stored
//! behind a dot: `.ads.example`. So the probes of a query are the name and its suffixes. An echo
//! has its number in place of that dot.

use super::detail::{self, Detail, ones};
use super::{ECHOES, SpellingError};
use crate::Key;

/// The longest name that DNS carries.
const MAX_LEN: usize = 253;

const MAX_LABELS: usize = MAX_LEN.div_ceil(2);

/// The bit of a detail that stands for this many labels, and for any more.
const DEEPEST: usize = 95;

/// The longest suffix of two labels that is broad. Registries hand out names under the likes of
/// `co.uk`, as they do under `com`.
const LONGEST_BROAD: usize = ".com.au".len();

const DOT: u8 = 1;
const CAPITAL: u8 = 2;
const FOREIGN: u8 = 4;

/// What each byte is to a name.
static CLASSES: [u8; 256] = {
    let (mut classes, mut byte) = ([FOREIGN; 256], 0);
    while byte < 128 {
        classes[byte] = match byte as u8 {
            b'.' => DOT,
            b'A'..=b'Z' => CAPITAL,
            b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_' => 0,
            _ => FOREIGN,
        };
        byte += 1;
    }
    classes
};

/// A domain name, which may cover the names under it.
#[derive(Clone, Copy, Debug)]
pub struct Domain<'a> {
    name: &'a [u8],
    /// Bit *n* is set if the byte *n* places from the end is a dot. A search for each dot would
    /// mispredict its place.
    last_dots: u64,
    has_capitals: bool,
    is_wildcard: bool,
}

impl<'a> Domain<'a> {
    /// Reads a name. Its case, a trailing dot, a port, a URL around it and white space do not
    /// count. `*.name` and `.name` stand for the name and those under it.
    ///
    /// ```
    /// use cuckoo_core::kind::Domain;
    ///
    /// assert_eq!(Domain::parse(b"https://me@ads.example.:8443/a?b")?.name(), b"ads.example");
    /// # Ok::<(), cuckoo_core::kind::SpellingError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`SpellingError::Unicode`] or [`SpellingError::NotADomain`].
    #[inline]
    pub fn parse(text: &'a [u8]) -> Result<Self, SpellingError> {
        Self::plain(text).map_or_else(|| Self::unwrap(text), Ok)
    }

    /// The text as a name, if that is all it is.
    #[inline(always)]
    pub fn plain(name: &'a [u8]) -> Option<Self> {
        let (classes, last_dots) = name.iter().fold((0, 0u64), |(classes, dots), &byte| {
            let class = CLASSES[usize::from(byte)];
            (classes | class, (dots << 1) + u64::from(class & DOT))
        });
        let has_empty_label = last_dots & (last_dots << 1 | 1) != 0
            || matches!(name, [] | [b'.', ..])
            || name.len() > 64
                && name.iter().zip(name.iter().skip(1)).any(|two| two == (&b'.', &b'.'));
        let is_name = classes & FOREIGN == 0 && !has_empty_label && name.len() <= MAX_LEN;
        let has_capitals = classes & CAPITAL != 0;
        is_name.then_some(Self { name, last_dots, has_capitals, is_wildcard: false })
    }

    /// The part of `text` that [`parse`](Self::parse) takes for the name, whether it is one or not.
    /// This is what to convert to punycode.
    pub fn host_of(text: &[u8]) -> &[u8] {
        let text = text.trim_ascii();
        let is_scheme = |byte: &&u8| byte.is_ascii_alphanumeric() || b"+-.".contains(byte);
        let after_scheme = text.get(text.iter().take_while(is_scheme).count()..);
        let url = after_scheme.and_then(|rest| rest.strip_prefix(b"://"));
        let rest = url.or(text.strip_prefix(b"//")).unwrap_or(text);
        // Browsers end the host at a backslash too.
        let mut host = rest.split(|byte| b"/?#\\".contains(byte)).next().unwrap_or(rest);
        if url.is_some() {
            host = host.rsplit(|&byte| byte == b'@').next().unwrap_or(host);
        }
        let digits = host.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
        host.get(..host.len() - digits).and_then(|host| host.strip_suffix(b":")).unwrap_or(host)
    }

    fn unwrap(text: &'a [u8]) -> Result<Self, SpellingError> {
        let host = Self::host_of(text);
        let host = host.strip_suffix(b".").unwrap_or(host);
        let parent = host.strip_prefix(b"*.").or(host.strip_prefix(b"."));
        match Self::plain(parent.unwrap_or(host)) {
            Some(domain) => Ok(Self { is_wildcard: parent.is_some(), ..domain }),
            None if host.is_ascii() => Err(SpellingError::NotADomain),
            None => Err(SpellingError::Unicode),
        }
    }

    /// The name alone, in the case that it was written in.
    pub fn name(self) -> &'a [u8] {
        self.name
    }

    /// Whether it covers the names under it.
    pub fn is_wildcard(self) -> bool {
        self.is_wildcard
    }

    /// The same name, with those under it.
    #[must_use]
    pub fn with_subdomains(self) -> Self {
        Self { is_wildcard: true, ..self }
    }

    /// Passes the keys that store this entry to `put`, and notes in `detail` how to find them.
    #[inline(always)]
    pub fn store(self, detail: &mut Detail, mut put: impl FnMut(&[u8])) {
        if !self.is_wildcard && !detail::has(detail, 0) {
            return self.exact(put);
        }
        let labels = self.suffixes().count();
        detail::set(detail, labels.min(DEEPEST));
        self.all_keys(self.name.len(), labels, |key| {
            put(key);
            true
        });
    }

    /// Whether an entry is this name or covers it. `holds` says whether a key is stored.
    #[inline(always)]
    pub fn is_covered(self, detail: &Detail, mut holds: impl FnMut(&[u8]) -> bool) -> bool {
        if self.exact(&mut holds) {
            return true;
        }
        if *detail != Detail::default() {
            for (len, labels) in self.suffixes().zip(1usize..) {
                if detail::has(detail, labels.min(DEEPEST))
                    && self.all_keys(len, labels, &mut holds)
                {
                    return true;
                }
            }
        }
        false
    }

    /// Passes `use_key` the key of this name alone.
    #[inline(always)]
    pub(super) fn exact<T>(self, use_key: impl FnOnce(&[u8]) -> T) -> T {
        if self.has_capitals {
            use_key(behind(b'.', self.name, &mut [0; MAX_LEN + 1]).get(1..).unwrap_or_default())
        } else {
            use_key(self.name)
        }
    }

    /// The lengths of its last label, of its last two, and so on up to all of it.
    #[inline(always)]
    fn suffixes(self) -> impl Iterator<Item = usize> {
        let (name, mut last_dots, mut len) = (self.name, ones(self.last_dots), 0);
        core::iter::from_fn(move || {
            len = match last_dots.next() {
                Some(dot) => dot.into(),
                None if len == name.len() => return None,
                None => {
                    let is_dot = |&len: &usize| name.get(name.len() - len - 1) == Some(&b'.');
                    (64.max(len + 1)..name.len()).find(is_dot).unwrap_or(name.len())
                }
            };
            Some(len)
        })
    }

    /// Whether `each` holds for every key of the entry that covers the suffix of `len` bytes.
    #[inline(always)]
    fn all_keys(self, len: usize, labels: usize, mut each: impl FnMut(&[u8]) -> bool) -> bool {
        let start = self.name.len() - len;
        let suffix = self.name.get(start..).unwrap_or_default();
        // Most keys are there in the name, dot and all.
        let found = match self.name.get(start.wrapping_sub(1)..) {
            Some(key) if !self.has_capitals => each(key),
            _ => each(behind(b'.', suffix, &mut [0; MAX_LEN + 1])),
        };
        let is_broad = labels == 1 || labels == 2 && len < LONGEST_BROAD;
        let mut has_echo = |echo| each(behind(echo, suffix, &mut [0; MAX_LEN + 1]));
        found && (!is_broad || ECHOES.into_iter().all(&mut has_echo))
    }
}

/// As a key it is its name alone. Unlike a string, it is sure to be one that the filter can judge.
impl Key for Domain<'_> {
    const VARIES_IN_LENGTH: bool = true;

    #[inline]
    fn hash_with(&self, hash: impl FnOnce(&[u8]) -> u64) -> u64 {
        self.exact(hash)
    }
}

/// Writes `first`, and then `name` in lower case.
#[inline(always)]
fn behind<'a>(first: u8, name: &[u8], buffer: &'a mut [u8; MAX_LEN + 1]) -> &'a [u8] {
    let [head, rest @ ..] = buffer;
    *head = first;
    for (lower, byte) in rest.iter_mut().zip(name) {
        *lower = byte.to_ascii_lowercase();
    }
    buffer.get(..=name.len()).unwrap_or_default()
}

/// Errs towards `true`, rather than count the labels.
#[inline(always)]
pub(super) fn may_be_broad(detail: &Detail, key: &[u8]) -> bool {
    key.len() <= LONGEST_BROAD || detail::has(detail, 1)
}

/// One for the name itself, and one for each depth in use below the top level.
pub(super) const fn probes(detail: &Detail) -> u32 {
    let (low, high) = detail::split(detail);
    let deeper = (high >> 63) as u32 * (MAX_LABELS - DEEPEST) as u32;
    1 + (low >> 2).count_ones() + high.count_ones() + deeper
}
