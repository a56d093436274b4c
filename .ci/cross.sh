# shellcheck shell=bash disable=SC2154
# Other processors and operating systems.

# test_core_on PROCESSOR RUNNER CARGO_ARGUMENT...
test_core_on() {
    local settings=CARGO_TARGET_${1^^}_UNKNOWN_LINUX_GNU
    local -x "${settings}_LINKER=$1-linux-gnu-gcc" "${settings}_RUNNER=$2"
    CUCKOO_MAX_CASES=25 for_target "$1-unknown-linux-gnu" cargo test --locked -p cuckoo-core "${@:3}"
}

stage_cross() {
    need_packages qemu-user gcc-{aarch64,i686,s390x}-linux-gnu libc6-dev-{arm64,i386,s390x}-cross
    local target
    for target in $m0 riscv32imc-unknown-none-elf x86_64-unknown-none; do
        for_target "$target" cargo build --locked -p cuckoo-core
    done

    # Most x86-64 kernels can run 32-bit code themselves, many times faster than QEMU.
    local root=/usr/i686-linux-gnu
    local i686="$root/lib/ld-linux.so.2 --library-path $root/lib"
    $i686 --version &>/dev/null || i686="qemu-i386 -L $root"
    test_core_on i686 "$i686" --test core
    test_core_on s390x "qemu-s390x -L /usr/s390x-linux-gnu" --test core
    test_core_on aarch64 "qemu-aarch64 -L /usr/aarch64-linux-gnu" --test core --lib

    for target in x86_64-pc-windows-msvc aarch64-apple-darwin; do
        for_target "$target" cargo check --locked -p cuckoo-cli -p cuckoo-fs --all-targets
    done
}
