//! Domains, addresses and digests.

use std::net::Ipv4Addr;

use cuckoo_std::{FilterRef, Fp16, KeyMode, Kinds, Murmur3};

use crate::sandbox::{Sandbox, sample};

/// At this rate, a NO can be asserted.
fn exact(options: &str, list: impl AsRef<[u8]>) -> Sandbox {
    Sandbox::with_filter(&format!("-e 1e-7 {options}"), list)
}

#[test]
fn a_hosts_file_gives_its_names_in_any_spelling() {
    let spellings = ["TWO.example.", "ads.example.com:443", "https://one.example/a?b"];
    for options in ["", "--domains", "--ignore-case"] {
        let sandbox = exact(options, sample("hosts.txt"));
        assert_eq!(sandbox.filter().len(), 4);
        sandbox.answers(&["ads.example.com", "pixel.example.net", "one.example"], &["off.example"]);
        sandbox.answers(&spellings, &["localhost", "www.one.example", "example.com", "0.0.0.0"]);
        assert_eq!(sandbox.found(sample("hosts.txt")), 3);
    }
    let local = "fe80::1%lo0 localhost\n255.255.255.255 broadcasthost\nff02::1 ip6-allnodes\n\
                 127.0.0.1 localhost.localdomain local localhost4.localdomain4 localhost.example";
    assert_eq!(exact("--domains", local).answers(&["localhost.example"], &[]).filter().len(), 1);
}

#[test]
fn subdomains_hold_for_entries_that_are_added_later() {
    let sandbox = exact("--subdomains", sample("hosts.txt"));
    sandbox.answers(&["www.one.example"], &["someone.example"]);
    sandbox.run("remove f -k one.example").exits(0);
    sandbox.run("add f -k new.example").exits(0);
    sandbox.answers(&["a.b.new.example"], &["www.one.example"]);
}

#[test]
fn adblock_rules_cover_whole_domains_and_the_others_are_counted() {
    let sandbox = Sandbox::new();
    sandbox.pipe("build -o f -e 1e-7", sample("adblock.txt")).exits(0).says("4 Adblock rules");
    let blocked = ["tracker.example", "a.b.tracker.example", "münchen.example", "MÜNCHEN.example"];
    sandbox.answers(&blocked, &["good.example", "cdn.example.net", "example.org", "köln.example"]);
    sandbox.pipe("check f -c", sample("adblock.txt")).exits(0).prints("2\n");

    let rules = "[Adblock Plus]\n/banner/*\n-ad-300x250.\nsite.example/ads/\n##.ad\n||a.example^$third-party\n\
                 ||b.example^$badfilter # no\n||c.example^$all\n||köln.example^ # yes\nd.example\n";
    sandbox.pipe("build -o f -e 1e-7", rules).exits(0).says("6 Adblock rules");
    let blocked = ["www.c.example", "xn--kln-sna.example", "d.example"];
    sandbox.answers(&blocked, &["site.example", "a.example", "b.example"]);
}

#[test]
fn a_wildcard_covers_its_name_and_those_under_it() {
    exact("", sample("wildcards.txt"))
        .answers(&["casino.example", "www.casino.example"], &["example"]);
    exact("--domains", "*.bücher.example").answers(&["www.xn--bcher-kva.example"], &[]);
}

#[test]
fn addresses_are_found_in_their_ranges_in_any_spelling() {
    let inside = ["192.0.2.15", "198.51.100.77", "::ffff:203.0.113.7", "2001:DB8:AA:0::1"];
    let sandbox = exact("", sample("blocks.netset"));
    sandbox.answers(&inside, &["192.0.2.16", "203.0.113.8", "192.0.2.0/27"]);
    sandbox.pipe("check f -c", sample("blocks.netset")).exits(0).prints("4\n");
}

#[test]
fn removing_a_range_or_a_wildcard_takes_no_other_entry() {
    let sandbox = exact("", "10.0.0.0/8\n10.0.0.0/9\n10.1.0.0/24\n10.1.0.0\n");
    sandbox.pipe("remove f", "10.0.0.0/8\n10.1.0.0/24\n").exits(0);
    sandbox.answers(&["10.1.0.9"], &["10.200.0.1"]);
    sandbox.run("remove f -k 10.0.0.0/9").exits(0);
    sandbox.answers(&["10.1.0.0"], &["10.1.0.9"]);

    let sandbox = exact("", "*.a.example\na.example\n*.b.a.example\n");
    sandbox.run("remove f -k ||a.example^").exits(0);
    sandbox.answers(&["a.example", "c.b.a.example"], &["c.a.example"]);
}

#[test]
fn a_false_positive_never_blocks_a_top_level_domain() {
    let names = (0..2000).map(|n| format!("*.site{n}.example\n")).collect::<String>() + "*.zip\n";
    let sandbox = Sandbox::with_filter("--bits 8", names);
    sandbox.answers(&["setup.zip"], &[]);
    // Six names under each of many top-level domains, of which 3% would be hit at this width.
    let names = (0..12_000).map(|n| format!("n{}.tld{}\n", n % 6, n / 6)).collect::<String>();
    let hits = sandbox.pipe("check f", names).out;
    assert!((0..2000).all(|tld| hits.matches(&format!(".tld{tld}\n")).count() < 6));
}

#[test]
fn counted_digests_answer_for_passwords() {
    let tulip = "a1b39dd41fb439c6eeb61bbe84136c182cea04fc";
    let sandbox = exact("", sample("pwned.txt"));
    sandbox.answers(&[tulip, &tulip.to_uppercase()], &[&tulip.replace('a', "b")]);
    assert_eq!(sandbox.found(sample("pwned.txt")), 3);
    sandbox
        .pipe("check f --digest sha1", "daisy\ntulip\ntulip \n123456\r\n")
        .prints("tulip\n123456\n");
    for password in ["123456", "tulip", "#winning"] {
        sandbox.run(&format!("check f -k {password}")).refuses("--digest sha1");
        sandbox.pipe("check f -v", password).refuses("--digest sha1");
    }
    sandbox.run("check f --digest sha256 -k tulip").refuses("40 hex digits");
    sandbox.run("add f -k 001b44113ab7").refuses("40 hex digits");
    exact("", "tulip").run("check f --digest sha1 -k tulip").refuses("--hex");
}

#[test]
fn the_lines_of_sha256sum_and_its_kin_give_their_digests() {
    let sums = String::from_utf8(sample("sums.txt")).unwrap();
    let digest = &sums[..64];
    let all = format!("{sums}SHA256 (d/e) = {digest}\nSHA2-256(f)= {digest}\n{digest} g.txt\n");
    let sandbox = exact("--hex", &all);
    assert_eq!(sandbox.filter().len(), 1);
    sandbox.pipe("check f", &all).exits(0).prints(&all);
    let abc = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
    exact("--hex", abc).run("check f --digest sha256 -k abc").exits(0);
}

#[test]
fn hex_of_several_lengths_takes_a_query_of_any() {
    let (md5, sha1) = ("ab".repeat(16), "cd".repeat(20));
    let sandbox = exact("--hex", format!("# indicators\n{md5}\n{sha1}:12\n"));
    assert_eq!(sandbox.filter().params().key_mode, KeyMode::Hex);
    sandbox.answers(&[&md5, &sha1], &["123456"]);
    // Release 0.1 stored the count as one more byte of the key.
    exact("--hex", format!("{sha1}12\n00")).answers(&[&format!("{sha1}:12")], &[]);
}

#[test]
fn a_long_log_gets_the_answers_of_the_core_false_positives_included() {
    let spread = |n: u32| Ipv4Addr::from(n.wrapping_mul(0x9e37_79b9));
    let ranges =
        (0..3000).map(|n| format!("{}/{}\n", spread(n), if n < 9 { 8 + n } else { 17 + n % 16 }));
    let sandbox = Sandbox::with_filter("--bits 8", ranges.collect::<String>());
    let (filter, queries) = (sandbox.filter(), (0..400_000).map(spread));
    let is_covered = |&address: &Ipv4Addr| filter.contains(address);
    let line = |address| format!("{address}\n");
    let expected: String = queries.clone().filter(is_covered).map(line).collect();
    assert!(sandbox.pipe("check f", queries.map(line).collect::<String>()).out == expected);
}

#[test]
fn the_error_rate_holds_for_a_query_of_many_probes() {
    let spread = |n: u32| Ipv4Addr::from(n.wrapping_mul(0x9e37_79b9) >> 1);
    let narrow = (0..20_000).map(|n| format!("{}/{}\n", spread(n), 17 + n % 16));
    let broad = (2..=16).map(|len| format!("0.0.0.0/{len}\n"));
    let list: String = narrow.chain(broad).collect();
    let outside: String = (0..100_000).map(|n| format!("{}\n", !spread(n))).collect();
    let sandbox = Sandbox::new();
    for options in ["", "--fixed -n 20.1k", "--no-ledger"] {
        sandbox.pipe(&format!("build -o f --seed 1 -e 1% {options}"), &list).exits(0);
        let wrong = sandbox.found(&outside);
        assert!((300..1000).contains(&wrong), "{wrong}");
    }
    let lengths: String = (33..128).map(|len| format!("2001:db8::/{len}\n")).collect();
    sandbox.pipe("build -o g -e 1e-8", lengths).refuses("error rate");
}

#[test]
fn programs_and_firmware_get_the_answers_of_the_command() {
    let options = "--hasher murmur3 --bits 16";
    let image = Sandbox::with_filter(options, sample("adblock.txt")).read("f");
    assert!(FilterRef::<Fp16, Murmur3>::open_as(&image).is_err());
    let device = FilterRef::<Fp16, Kinds<Murmur3>>::open_as(&image).unwrap();
    assert!(device.contains("https://A.tracker.example/") && !device.contains("good.example"));

    let filter = exact("", sample("blocks.netset")).filter();
    assert!(filter.contains(Ipv4Addr::new(192, 0, 2, 15)) && filter.contains([198, 51, 100, 77]));
    assert!(!filter.contains(Ipv4Addr::new(192, 0, 2, 16)));

    let filter = exact("", "1.93.0.224\n42\n").filter();
    assert!(filter.contains(Ipv4Addr::new(1, 93, 0, 224)) && filter.contains(42u32));
}

#[test]
fn add_sync_and_merge_find_entries_of_new_widths() {
    for (first, second, old, new) in [
        ("--domains -k a.example", "*.x.b.example", "a.example", "www.x.b.example"),
        ("--ips -k 192.0.2.1", "2001:db8::/33", "192.0.2.1", "2001:db8::1"),
        (
            &format!("--hex -k {}", "a".repeat(40)),
            &"b".repeat(40),
            &"a".repeat(40),
            &"B".repeat(40),
        ),
    ] {
        let (kind, _) = first.split_once(' ').unwrap();
        for command in ["add f", "merge -o f f g", "sync f --force"] {
            let sandbox = exact(first, "");
            sandbox.pipe(&format!("build -o g --seed 1 {kind}"), second).exits(0);
            sandbox.pipe(command, second).exits(0);
            assert_eq!(
                [sandbox.found(old), sandbox.found(new)],
                [usize::from(!command.starts_with("sync")), 1]
            );
        }
    }
}
