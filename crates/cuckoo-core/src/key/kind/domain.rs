//! Domain names, as entries and as queries.
//!
//! A name alone is stored in lower case: `ads.example`. With the names under it, it is stored
//! behind a dot: `.ads.example`. So the probes of a query are the name and its suffixes. An echo
//! has its number in place of that dot.

use super::detail::{self, Detail};
use super::{ECHOES, SpellingError};

/// The longest name that DNS carries.
const MAX_LEN: usize = 253;

const MAX_LABELS: usize = MAX_LEN.div_ceil(2);

/// The bit of a detail that stands for this many labels, and for any more.
const DEEPEST: usize = 95;

/// A domain name, which may cover the names under it.
#[derive(Clone, Copy, Debug)]
pub struct Domain<'a> {
    name: &'a [u8],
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
    #[inline]
    pub fn plain(name: &'a [u8]) -> Option<Self> {
        is_name(name).then_some(Self { name, is_wildcard: false })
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
    #[inline]
    pub fn store(self, detail: &mut Detail, mut put: impl FnMut(&[u8])) {
        let mut buffer = [0; MAX_LEN + 1];
        let dotted = self.behind_dot(&mut buffer);
        if self.is_wildcard || detail::has(detail, 0) {
            let labels = count_dots(dotted);
            detail::set(detail, labels.min(DEEPEST));
            all_keys(dotted, labels, |key| {
                put(key);
                true
            });
        } else {
            put(dotted.get(1..).unwrap_or_default());
        }
    }

    /// Whether an entry is this name or covers it. `holds` says whether a key is stored.
    #[inline]
    pub fn is_covered(self, detail: &Detail, mut holds: impl FnMut(&[u8]) -> bool) -> bool {
        let mut buffer = [0; MAX_LEN + 1];
        let dotted = self.behind_dot(&mut buffer);
        if holds(dotted.get(1..).unwrap_or_default()) {
            return true;
        }
        if *detail == Detail::default() {
            return false;
        }
        let (mut start, mut labels) = (dotted.len(), 0);
        while let Some(dot) = dotted.get(..start).and_then(last_dot) {
            (start, labels) = (dot, labels + 1);
            if detail::has(detail, labels.min(DEEPEST))
                && all_keys(dotted.get_mut(dot..).unwrap_or_default(), labels, &mut holds)
            {
                return true;
            }
        }
        false
    }

    /// Passes `use_key` the key of this name alone.
    pub(super) fn exact<T>(self, use_key: impl FnOnce(&[u8]) -> T) -> T {
        use_key(self.behind_dot(&mut [0; MAX_LEN + 1]).get(1..).unwrap_or_default())
    }

    /// Writes a dot and the name in lower case.
    #[inline(always)]
    fn behind_dot(self, buffer: &mut [u8; MAX_LEN + 1]) -> &mut [u8] {
        let [dot, rest @ ..] = buffer;
        *dot = b'.';
        for (lower, byte) in rest.iter_mut().zip(self.name) {
            *lower = byte.to_ascii_lowercase();
        }
        buffer.get_mut(..=self.name.len()).unwrap_or_default()
    }
}

/// Whether `each` holds for every key of the entry that covers a suffix, given with its dot.
#[inline(always)]
fn all_keys(suffix: &mut [u8], labels: usize, mut each: impl FnMut(&[u8]) -> bool) -> bool {
    // Registries hand out names under the likes of `co.uk` and `com.au`, as under `com`.
    let is_broad = labels == 1 || labels == 2 && suffix.len() <= ".com.au".len();
    each(suffix)
        && (!is_broad || {
            let mut with_first = |first| {
                suffix.iter_mut().take(1).for_each(|byte| *byte = first);
                first == b'.' || each(suffix)
            };
            let found = ECHOES.into_iter().all(&mut with_first);
            with_first(b'.') && found
        })
}

/// Whether `text` is labels of letters, digits, `-` and `_`, with one dot between each two.
#[inline(always)]
fn is_name(text: &[u8]) -> bool {
    let mut after_dot = true;
    let is_sound = text.iter().all(|&byte| {
        let starts_label = core::mem::replace(&mut after_dot, byte == b'.');
        byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_') || after_dot && !starts_label
    });
    is_sound && !after_dot && text.len() <= MAX_LEN
}

#[inline(always)]
fn count_dots(text: &[u8]) -> usize {
    text.iter().filter(|&&byte| byte == b'.').count()
}

#[inline(always)]
fn last_dot(text: &[u8]) -> Option<usize> {
    text.iter().rposition(|&byte| byte == b'.')
}

/// One for the name itself, and one for each depth in use below the top level.
pub(super) const fn probes(detail: &Detail) -> u32 {
    let (low, high) = detail::split(detail);
    let deeper = (high >> 63) as u32 * (MAX_LABELS - DEEPEST) as u32;
    1 + (low >> 2).count_ones() + high.count_ones() + deeper
}
