# shellcheck shell=bash disable=SC2154
# Other processors and operating systems.

stage_cross() {
    need_packages qemu-user gcc-{i686,s390x}-linux-gnu libc6-dev-{i386,s390x}-cross
    local target
    for target in $m0 riscv32imc-unknown-none-elf x86_64-unknown-none; do
        for_target "$target" cargo build --locked -p cuckoo-core
    done

    export CARGO_TARGET_I686_UNKNOWN_LINUX_GNU_LINKER=i686-linux-gnu-gcc
    export CARGO_TARGET_I686_UNKNOWN_LINUX_GNU_RUNNER="qemu-i386 -L /usr/i686-linux-gnu"
    export CARGO_TARGET_S390X_UNKNOWN_LINUX_GNU_LINKER=s390x-linux-gnu-gcc
    export CARGO_TARGET_S390X_UNKNOWN_LINUX_GNU_RUNNER="qemu-s390x -L /usr/s390x-linux-gnu"
    for target in {i686,s390x}-unknown-linux-gnu; do
        CUCKOO_MAX_CASES=25 for_target "$target" cargo test --locked -p cuckoo-core --test core
    done

    for target in x86_64-pc-windows-msvc aarch64-apple-darwin; do
        for_target "$target" cargo check --locked -p cuckoo-cli
    done
}
