//! Where this release puts keys. That is the same on every target, so that equal histories give
//! equal bytes. It is no part of the format, and a better rule may change these numbers.

use cuckoo_core::Params;

use crate::filter;

#[test]
fn long_histories_give_the_same_table_on_every_target() {
    let keys: Vec<u64> = (0..4100).collect();
    let crcs = [(13, false), (13, true), (17, false), (17, true)].map(|(bits, is_batch)| {
        let mut filter = filter(Params { seed: 7, compact: bits == 17, ..Params::new(1000, bits) });
        if is_batch {
            filter.insert_many(&keys, |_, _| {});
        } else {
            keys.iter().for_each(|key| _ = filter.insert(key));
        }
        filter.remove_many(&keys[..1000], |_, _| {});
        filter.header().table_crc
    });
    assert_eq!(crcs, [1504683314, 2264728214, 740594937, 1158448218]);
}
