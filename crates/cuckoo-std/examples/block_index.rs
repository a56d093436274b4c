//! A block index: each block of a file has a small filter, so that a search skips most reads.

use std::error::Error;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};

use cuckoo_std::{CuckooFilter, Fp12, buckets_for};

const RECORDS_PER_BLOCK: usize = 512;

type Block = [[u8; 8]; RECORDS_PER_BLOCK];
type BlockFilter = CuckooFilter<{ buckets_for(RECORDS_PER_BLOCK) }, Fp12>;

/// The number of the block that has `id`, and how many blocks were read to find out.
fn search(
    file: &mut File,
    index: &[BlockFilter],
    id: u64,
) -> std::io::Result<(Option<usize>, usize)> {
    // The filters share a seed, so one hash serves them all.
    let hashed = index[0].hash(id);
    let mut reads = 0;
    for number in (0..index.len()).filter(|&number| index[number].contains(hashed)) {
        let mut block: Block = [[0; 8]; _];
        file.seek(SeekFrom::Start((number * size_of::<Block>()) as u64))?;
        file.read_exact(block.as_flattened_mut())?;
        reads += 1;
        if block.contains(&id.to_le_bytes()) {
            return Ok((Some(number), reads));
        }
    }
    Ok((None, reads))
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut file = tempfile::tempfile()?;
    let mut index = Vec::new();
    for number in 0..200 {
        let block: Block = std::array::from_fn(|i| (number + 200 * i as u64).to_le_bytes());
        file.write_all(block.as_flattened())?;
        let mut filter = BlockFilter::new();
        block.iter().try_for_each(|id| filter.insert(id))?;
        index.push(filter);
    }

    for (id, expected) in [(12_345, Some(145)), (999_999, None)] {
        let (block, reads) = search(&mut file, &index, id)?;
        assert_eq!(block, expected);
        println!("id {id}: block {block:?}, after reading {reads} of {} blocks", index.len());
    }
    Ok(())
}
