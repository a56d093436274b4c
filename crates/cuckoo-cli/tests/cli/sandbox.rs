//! A directory to run the binary in.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use cuckoo_std::HeapFilter;
use tempfile::TempDir;

pub const CUCKOO: &str = env!("CARGO_BIN_EXE_cuckoo");

pub struct Sandbox(TempDir);

#[derive(Debug)]
pub struct Outcome {
    pub status: Option<i32>,
    pub bytes: Vec<u8>,
    pub out: String,
    pub err: String,
}

/// A line for each number.
pub fn list(numbers: impl IntoIterator<Item = usize>) -> String {
    numbers.into_iter().map(|number| format!("key-{number}\n")).collect()
}

/// One of the lists and logs in `lists/`.
pub fn sample(name: &str) -> Vec<u8> {
    fs::read(format!("{}/tests/cli/lists/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

impl Sandbox {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// With the filter `f`, built from `keys` with seed 1.
    #[track_caller]
    pub fn with_filter(options: &str, keys: impl AsRef<[u8]>) -> Self {
        let sandbox = Self::new();
        sandbox.pipe(&format!("build -o f --seed 1 {options}"), keys).exits(0);
        sandbox
    }

    pub fn command(&self, args: &str) -> Command {
        let mut command = Command::new(CUCKOO);
        command.args(args.split_whitespace()).current_dir(self.0.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, args: &str) -> Outcome {
        self.pipe(args, "")
    }

    pub fn pipe(&self, args: &str, input: impl AsRef<[u8]>) -> Outcome {
        finish(self.command(args), input.as_ref())
    }

    /// Runs a script in which `$CUCKOO` is the binary.
    #[cfg(unix)]
    pub fn shell(&self, script: &str) -> Outcome {
        let mut command = Command::new("sh");
        command.args(["-c", script]).env("CUCKOO", CUCKOO).current_dir(self.0.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        finish(command, b"")
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// The name and bytes of every file, in order.
    pub fn snapshot(&self) -> Vec<(String, Vec<u8>)> {
        let read = |name: String| (name.clone(), self.read(&name));
        self.names().into_iter().map(read).collect()
    }

    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn filter(&self) -> HeapFilter {
        HeapFilter::load(self.path("f")).unwrap()
    }

    /// Asserts that `f` answers MAYBE for just the first of these two sets of keys.
    #[track_caller]
    pub fn answers(&self, maybe: &[&str], no: &[&str]) -> &Self {
        let lines = |keys: &[&str]| keys.iter().map(|key| format!("{key}\n")).collect::<String>();
        self.pipe("check f", lines(maybe) + &lines(no)).prints(&lines(maybe));
        self.pipe("check f -v", lines(maybe) + &lines(no)).prints(&lines(no));
        self
    }

    /// How many of the keys `f` answers MAYBE for.
    pub fn found(&self, keys: impl AsRef<[u8]>) -> usize {
        self.pipe("check -c f", keys).out.trim().parse().unwrap()
    }
}

fn finish(mut command: Command, input: &[u8]) -> Outcome {
    let mut child = command.spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        // A command that fails early does not read all of its input.
        scope.spawn(move || stdin.write_all(input).is_ok());
        child.wait_with_output().unwrap()
    });
    let [out, err] = [&output.stdout, &output.stderr].map(|b| String::from_utf8_lossy(b).into());
    Outcome { status: output.status.code(), bytes: output.stdout, out, err }
}

impl Outcome {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}", self.err);
        self
    }

    #[track_caller]
    pub fn prints(self, out: &str) -> Self {
        assert_eq!(self.out, out, "{}", self.err);
        self
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(self.err.contains(words), "`{words}` is not in: {}", self.err);
        self
    }

    /// An error that says `words`, and no answer.
    #[track_caller]
    pub fn refuses(self, words: &str) {
        self.exits(2).says(words).prints("");
    }
}
