//! The lines of domain lists: names, URLs, hosts lines and Adblock rules.

use cuckoo_std::kind::{Domain, IpRange, SpellingError};
use idna::AsciiDenyList;

use super::{first_word, is_comment};
use crate::keys::{Fault, Mark};

/// The form of a line, which may yet turn out to have no name in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Line<'a> {
    /// A name, a wildcard or a URL, without any comment after it.
    Name(&'a [u8]),
    /// The names that follow the address in a hosts line.
    Hosts(&'a [u8]),
    /// The name in `||name^`.
    Blocked(&'a [u8]),
    /// Any other Adblock rule that could be nothing else.
    Rule,
    /// `[Adblock Plus 2.0]` and its like.
    AdblockTitle,
    Comment,
}

/// What a hosts file says about the machine itself.
const LOCAL_NAMES: &[&str] = &["local", "broadcasthost", "localhost", "localhost4", "localhost6"];

/// Options that leave an Adblock rule blocking the whole site.
const WHOLE_OPTIONS: &[&[u8]] = &[b"all", b"doc", b"document", b"important"];

/// Passes the names in `text` to `each`. In an Adblock list, what is no name is a rule.
#[inline(always)]
pub fn read(text: &[u8], is_adblock: bool, mut each: impl FnMut(Domain)) -> Result<(), Mark> {
    match Domain::plain(text) {
        Some(domain) if !is_adblock => {
            each(domain);
            Ok(())
        }
        _ => read_any(text, is_adblock, &mut each),
    }
}

fn read_any(text: &[u8], is_adblock: bool, each: &mut impl FnMut(Domain)) -> Result<(), Mark> {
    match Line::of(text) {
        Line::Name(name) if is_link_local(name) && Domain::parse(name).is_err() => Err(Mark::Empty),
        // `banner.gif` and `example.com/ads/` match parts of URLs there.
        Line::Name(name) if is_adblock && !is_bare_name(name) => Err(Mark::Rule),
        // A URL can have blanks in its path, but otherwise they mean a line of a log.
        Line::Name(name) if !first_word(name).1.is_empty() && !has_scheme(name) => {
            Err(SpellingError::NotADomain.into())
        }
        Line::Name(name) if IpRange::parse(name).is_ok_and(|range| !range.is_single()) => {
            Err(SpellingError::NotADomain.into())
        }
        Line::Name(name) => with_ascii(name, each),
        Line::Hosts(mut names) => {
            let mut outcome = Err(Mark::Blank);
            while !names.is_empty() {
                let (name, rest) = first_word(names);
                if !is_local(name) {
                    with_ascii(name, each)?;
                    outcome = Ok(());
                }
                names = rest;
            }
            outcome
        }
        Line::Blocked(name) => {
            with_ascii(name, &mut |domain| each(domain.with_subdomains())).or(Err(Mark::Rule))
        }
        Line::Rule => Err(Mark::Rule),
        Line::Comment if is_adblock && is_cosmetic(text) => Err(Mark::Rule),
        Line::Comment | Line::AdblockTitle => Err(Mark::Blank),
    }
}

impl<'a> Line<'a> {
    /// `text` is trimmed.
    pub fn of(text: &'a [u8]) -> Self {
        if let Some(rule) = text.strip_prefix(b"||") {
            return blocked_name(rule).map_or(Self::Rule, Self::Blocked);
        }
        if is_comment(text) {
            return Self::Comment;
        }
        let (word, rest) = first_word(text);
        if word.eq_ignore_ascii_case(b"[adblock") || word.eq_ignore_ascii_case(b"[adblock]") {
            Self::AdblockTitle
        } else if rest.is_empty() || is_comment(rest) {
            let is_rule =
                matches!(word, [b'@', b'@', ..] | [b'|', ..] | [b'*', b'$', ..] | [b'$', ..]);
            let has_separator = memchr::memchr(b'^', word).is_some() && !has_scheme(word);
            if is_rule || has_separator || is_cosmetic(word) {
                Self::Rule
            } else {
                Self::Name(word)
            }
        } else if IpRange::parse(word).is_ok_and(IpRange::is_single) {
            Self::Hosts(rest[..memchr::memchr(b'#', rest).unwrap_or(rest.len())].trim_ascii_end())
        } else if word.starts_with(b"@@") || is_cosmetic(word) {
            Self::Rule
        } else {
            Self::Name(text)
        }
    }
}

/// Whether `text` is a name of several labels and nothing more, perhaps in Unicode.
pub fn is_bare_name(text: &[u8]) -> bool {
    let is_name = Domain::plain(text).is_some() || !text.is_ascii() && is_unwrapped(text);
    is_name && text.contains(&b'.') && !matches!(text[0], b'-' | b'_')
}

fn is_unwrapped(text: &[u8]) -> bool {
    text.iter()
        .all(|byte| !byte.is_ascii() || byte.is_ascii_alphanumeric() || b"-_.".contains(byte))
}

/// Whether a DNS log has `text` for a service or a NetBIOS name on its own network. Those have any
/// characters, and no list has them.
fn is_link_local(text: &[u8]) -> bool {
    let is_service = text.ends_with(b"._tcp.local") || text.ends_with(b"._udp.local");
    let is_netbios = matches!(text, b"*" | [b'*', b'\\', b'x', ..] | [b'\\', b'x', ..]);
    is_service && !text.contains(&b'/') || is_netbios && !text.contains(&b'.')
}

fn has_scheme(text: &[u8]) -> bool {
    let letters = text.iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
    text[letters..].starts_with(b"://")
}

/// The name in `name^`, unless a path or an option narrows the rule.
fn blocked_name(rule: &[u8]) -> Option<&[u8]> {
    let (name, after) = rule.split_at(memchr::memchr(b'^', rule)?);
    let (options, comment) = if after.len() == 1 { (after, &[][..]) } else { first_word(after) };
    let is_whole = match options {
        b"^" | b"^|" => true,
        [b'^', b'$', options @ ..] => {
            options.split(|&c| c == b',').all(|it| WHOLE_OPTIONS.contains(&it))
        }
        _ => false,
    };
    let name = name.strip_prefix(b"*.").unwrap_or(name);
    let is_name = Domain::plain(name).is_some() || !name.is_ascii() && is_unwrapped(name);
    (is_whole && is_name && (comment.is_empty() || is_comment(comment))).then_some(name)
}

/// Whether a rule hides or scripts a part of a page, as `example.org##.banner` does.
fn is_cosmetic(rule: &[u8]) -> bool {
    let Some(at) = memchr::memchr(b'#', rule) else { return false };
    let marks = rule[at + 1..].iter().take_while(|byte| b"@?$%".contains(byte)).count();
    // A row of `#` is a comment, and a URL can end in anything.
    matches!(&rule[at + 1 + marks..], [b'#', selector @ ..] if !matches!(selector, [] | [b' ', ..] | [b'#'] | [b'#', b'#' | b' ', ..]))
        && !rule[..at].iter().any(|byte| b"/: \t".contains(byte))
}

fn is_local(name: &[u8]) -> bool {
    // This spares nearly every name the tests below.
    if name.last().is_some_and(u8::is_ascii_alphabetic) && !b"lLbBiIfF".contains(&name[0]) {
        return false;
    }
    let starts_with =
        |start: &[u8]| name.get(..start.len()).is_some_and(|it| it.eq_ignore_ascii_case(start));
    let is_named = |local: &&str| {
        starts_with(local.as_bytes())
            && matches!(
                name[local.len()..].strip_prefix(b".localdomain").unwrap_or(&name[local.len()..]),
                [] | [b'4' | b'6' | b'.']
            )
    };
    LOCAL_NAMES.iter().any(is_named)
        || starts_with(b"ip6-") && !name.contains(&b'.')
        || IpRange::parse(name).is_ok()
}

/// Reads a name, and turns it into punycode if it is in Unicode.
fn with_ascii(text: &[u8], each: &mut impl FnMut(Domain)) -> Result<(), Mark> {
    match Domain::parse(text) {
        Err(SpellingError::Unicode) => {
            let ascii = idna::domain_to_ascii_cow(Domain::host_of(text), AsciiDenyList::URL);
            each(Domain::parse(ascii.map_err(|_| Fault::NotPunycode)?.as_bytes())?);
        }
        parsed => each(parsed?),
    }
    Ok(())
}
