//! `cuckoo repl`

use std::io::{self, BufWriter, IsTerminal, Read, Write};
use std::ops::ControlFlow;

use anyhow::{Result, ensure};
use cuckoo_std::{Classic, Fp8, HeapFilter, Params, Spot, Step};

use crate::exit::Status;
use crate::keys::{Block, Blocks, Fault, LineEnds, Lines, decode};

const MAX_BUCKETS: usize = 1 << 28;

/// Watch the textbook algorithm, one command a line
#[derive(Debug, clap::Args)]
#[command(after_help = format!("{COMMANDS}\n\n{EXAMPLES}"))]
pub struct Repl {
    /// Also show each kick, and each step of a rollback
    #[arg(long)]
    trace: bool,
}

const COMMANDS: &str = "\
Commands, in any letter case:
  INIT B       start a table of B buckets, a power of two up to 2^28
  ADD key      OK or FULL
  CHECK key    MAYBE or NO
  REMOVE key   OK or NO
  LOCATE key   its fingerprint and its two buckets
  DUMP         every bucket";

const EXAMPLES: &str = r"Examples:
  printf 'INIT 8\nADD tulip\nCHECK tulip\nDUMP\n' | cuckoo repl";

impl Repl {
    pub fn run(self) -> Result<Status> {
        let interactive = io::stdin().is_terminal() && io::stdout().is_terminal();
        let mut out = BufWriter::new(io::stdout().lock());
        // The prompt must not wait for the first line, which `decode` looks at.
        let input =
            if interactive { Box::new(io::stdin()) } else { decode(Box::new(io::stdin()))? };
        Session { trace: self.trace, interactive, table: None }.run(input, &mut out)?;
        Ok(Status::Success)
    }
}

/// A classic table, and the commands that drive it.
#[derive(Debug, Default)]
pub struct Session {
    /// Whether to show kicks and rollbacks.
    pub trace: bool,
    interactive: bool,
    table: Option<HeapFilter<Fp8, Classic>>,
}

impl Session {
    /// Answers each command of `input` as it arrives.
    pub fn run(&mut self, input: impl Read + Send, out: &mut impl Write) -> Result<()> {
        self.prompt("Start with INIT 8. HELP lists the commands, and QUIT leaves.\n> ", out)?;
        let (mut blocks, mut block) = (Blocks::new(input, LineEnds::Any), Block::default());
        while blocks.read(&mut block)? {
            ensure!(!block.is_long_line, Fault::LongLine);
            let (mut rest, mut lines) = (Lines::new(block.text(), LineEnds::Any, &[]), Vec::new());
            while rest.next_batch(&mut lines) {
                for line in &lines {
                    if self.obey(line.trim_ascii(), out)?.is_break() {
                        return Ok(out.flush()?);
                    }
                }
            }
            self.prompt("> ", out)?;
        }
        Ok(self.prompt("\n", out)?)
    }

    /// Sends the answers so far, and on a terminal `text` after them.
    fn prompt(&self, text: &str, out: &mut impl Write) -> io::Result<()> {
        if self.interactive {
            out.write_all(text.as_bytes())?;
        }
        out.flush()
    }

    fn obey(&mut self, line: &[u8], out: &mut impl Write) -> io::Result<ControlFlow<()>> {
        let word_len = line.iter().take_while(|c| !c.is_ascii_whitespace()).count();
        let (word, rest) = line.split_at(word_len);
        match &word.to_ascii_uppercase()[..] {
            b"" => {}
            b"HELP" | b"?" if self.interactive => writeln!(out, "{COMMANDS}")?,
            b"QUIT" | b"EXIT" if self.interactive => return Ok(ControlFlow::Break(())),
            b"INIT" => writeln!(out, "{}", self.init(rest.trim_ascii()))?,
            command => self.answer(command, rest.trim_ascii(), out)?,
        }
        Ok(ControlFlow::Continue(()))
    }

    fn init(&mut self, buckets: &[u8]) -> &'static str {
        let buckets = str::from_utf8(buckets).ok().and_then(|text| text.parse::<usize>().ok());
        let Some(buckets) = buckets.filter(|&b| b.is_power_of_two() && b <= MAX_BUCKETS) else {
            return "ERR BUCKETS";
        };
        let Ok(table) = HeapFilter::from_params(Params::classic(buckets)) else {
            return "ERR MEMORY";
        };
        self.table = Some(table);
        "OK"
    }

    fn answer(&mut self, command: &[u8], key: &[u8], out: &mut impl Write) -> io::Result<()> {
        if !matches!(command, b"ADD" | b"CHECK" | b"REMOVE" | b"LOCATE" | b"DUMP") {
            return writeln!(out, "ERR COMMAND");
        }
        let Some(table) = &mut self.table else { return writeln!(out, "ERR INIT") };
        let either = |outcome, yes, no| if outcome { yes } else { no };
        match command {
            b"DUMP" => table.buckets().enumerate().try_for_each(|bucket| write_bucket(bucket, out)),
            _ if key.is_empty() => writeln!(out, "ERR KEY"),
            b"ADD" => {
                let mut steps = Vec::new();
                let added =
                    table.insert_traced(key, |step| steps.extend(self.trace.then_some(step)));
                steps.into_iter().try_for_each(|step| write_step(step, out))?;
                writeln!(out, "{}", either(added.is_ok(), "OK", "FULL"))
            }
            b"CHECK" => writeln!(out, "{}", either(table.contains(key), "MAYBE", "NO")),
            b"REMOVE" => writeln!(out, "{}", either(table.remove(key), "OK", "NO")),
            _ => {
                let Spot { fingerprint, first, second } = table.locate(key);
                writeln!(out, "fingerprint={fingerprint} i1={first} i2={second}")
            }
        }
    }
}

fn write_bucket((index, slots): (usize, [u32; 4]), out: &mut impl Write) -> io::Result<()> {
    write!(out, "bucket {index}:")?;
    for fingerprint in slots {
        if fingerprint == 0 { write!(out, "   .") } else { write!(out, " {fingerprint:3}") }?;
    }
    writeln!(out)
}

fn write_step(step: Step, out: &mut impl Write) -> io::Result<()> {
    let Step { undo, bucket, slot, placed, evicted } = step;
    let verb = if undo { "undo" } else { "kick" };
    writeln!(out, "  {verb} bucket {bucket} slot {slot}: {placed} in, {evicted} out")
}
