# shellcheck shell=bash disable=SC2154
# The packages, and the ways to install them.

stage_package() {
    need_packages git
    cargo package --locked --workspace --allow-dirty

    # The debug profile reuses what the other stages have built.
    local install=(cargo install --locked --debug --root)
    "${install[@]}" "$scratch/path" --path crates/cuckoo-cli
    "${install[@]}" "$scratch/git" --git "file://$PWD" cuckoo-cli
    echo tulip | "$scratch/path/bin/cuckoo" build -o "$scratch/flowers.cuckoo"
    "$scratch/git/bin/cuckoo" check "$scratch/flowers.cuckoo" -k tulip

    local repository=$PWD project=$scratch/project
    cargo new --quiet --lib --vcs none "$project"
    cp rust-toolchain.toml "$project"
    cd "$project" || exit
    cargo add --quiet --path "$repository/crates/cuckoo-core"
    echo '#![no_std]' >src/lib.rs
    (cd "$repository" && readme_block rust) >>src/lib.rs
    grep -q cuckoo_core src/lib.rs || fail "README.md has no Rust snippet that uses cuckoo_core"
    cargo build
    for_target "$m0" cargo build
}
