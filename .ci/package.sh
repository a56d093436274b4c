# shellcheck shell=bash disable=SC2154
# The docs, the packages, and the ways to install them.

stage_package() {
    need_packages cmark-gfm git python3
    check_docs
    check_packages
    check_installs
    check_readme_snippet
}

check_docs() {
    git ls-files -z '*.md' | xargs -0 .ci/docs.py .
    # The command's tests run the session in its own README.
    diff <(readme_block console) <(cd crates/cuckoo-cli && readme_block console)
}

check_packages() {
    # Cargo keeps the packages that others depend on by this path and their version, and would
    # build against those of an earlier run. A new name for the directory keeps all other builds.
    mkdir -p "$CARGO_TARGET_DIR"
    ln -s "$CARGO_TARGET_DIR" "$scratch/target"
    rm -f "$CARGO_TARGET_DIR"/package/*.crate
    cargo package --locked --allow-dirty --target-dir "$scratch/target" \
        --workspace --exclude cuckoo-benches --exclude cuckoo-model

    local archive package licence
    for archive in "$CARGO_TARGET_DIR"/package/*.crate; do
        tar -xf "$archive" -C "$scratch"
        package=$scratch/$(basename "$archive" .crate)
        for licence in LICENSE-*; do
            cmp "$licence" "$package/$licence"
        done
        grep -qx 'readme = "README.md"' "$package/Cargo.toml" || fail "$archive has no README"
        .ci/docs.py "$package" README.md
    done
}

check_installs() {
    # The debug profile reuses what the other stages have built.
    local install=(cargo install --locked --debug --root)
    "${install[@]}" "$scratch/path" --path crates/cuckoo-cli
    "${install[@]}" "$scratch/git" --git "file://$PWD" cuckoo-cli
    echo tulip | "$scratch/path/bin/cuckoo" build -o "$scratch/flowers.cuckoo"
    "$scratch/git/bin/cuckoo" check "$scratch/flowers.cuckoo" -k tulip
}

check_readme_snippet() (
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
)
