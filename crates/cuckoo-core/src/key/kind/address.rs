//! Reads IP addresses as lists and logs spell them.
//!
//! `core::net` refuses the padded octets of some lists, wants the text cut to size, and links panic
//! code into firmware. Each function here takes what it can from the front, and returns the rest.

use core::net::{IpAddr, Ipv4Addr, Ipv6Addr};

/// An address, with any brackets, zone and port.
#[inline(always)]
pub fn take(text: &[u8]) -> Option<(IpAddr, &[u8])> {
    if let Some((address, rest)) = take_v4(text) {
        return Some((address.into(), after_port(rest)));
    }
    take_wrapped_v6(text)
}

#[inline]
fn take_wrapped_v6(text: &[u8]) -> Option<(IpAddr, &[u8])> {
    let bracketed = text.strip_prefix(b"[");
    let (address, mut rest) = take_v6(bracketed.unwrap_or(text))?;
    if let Some(zone) = rest.strip_prefix(b"%") {
        rest = skip(zone, |byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte))?;
    }
    if bracketed.is_some() {
        rest = after_port(rest.strip_prefix(b"]")?);
    }
    Some((address.into(), rest))
}

/// What is between the brackets, if `text` has no more than those and perhaps a port.
#[inline(always)]
pub fn in_brackets(text: &[u8]) -> Option<&[u8]> {
    let text = text.strip_prefix(b"[")?;
    let (inside, rest) = text.split_at_checked(text.iter().rposition(|&byte| byte == b']')?)?;
    after_port(rest.get(1..)?).is_empty().then_some(inside)
}

/// The whole of `text` as a number, or for IPv4 as a netmask.
pub fn prefix_len(text: &[u8], of: IpAddr) -> Option<u8> {
    match (take_octet(text), take_v4(text)) {
        (Some((len, [])), _) => Some(len),
        (_, Some((mask, []))) if of.is_ipv4() => {
            let (ones, zeros) = (mask.to_bits().leading_ones(), mask.to_bits().trailing_zeros());
            (ones + zeros == 32).then_some(ones as u8)
        }
        _ => None,
    }
}

#[inline(always)]
pub fn take_v4(text: &[u8]) -> Option<(Ipv4Addr, &[u8])> {
    let (first, mut rest) = take_octet(text)?;
    let mut bits = u32::from(first);
    for _ in 1..4 {
        let (octet, after) = take_octet(rest.strip_prefix(b".")?)?;
        (bits, rest) = (bits << 8 | u32::from(octet), after);
    }
    Some((bits.into(), rest))
}

/// Up to three decimal digits, without a branch on how many there are.
#[inline(always)]
fn take_octet(text: &[u8]) -> Option<(u8, &[u8])> {
    let last = text.len().checked_sub(1)?;
    let digit =
        |at: usize| u32::from(text.get(at.min(last)).map_or(0, |byte| byte.wrapping_sub(b'0')));
    let (first, second, third) = (digit(0), digit(1), digit(2));
    let has_second = u32::from((second < 10) & (last >= 1));
    let has_third = has_second & u32::from((third < 10) & (last >= 2));
    let value = first + has_second * (9 * first + second);
    let value = value + has_third * (9 * value + third);
    let rest = text.get((1 + has_second + has_third) as usize..).filter(|_| first < 10)?;
    Some((u8::try_from(value).ok()?, rest))
}

#[inline(always)]
fn take_digits(text: &[u8], radix: u32, most: usize) -> Option<(u32, &[u8])> {
    let digits = text.iter().take(most).map_while(|&byte| digit(byte, radix));
    let (value, len) = digits.fold((0, 0), |(value, len), digit| (value * radix + digit, len + 1));
    Some((value, text.get(len..).filter(|_| len > 0)?))
}

/// A table is quicker, but firmware has no flash to spare for it.
#[inline(always)]
fn digit(byte: u8, radix: u32) -> Option<u32> {
    static VALUES: [u8; 256] = {
        let (mut values, mut byte) = ([u8::MAX; 256], 0);
        while byte < 256 {
            if let Some(value) = (byte as u8 as char).to_digit(16) {
                values[byte] = value as u8;
            }
            byte += 1;
        }
        values
    };
    if cfg!(target_os = "none") {
        return char::from(byte).to_digit(radix);
    }
    Some(VALUES[usize::from(byte)].into()).filter(|&value| value < radix)
}

#[inline]
fn take_v6(text: &[u8]) -> Option<(Ipv6Addr, &[u8])> {
    let (head, rest) = take_groups(text);
    // An IPv4 address can only come last.
    let Some(rest) = rest.strip_prefix(b"::").filter(|_| !head.ends_in_v4) else {
        return (head.bits == 128).then_some((head.value.into(), rest));
    };
    let (tail, rest) = take_groups(rest);
    let value = head.value.checked_shl(128 - head.bits).unwrap_or(0) | tail.value;
    (head.bits + tail.bits < 128).then_some((value.into(), rest))
}

/// Groups of hex digits between single colons.
struct Groups {
    value: u128,
    /// How many bits they spell.
    bits: u32,
    ends_in_v4: bool,
}

fn take_groups(mut rest: &[u8]) -> (Groups, &[u8]) {
    let (mut value, mut bits, mut next) = (0, 0, Some(rest));
    while let Some(group) = next.filter(|_| bits < 128) {
        let Some((digits, after)) = take_digits(group, 16, 4) else { break };
        let is_v4 = after.starts_with(b".") && bits <= 96;
        if let Some((v4, rest)) = is_v4.then(|| take_v4(group)).flatten() {
            let value = value << 32 | u128::from(v4.to_bits());
            return (Groups { value, bits: bits + 32, ends_in_v4: true }, rest);
        }
        (value, bits, rest) = (value << 16 | u128::from(digits), bits + 16, after);
        next = rest.strip_prefix(b":");
    }
    (Groups { value, bits, ends_in_v4: false }, rest)
}

#[inline(always)]
fn after_port(text: &[u8]) -> &[u8] {
    let port = text.strip_prefix(b":").and_then(|port| take_digits(port, 10, 5));
    port.map_or(text, |(_, rest)| rest)
}

/// What follows one or more bytes that are `wanted`.
fn skip(text: &[u8], wanted: impl Fn(u8) -> bool) -> Option<&[u8]> {
    let len = text.iter().take_while(|&&byte| wanted(byte)).count();
    text.get(len..).filter(|_| len > 0)
}
