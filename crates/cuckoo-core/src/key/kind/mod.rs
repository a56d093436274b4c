//! Lists of domains and of addresses, whose entries can cover many keys.
