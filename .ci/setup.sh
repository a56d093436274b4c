# shellcheck shell=bash
# Installs what a stage needs, unless it is there already. Written for Debian 12.

tools=${XDG_CACHE_HOME:-$HOME/.cache}/cuckoo-ci
mkdir -p "$tools/bin"
PATH=$tools/bin:$PATH

fail() {
    echo "error: $1" >&2
    exit 1
}

apt_get() {
    local as_root=(env DEBIAN_FRONTEND=noninteractive)
    ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
    flock "$tools/apt.lock" "${as_root[@]}" apt-get -qq -y --no-install-recommends \
        -o DPkg::Lock::Timeout=300 -o APT::Sandbox::User=root "$@" >/dev/null
}

# need_packages PACKAGE...
need_packages() {
    local package
    for package; do
        if [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) != installed ]]; then
            apt_get update
            apt_get install "$@"
            return
        fi
    done
}

# need_crate NAME VERSION: a program from crates.io. Unoptimised, it builds in half the time.
need_crate() {
    [[ $("$1" --version 2>/dev/null) == "$1 $2" ]] ||
        cargo install --quiet --locked --debug --force --root "$tools" "$1@$2"
}

# with_oldest_rust COMMAND...: runs a command in which cargo is the oldest that the core supports.
with_oldest_rust() {
    local version
    version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' crates/cuckoo-core/Cargo.toml)
    local -x CARGO_TARGET_DIR=$CARGO_TARGET_DIR/oldest
    if rustup toolchain install "${version:?}" --profile minimal &>/dev/null; then
        rustup run "$version" "$@"
        return
    fi
    local tree=$tools/rust-$version
    [[ -x $tree/bin/cargo ]] || micromamba create -qy -p "$tree" -c conda-forge "rust=$version"
    PATH=$tree/bin:$PATH "$@"
}

# need_cuckoo: this checkout's `cuckoo`, on the PATH.
need_cuckoo() {
    cargo build --locked -p cuckoo-cli
    PATH=$CARGO_TARGET_DIR/debug:$PATH
}

# unpack DIRECTORY: extracts the Debian packages that lie in it.
unpack() {
    local package
    for package in "$1"/*.deb; do
        dpkg -x "$package" "$1"
        rm "$package"
    done
}

# need_qemu: qemu-system-arm and qemu-system-x86_64.
need_qemu() {
    command -v qemu-system-arm >/dev/null && command -v qemu-system-x86_64 >/dev/null && return
    apt_get update
    apt_get install --no-remove qemu-system-arm qemu-system-x86 2>/dev/null && return

    # Installing them would remove a newer qemu-utils, so they run from an unpacked tree.
    local tree=$tools/qemu libs program
    libs=$tree/usr/lib/$(uname -m)-linux-gnu
    mkdir -p "$tree/partial"
    apt_get install --download-only -o "Dir::Cache::archives=$tree" qemu-system-arm qemu-system-x86
    unpack "$tree"
    for program in qemu-system-arm qemu-system-x86_64; do
        cat >"$tools/bin/$program" <<END
#!/bin/sh
export LD_LIBRARY_PATH='$libs:${libs/\/usr\/lib/\/lib}' QEMU_MODULE_DIR='$libs/qemu'
exec '$tree/usr/bin/$program' -L '$tree/usr/share/qemu' -L '$tree/usr/share/seabios' "\$@"
END
        chmod +x "$tools/bin/$program"
    done
}

# with_rust_source COMMAND...: runs a command that may build the standard library.
with_rust_source() {
    # Build scripts run again when RUSTC_BOOTSTRAP changes, so these builds keep to themselves.
    local -x RUSTC_BOOTSTRAP=1 CARGO_TARGET_DIR=$CARGO_TARGET_DIR/from-source
    if rustup component add rust-src &>/dev/null; then
        "$@"
        return
    fi
    local version source
    version=$(rustc --version | cut -d' ' -f2)
    source=$tools/rust-src-$version
    [[ -d $source/lib ]] || micromamba create -qy -p "$source" -c conda-forge "rust-src=$version"
    __CARGO_TESTS_ONLY_SRC_ROOT=$source/lib/rustlib/src/rust/library "$@"
}

# for_target TARGET COMMAND...: runs a command in which cargo builds for that target. Where rustup
# cannot fetch the target's standard library, cargo builds it from source.
for_target() {
    local target=$1 library=std
    shift
    [[ $target == *-none* ]] && library=core
    if rustup target add "$target" &>/dev/null; then
        CARGO_BUILD_TARGET=$target "$@"
    else
        CARGO_BUILD_TARGET=$target CARGO_UNSTABLE_BUILD_STD=$library with_rust_source "$@"
    fi
}
