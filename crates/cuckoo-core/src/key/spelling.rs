//! Spells numbers and addresses as `Display` does. A stored filter depends on these spellings, so
//! they cannot be left to a later compiler, and firmware should link no formatting code.

use core::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV4, SocketAddrV6};

/// A short text. The longest is an IPv6 socket address, of 47 bytes.
pub struct Spelling(heapless::Vec<u8, 48>);

impl Spelling {
    #[inline]
    pub fn of(value: impl Spell) -> Self {
        let mut spelling = Self(heapless::Vec::new());
        value.spell(&mut spelling);
        spelling
    }

    #[inline]
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    #[inline]
    fn push(&mut self, byte: u8) {
        // Cannot fail: every spelling fits.
        let _ = self.0.push(byte);
    }

    fn text(&mut self, text: &str) {
        text.bytes().for_each(|byte| self.push(byte));
    }

    /// Appends digits that come lowest first.
    #[inline]
    fn digits(&mut self, digits: impl Iterator<Item = u8>) {
        let start = self.0.len();
        digits.for_each(|digit| self.push(b"0123456789abcdef"[usize::from(digit % 16)]));
        self.0.get_mut(start..).unwrap_or_default().reverse();
    }

    fn hex_groups(&mut self, groups: &[u16]) {
        for (i, &group) in groups.iter().enumerate() {
            if i > 0 {
                self.push(b':');
            }
            let rests = core::iter::successors(Some(group), |rest| (*rest > 15).then(|| rest / 16));
            self.digits(rests.map(|rest| rest as u8));
        }
    }
}

/// A value with a usual spelling.
pub trait Spell: Copy {
    fn spell(self, out: &mut Spelling);

    /// The address that it is, if it is one.
    #[inline(always)]
    fn address(self) -> Option<IpAddr> {
        None
    }
}

macro_rules! integers {
    ($($unsigned:ty, $signed:ty;)+) => {$(
        impl Spell for $unsigned {
            #[inline]
            fn spell(self, out: &mut Spelling) {
                let rests = core::iter::successors(Some(self), |n| (*n > 9).then(|| n / 10));
                out.digits(rests.map(|rest| (rest % 10) as u8));
            }
        }

        impl Spell for $signed {
            #[inline]
            fn spell(self, out: &mut Spelling) {
                if self < 0 {
                    out.push(b'-');
                }
                self.unsigned_abs().spell(out);
            }
        }
    )+};
}

integers! { u8, i8; u16, i16; u32, i32; u64, i64; u128, i128; }

impl Spell for bool {
    fn spell(self, out: &mut Spelling) {
        out.text(if self { "true" } else { "false" });
    }
}

impl Spell for Ipv4Addr {
    fn spell(self, out: &mut Spelling) {
        let [first, others @ ..] = self.octets();
        first.spell(out);
        for octet in others {
            out.push(b'.');
            octet.spell(out);
        }
    }

    #[inline(always)]
    fn address(self) -> Option<IpAddr> {
        Some(self.into())
    }
}

impl Spell for Ipv6Addr {
    /// As RFC 5952 has it: `::` stands for the first longest run of two or more zeros.
    fn spell(self, out: &mut Spelling) {
        if let Some(mapped) = self.to_ipv4_mapped() {
            out.text("::ffff:");
            return mapped.spell(out);
        }
        let groups = self.segments();
        let (mut longest, mut start) = (0..0, 0);
        for (i, &group) in groups.iter().enumerate() {
            if group != 0 {
                start = i + 1;
            } else if i + 1 - start > longest.len() {
                longest = start..i + 1;
            }
        }
        match (groups.get(..longest.start), groups.get(longest.end..)) {
            (Some(before), Some(after)) if longest.len() > 1 => {
                out.hex_groups(before);
                out.text("::");
                out.hex_groups(after);
            }
            _ => out.hex_groups(&groups),
        }
    }

    #[inline(always)]
    fn address(self) -> Option<IpAddr> {
        Some(self.into())
    }
}

impl Spell for IpAddr {
    fn spell(self, out: &mut Spelling) {
        match self {
            Self::V4(address) => address.spell(out),
            Self::V6(address) => address.spell(out),
        }
    }

    #[inline(always)]
    fn address(self) -> Option<IpAddr> {
        Some(self)
    }
}

impl Spell for SocketAddrV4 {
    fn spell(self, out: &mut Spelling) {
        self.ip().spell(out);
        out.push(b':');
        self.port().spell(out);
    }

    #[inline(always)]
    fn address(self) -> Option<IpAddr> {
        self.ip().address()
    }
}

impl Spell for SocketAddrV6 {
    /// Without its scope, which means nothing on another machine.
    fn spell(self, out: &mut Spelling) {
        out.push(b'[');
        self.ip().spell(out);
        out.text("]:");
        self.port().spell(out);
    }

    #[inline(always)]
    fn address(self) -> Option<IpAddr> {
        self.ip().address()
    }
}

impl Spell for SocketAddr {
    fn spell(self, out: &mut Spelling) {
        match self {
            Self::V4(address) => address.spell(out),
            Self::V6(address) => address.spell(out),
        }
    }

    #[inline(always)]
    fn address(self) -> Option<IpAddr> {
        Some(self.ip())
    }
}

#[cfg(feature = "uuid")]
impl Spell for uuid::Uuid {
    fn spell(self, out: &mut Spelling) {
        out.text(self.hyphenated().encode_lower(&mut [0; uuid::fmt::Hyphenated::LENGTH]));
    }
}
