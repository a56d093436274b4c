//! The options of `build` that decide the kind of key.

use anyhow::{Result, ensure};
use cuckoo_std::KeyMode;
use cuckoo_std::kind::{Detail, SUBDOMAINS};

use crate::list::Listing;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Kind of key")]
#[command(group(clap::ArgGroup::new("kind").args(["domains", "ips", "hex", "text"])))]
pub struct Mode {
    /// Names, URLs, hosts lines, `||name^` and `*.name`
    #[arg(long, conflicts_with = "raw")]
    domains: bool,

    /// Domains, each with the names under it
    #[arg(long, conflicts_with_all = ["raw", "ips", "hex", "text"])]
    subdomains: bool,

    /// IPv4 and IPv6 addresses, and CIDR ranges
    #[arg(long, conflicts_with = "raw")]
    ips: bool,

    /// Bytes in hex: digests, `HASH:COUNT`, MAC addresses
    #[arg(long, conflicts_with_all = ["ignore_case", "raw"])]
    hex: bool,

    /// In text, treat A to Z as a to z
    #[arg(short, long)]
    ignore_case: bool,

    /// Text that keeps the spaces around a key
    #[arg(long)]
    raw: bool,
}

impl Mode {
    /// Whether the user has left the kind of key to the list.
    pub fn is_open(&self) -> bool {
        !(self.domains || self.subdomains || self.ips || self.hex || self.raw)
    }

    /// Whether the user has said nothing at all about keys.
    pub fn is_default(&self) -> bool {
        self.is_open() && !self.ignore_case
    }

    /// The key mode and the detail of an empty filter, where the list was `picked` to be of a kind.
    pub fn choose(&self, picked: Option<Listing>) -> (KeyMode, Detail) {
        let key_mode = match (picked, self) {
            (_, Self { subdomains: true, .. }) => return (KeyMode::Domains, SUBDOMAINS),
            (Some(Listing::Digests(len)), _) => return digests(len),
            (Some(Listing::Domains), _) | (_, Self { domains: true, .. }) => KeyMode::Domains,
            (Some(Listing::Addresses), _) | (_, Self { ips: true, .. }) => KeyMode::Addresses,
            (_, Self { hex: true, .. }) => KeyMode::Hex,
            (_, Self { raw: true, ignore_case: true, .. }) => KeyMode::RawIgnoreCase,
            (_, Self { raw: true, .. }) => KeyMode::Raw,
            (_, Self { ignore_case: true, .. }) => KeyMode::IgnoreCase,
            _ => KeyMode::Trimmed,
        };
        (key_mode, Detail::default())
    }
}

/// The key mode and the detail for digests of `len` bytes.
pub fn digests(len: u8) -> (KeyMode, Detail) {
    (KeyMode::Digests, std::array::from_fn(|index| if index == 0 { len } else { 0 }))
}

/// The mode of format 1 that hashes the same keys alike.
pub fn in_format_1(key_mode: KeyMode) -> Result<KeyMode> {
    ensure!(
        !matches!(key_mode, KeyMode::Domains | KeyMode::Addresses),
        "format 1 cannot hold a list of domains or of address ranges. Leave out --format 1, or \
         give --text to take every line literally"
    );
    Ok(match key_mode {
        KeyMode::Trimmed | KeyMode::Verbatim => KeyMode::TrimmedV1,
        KeyMode::IgnoreCase => KeyMode::IgnoreCaseV1,
        KeyMode::RawIgnoreCase => KeyMode::RawIgnoreCaseV1,
        KeyMode::Digests => KeyMode::Hex,
        old => old,
    })
}
