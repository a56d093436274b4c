//! The `cuckoo` command.

fn main() -> std::process::ExitCode {
    cuckoo_cli::main()
}
