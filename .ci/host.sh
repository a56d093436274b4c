# shellcheck shell=bash disable=SC2154
# The stages that run on this machine's own target.

# with_cfg NAME COMMAND...: naming a target keeps the flag from rebuilding every procedural macro.
with_cfg() {
    RUSTFLAGS="--cfg $1" CARGO_BUILD_TARGET=host-tuple "${@:2}"
}

# readme_block LANGUAGE: the README's first block of code in that language.
readme_block() {
    awk -v start='```'"$1" '/^```/ && found { exit } found; $0 == start { found = 1 }' README.md
}

stage_fmt() {
    local workspace
    for workspace in . fuzz crates/cuckoo-firmware; do
        cargo fmt --check --all --manifest-path $workspace/Cargo.toml
    done
}

stage_check() {
    cargo check --locked --workspace --all-targets
}

stage_clippy() {
    local deny=(-- -D warnings)
    cargo clippy --locked --workspace --all-targets --all-features "${deny[@]}"
    # Clippy links nothing, so libFuzzer need not be compiled.
    CUSTOM_LIBFUZZER_PATH=unused/libunused.a with_cfg fuzzing \
        cargo clippy --locked --manifest-path fuzz/Cargo.toml "${deny[@]}"

    for_target "$m0" cargo clippy --locked -p cuckoo-core -p cuckoo-ffi "${deny[@]}"
    cd crates/cuckoo-firmware || exit
    for_target "$m0" cargo clippy --locked --workspace "${deny[@]}"
}

stage_doc() {
    RUSTDOCFLAGS="-D warnings" cargo doc --locked --workspace --all-features --no-deps
}

stage_test() {
    # The README's first block of commands: the demonstration, and the tests.
    readme_block sh >"$scratch/commands"
    grep -q '^cargo test --workspace$' "$scratch/commands" || fail "README.md lacks the test command"
    bash -ex "$scratch/commands"

    # Only root can act as several users.
    need_packages acl util-linux
    local as_root=()
    ((EUID == 0)) || as_root=(sudo --preserve-env env "PATH=$PATH" "HOME=$HOME")
    "${as_root[@]}" cargo test --locked --workspace --test cli access -- --ignored
}

stage_features() {
    cargo test --locked -p cuckoo-std -p cuckoo-core --all-features --test heap --test core
    cargo check --locked -p cuckoo-std --no-default-features
    for_target "$m0" cargo check --locked -p cuckoo-core --features alloc,serde,uuid,defmt
}

stage_oldest() {
    with_oldest_rust cargo check --locked -p cuckoo-core --features std,serde,defmt
    with_oldest_rust cargo build --locked -p cuckoo-ffi

    need_packages gcc
    local ffi=crates/cuckoo-ffi
    cc -I$ffi/include $ffi/examples/hosted/main.c "$CARGO_TARGET_DIR/oldest/debug/libcuckoo_ffi.a" \
        -o "$scratch/oldest"
    cd "$scratch" && mkdir -p build && ./oldest || exit
    ./oldest build/flowers.cuckoo iris rose | diff - <(printf 'MAYBE\tiris\nNO\trose\n')
}

stage_loom() {
    local level
    for level in words slotwise; do
        CUCKOO_LEVEL=$level with_cfg loom cargo test --locked -p cuckoo-core --test loom
    done
}

stage_fuzz() {
    need_packages g++
    need_crate cargo-fuzz 0.13.2
    # AddressSanitizer is unstable. Without it the fuzzer hardly gets past a magic number.
    export RUSTC_BOOTSTRAP=1 CARGO_TARGET_DIR=$CARGO_TARGET_DIR/fuzz
    # The runs are brief, so a quick build is worth more than quick code.
    export CARGO_PROFILE_RELEASE_OPT_LEVEL=1 RUSTFLAGS=-Cdebuginfo=0
    local target targets options=(--sanitizer address --codegen-units 16)
    targets=$(cargo fuzz list)
    cargo fuzz build "${options[@]}"
    for target in ${targets:?}; do
        mkdir -p "fuzz/corpus/$target"
        cargo fuzz run "${options[@]}" "$target" fuzz/{corpus,seeds}/"$target" \
            -- -max_total_time=5 -verbosity=0 -print_funcs=0 -print_final_stats=1 2>&1 |
            grep -v '# Uses: '
    done
}
