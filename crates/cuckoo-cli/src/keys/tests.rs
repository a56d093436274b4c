//! The whole reader, against another one.

use cuckoo_std::{KeyHasher, Xxh3};

use super::heading::{Field, Layout};
use super::{Chunk, Mark, Reader};

#[test]
fn the_reader_agrees_with_the_csv_crate() {
    let pieces = ["a", "bc", ",", ";", "\"", "\"\"", "\n", "\r\n", "\r", " ", "é", "\t", "#"];
    for seed in 0..40u32 {
        let mut draws = (0u32..).map(|n| Xxh3::hash(&n.to_le_bytes(), seed.into()) as usize);
        let mut below = |limit| draws.next().unwrap() % limit;
        let (delimiter, number) = (b",;"[below(2)], 1 + below(3));
        let mut writer = csv::WriterBuilder::new()
            .delimiter(delimiter)
            .quote_style([csv::QuoteStyle::Always, csv::QuoteStyle::Necessary][below(2)])
            .terminator([csv::Terminator::CRLF, csv::Terminator::Any(b'\n')][below(2)])
            .from_writer(Vec::new());
        for _ in 0..4000 {
            let mut cell =
                || (0..below(6)).map(|_| pieces[below(pieces.len())]).collect::<String>();
            writer.write_record([cell(), cell(), cell()]).unwrap();
        }
        let table = writer.into_inner().unwrap();
        let mut theirs = csv::ReaderBuilder::new()
            .delimiter(delimiter)
            .has_headers(false)
            .from_reader(&table[..]);
        let theirs: Vec<_> =
            theirs.byte_records().map(|row| row.unwrap()[number - 1].to_vec()).collect();

        let field = Some(Field::Number((number as u32).try_into().unwrap()));
        let layout = Layout { field, delimiter: Some(delimiter), ..Layout::default() };
        let (mut reader, mut chunk, mut ours) =
            (Reader::new(&table[..], layout), Chunk::default(), Vec::new());
        while reader.read(&mut chunk).unwrap() {
            chunk.batches(|batch| {
                assert!(batch.marks.iter().all(|&mark| mark == Mark::Key));
                ours.extend(batch.values.iter().map(|value| value.to_vec()));
            });
        }
        assert!(ours == theirs, "seed {seed}");
    }
}
