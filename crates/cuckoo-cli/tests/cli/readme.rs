//! The README's session at a terminal gives the output that it shows.

use crate::sandbox::Sandbox;

#[test]
fn the_readme_shows_what_the_commands_print() {
    let readme = include_str!(concat!("../../", env!("CARGO_PKG_README")));
    let (_, rest) = readme.split_once("```console\n").unwrap();
    let (session, _) = rest.split_once("```").unwrap();

    let sandbox = Sandbox::new();
    sandbox.write("blocklist.txt", include_str!("../../samples/blocklist.txt"));
    sandbox.write("visits.txt", include_str!("../../samples/visits.txt"));
    let steps: Vec<_> = session.split("$ cuckoo ").skip(1).collect();
    assert!(steps.len() >= 3);
    for step in steps {
        let (arguments, output) = step.split_once('\n').unwrap();
        sandbox.shell(&format!("\"$CUCKOO\" {arguments} 2>&1")).prints(output);
    }
}
