//! The `cuckoo` command.

#[global_allocator]
static ALLOCATOR: cuckoo_cli::Allocator = cuckoo_cli::Allocator;

fn main() -> std::process::ExitCode {
    cuckoo_cli::main()
}
