//! A file is replaced whole or not at all, and nothing is left beside it.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, SystemTime};

use cuckoo_fs::{Durability, Lock, Replacement, is_regular, remove_leftovers};
use tempfile::tempdir;

fn replace(path: &Path, text: &str) {
    let mut file = Replacement::new(path).unwrap();
    file.write_all(text.as_bytes()).unwrap();
    assert!(matches!(file.commit(), Ok(Durability::Confirmed)));
}

fn names(directory: &Path) -> Vec<String> {
    let entries = fs::read_dir(directory).unwrap();
    let mut names: Vec<_> =
        entries.map(|e| e.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn a_replacement_that_is_dropped_leaves_no_trace() {
    let directory = tempdir().unwrap();
    let path = directory.path().join("f");
    replace(&path, "old");
    Replacement::new(&path).unwrap().write_all(b"new").unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"old");
    assert_eq!(names(directory.path()), ["f"]);
}

#[test]
fn the_longest_name_can_be_replaced_and_a_directory_cannot() {
    let directory = tempdir().unwrap();
    let path = directory.path().join("é".repeat(127));
    replace(&path, "old");
    replace(&path, "new");
    assert_eq!(fs::read(&path).unwrap(), b"new");
    assert!(Replacement::new(directory.path()).is_err());
}

#[test]
fn a_file_that_another_program_has_open_for_a_moment_is_replaced() {
    let directory = tempdir().unwrap();
    let path = directory.path().join("f");
    replace(&path, "old");
    let mut options = File::options();
    // It lets others neither remove nor rename the file.
    #[cfg(windows)]
    std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, 1);
    let reader = options.read(true).open(&path).unwrap();
    std::thread::scope(|scope| {
        scope.spawn(|| replace(&path, "new"));
        std::thread::sleep(Duration::from_millis(200));
        assert_eq!(io::read_to_string(reader).unwrap(), "old");
    });
    assert_eq!(fs::read(&path).unwrap(), b"new");
}

#[test]
fn neither_a_pipe_nor_a_device_is_a_regular_file() {
    #[cfg(unix)]
    let (pipe, device) = (std::os::fd::OwnedFd::from(io::pipe().unwrap().1), "/dev/null");
    #[cfg(windows)]
    let (pipe, device) = (std::os::windows::io::OwnedHandle::from(io::pipe().unwrap().1), "NUL");
    assert!(!is_regular(&pipe.into()));
    assert!(!is_regular(&File::open(device).unwrap()));
    assert!(is_regular(&tempfile::tempfile().unwrap()));
}

#[test]
fn leftovers_go_when_they_are_old_or_under_a_lock_and_nothing_else_does() {
    let directory = tempdir().unwrap();
    let (old, fresh) = (".f.aaaaaa.cuckoo-tmp", ".f.bbbbbb.cuckoo-tmp");
    let (backup, foreign) = (".f.backup", ".f.g.aaaaaa.cuckoo-tmp");
    for (name, hours) in [(old, 2), (fresh, 0), (backup, 2), (foreign, 2)] {
        let file = File::create(directory.path().join(name)).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(hours * 3600)).unwrap();
    }
    replace(&directory.path().join("f"), "new");
    assert_eq!(names(directory.path()), [backup, fresh, foreign, "f"]);
    remove_leftovers(&directory.path().join("f"));
    assert_eq!(names(directory.path()), [backup, foreign, "f"]);
}

#[test]
fn holders_of_a_lock_take_turns() {
    let directory = tempdir().unwrap();
    let (counter, lock) = (directory.path().join("counter"), directory.path().join("lock"));
    fs::write(&counter, "0").unwrap();
    let count = || {
        let _turn = Lock::acquire(&lock).unwrap();
        let seen: u32 = fs::read_to_string(&counter).unwrap().parse().unwrap();
        fs::write(&counter, (seen + 1).to_string()).unwrap();
    };
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| (0..100).for_each(|_| count()));
        }
    });
    assert_eq!(fs::read(&counter).unwrap(), b"800");
    assert_eq!(names(directory.path()), ["counter"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_label_lasts_until_the_file_is_written() {
    let directory = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let path = directory.path().join("f");
    let file = File::create(&path).unwrap();
    file.set_modified(SystemTime::UNIX_EPOCH).unwrap();
    cuckoo_fs::set_label(&file, b"tulip");
    assert_eq!(cuckoo_fs::label_of(&path).unwrap(), b"tulip");
    fs::write(&path, "other contents").unwrap();
    assert_eq!(cuckoo_fs::label_of(&path), None);
}
