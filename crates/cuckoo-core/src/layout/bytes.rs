//! Views an array of buckets as bytes, and back, where the size of a bucket is a type.

/// A stored bucket, which is an array of bytes.
pub trait BucketBytes: Copy + AsRef<[u8]> + AsMut<[u8]> + 'static {
    const ZERO: Self;

    fn flatten(buckets: &[Self]) -> &[u8];
    fn flatten_mut(buckets: &mut [Self]) -> &mut [u8];
    fn split(table: &[u8]) -> &[Self];
    fn split_mut(table: &mut [u8]) -> &mut [Self];
}

impl<const N: usize> BucketBytes for [u8; N] {
    const ZERO: Self = [0; N];

    #[inline(always)]
    fn flatten(buckets: &[Self]) -> &[u8] {
        buckets.as_flattened()
    }

    #[inline(always)]
    fn flatten_mut(buckets: &mut [Self]) -> &mut [u8] {
        buckets.as_flattened_mut()
    }

    #[inline(always)]
    fn split(table: &[u8]) -> &[Self] {
        table.as_chunks().0
    }

    #[inline(always)]
    fn split_mut(table: &mut [u8]) -> &mut [Self] {
        table.as_chunks_mut().0
    }
}
