//! The README's session at a terminal gives the output that it shows. CI checks that the
//! repository's README has the same session as this package's.

use crate::sandbox::Sandbox;

#[test]
fn the_readme_shows_what_the_commands_print() {
    let readme = include_str!("../../README.md");
    let (_, rest) = readme.split_once("```console\n").unwrap();
    let (session, _) = rest.split_once("```").unwrap();

    let sandbox = Sandbox::new();
    sandbox.write("hosts.txt", include_str!("../../samples/hosts.txt"));
    sandbox.write("dns.csv", include_str!("../../samples/dns.csv"));
    let steps: Vec<_> = session.split("$ cuckoo ").skip(1).collect();
    assert!(steps.len() >= 3);
    for step in steps {
        let (arguments, output) = step.split_once('\n').unwrap();
        sandbox.shell(&format!("\"$CUCKOO\" {arguments} 2>&1")).prints(output);
    }
}
