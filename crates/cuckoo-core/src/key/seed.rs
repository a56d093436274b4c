//! How a filter keeps its seed.

/// A seed as words, lowest first. Firmware then passes around only those that its hasher uses, and
/// the shared filter has an atomic for each.
#[derive(Clone, Copy)]
pub struct Seed(pub [u32; 4]);

impl Seed {
    pub const fn new(seed: u128) -> Self {
        Self([seed as u32, (seed >> 32) as u32, (seed >> 64) as u32, (seed >> 96) as u32])
    }

    #[inline(always)]
    pub fn get(self) -> u128 {
        let Self([a, b, c, d]) = self;
        let join = |low: u32, high: u32| u128::from(u64::from(high) << 32 | u64::from(low));
        join(c, d) << 64 | join(a, b)
    }
}
