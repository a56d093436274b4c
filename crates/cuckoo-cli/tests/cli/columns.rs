//! Tables and logs: `--field`.

use crate::sandbox::{Sandbox, sample};

fn lines_of(name: &str, numbers: &[usize]) -> String {
    let text = String::from_utf8(sample(name)).unwrap();
    numbers.iter().map(|number| format!("{}\n", text.lines().nth(number - 1).unwrap())).collect()
}

#[test]
fn a_feed_with_a_banner_and_a_long_note_gives_its_urls() {
    for options in ["-f url", "-f URL -d ,", "-d , -f 3", "-d , -f 3 --header"] {
        let sandbox = Sandbox::with_filter(&format!("-e 1e-7 {options}"), sample("feed.csv"));
        sandbox.answers(&["http://a.example/x", "http://b.example/y"], &["url"]);
        let check = sandbox.pipe("check f -f url", sample("feed.csv"));
        check.exits(0).prints(&lines_of("feed.csv", &[6, 7, 8]));
    }
    Sandbox::new().pipe("build -o f -d , -f 3", sample("feed.csv")).says("skipped 5 lines");
}

#[test]
fn a_spreadsheet_export_gives_its_column_and_never_its_header() {
    for options in ["-f domain", "-f 2 --header", "-f 2 -d ; --header"] {
        let sandbox = Sandbox::with_filter(&format!("-e 1e-7 {options}"), sample("export.csv"));
        assert_eq!(sandbox.filter().len(), 2);
        sandbox.answers(&["ads.example.com", "one.example"], &["Domain"]);
    }
}

#[test]
fn a_named_column_is_found_however_the_table_is_saved() {
    let reference = Sandbox::with_filter("", "a,b\nname\n").snapshot();
    for table in [
        "id\tName\n1\ta,b\n2\tname\n",
        "note\tname\n\"two\nlines\"\ta,b\n\"stray\tname\n5\"\tname\n",
        "id; NAME \r1;a,b\r;\r2;name",
        "\u{feff}\"name\",\"two\nlines\"\n\"a,b\",1\nname,2\n",
        "name\na,b\n\"name\"\n",
        "Name\n\nid,name\n1,\"a,b\"\nid,name\n2,name\n",
        "# name\n# id,name\n# made today\n1,\"a,b\"\n2,name\n# 2 entries, in all\n",
        "Sorted by:,name\nname,id,note\n\"a,b\",1,\nname,2,\n",
        ",id,name\n0,2,name\n1,1,\"a,b\"\n",
        "#Fields: date name\n1 a,b\n#Date: today\n#Fields: date name\n2 name\n",
    ] {
        assert!(Sandbox::with_filter("-f name", table).snapshot() == reference, "{table}");
    }
    Sandbox::with_filter("-f tag", "tag,count\n#winning,3\n").answers(&["#winning"], &[]);
    Sandbox::with_filter("-f host --domains", "id,host\n#12,a.example")
        .answers(&["a.example"], &[]);
    assert_eq!(Sandbox::with_filter("-f 2 --domains", sample("hosts.txt")).found("off.example"), 0);
}

#[test]
fn a_field_that_no_line_has_is_an_error_that_lists_the_columns() {
    let sandbox = Sandbox::with_filter("", "tulip");
    sandbox.pipe("check f -f domian", sample("export.csv")).refuses("Id, Domain, Note");
    sandbox.pipe("check f -f name", sample("dns.log")).refuses("ts, query, agent");
    sandbox.pipe("check f -f 3", "a b\nc d\n").refuses("no line has field 3");
    sandbox.pipe("check f -f 3", "a b\n".repeat(500)).refuses("there is no field 3");
    sandbox.pipe("check f -f nmae", "{\"name\":1}").exits(1).says("absent in every line");
}

#[test]
fn check_prints_the_header_if_asked_and_does_not_count_it() {
    let sandbox = Sandbox::with_filter("--bits 32 --header", "\nflower\ntulip\n");
    sandbox.answers(&["tulip"], &["flower"]);
    let table = "id,flower\n1,tulip\n2,fern\n";
    sandbox.pipe("check f -f 2 -d , --header", table).prints("id,flower\n1,tulip\n");
    sandbox.pipe("check f -f flower --header -v", table).prints("id,flower\n2,fern\n");
    sandbox.pipe("check f -f flower -v", table).prints("2,fern\n");
    sandbox.pipe("check f -f flower --header -c", table).prints("1\n");
    sandbox.pipe("check f -f id --header", table).exits(1);
}

#[test]
fn a_zeek_log_is_read_by_its_fields_even_where_two_were_joined() {
    let sandbox = Sandbox::with_filter("-e 1e-7", sample("hosts.txt"));
    let hits = lines_of("dns.log", &[4, 6]);
    for field in ["query", "2"] {
        sandbox.pipe(&format!("check f -f {field}"), sample("dns.log")).exits(0).prints(&hits);
    }
    sandbox.pipe("check f -f query -v", sample("dns.log")).exits(0).prints("2.5\t-\tcurl\n");
    let other = "#separator \\x09\n#fields\ta\tb\tquery\n\"x\ty\"\ttwo.example\n";
    let joined = [sample("dns.log"), other.into()].concat();
    sandbox.pipe("check f -f query", joined).exits(0).prints(&(hits + "\"x\ty\"\ttwo.example\n"));
    assert_eq!(Sandbox::with_filter("-f query", sample("dns.log")).filter().len(), 2);
}

#[test]
fn between_tabs_a_stray_quote_is_a_character_and_a_quoted_field_unquotes() {
    let sandbox = Sandbox::with_filter("--bits 32", "tulip\n\"fern\n");
    let log = "\"Mozilla\ttulip\n5\" pot\t\"tulip\"\n\"a\tb\"\ttulip\nx\t\"fern\n";
    sandbox.pipe("check f -f 2 -d tab", log).exits(0).prints(log);
}

#[test]
fn json_members_are_found_nested_dotted_and_escaped() {
    let hits = lines_of("events.jsonl", &[1, 5]);
    for (list, member) in [("hosts.txt", "dns.rrname"), ("blocks.netset", "id.orig_h")] {
        let sandbox = Sandbox::with_filter("-e 1e-7", sample(list));
        let check = format!("check f -f {member}");
        sandbox
            .pipe(&check, sample("events.jsonl"))
            .exits(2)
            .prints(&hits)
            .says(":4: not one whole");
    }
    let sandbox = Sandbox::with_filter("--bits 32", "42\n1.50\n🌷\n");
    let hits =
        "{\"a\":{\"b.c\":42}}\n{\"a.b\":{\"c\":1.50}}\n {\"\\u0061.b.c\" : \"\\ud83c\\udf37\"}\n";
    let misses = "{\"a\":7,\"ab.c\":42}\n{\"a.b.c\":null}\n{\"x\":{\"a.b.c\":42},\"y\":\"\\\"a.b.c\\\":42\"}\n";
    sandbox.pipe("check f -f a.b.c", [hits, misses].concat()).exits(0).prints(hits);
    sandbox.pipe("check f -f a -v", "{\"a\":[42]}\n{\"a\":7} x").refuses("2 bad lines");
}

#[test]
fn an_open_quote_spoils_only_its_own_line() {
    let sandbox = Sandbox::with_filter("--bits 32", "tulip");
    for rows in [1, 300_000] {
        for row in ["tulip,1\n", "\"tulip\",\"1\"\n"] {
            let table = format!("tulip,\"a\nb\"\ntulip,\"cut\n{}", row.repeat(rows));
            let check = sandbox.pipe("check f -c -f 1 -d ,", table).exits(2).says(":3: a quote");
            check.prints(&format!("{}\n", rows + 1));
        }
    }
}
