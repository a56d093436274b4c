# shellcheck shell=bash disable=SC2154
# The stages that build for other targets, and run there under QEMU.

m0=thumbv6m-none-eabi
m4=thumbv7em-none-eabihf

stage_firmware() {
    need_packages gcc-arm-none-eabi make python3
    need_qemu
    need_cuckoo
    for_target $m0 timeout 300 make -C crates/cuckoo-ffi/examples/firmware run
    local check symbols target
    symbols=$(arm-none-eabi-nm -C crates/cuckoo-ffi/examples/firmware/build/*.elf)
    if grep -E 'panic|rust_begin_unwind|core::fmt' <<<"$symbols"; then
        fail "the C firmware links panic or formatting code"
    fi

    cd crates/cuckoo-firmware || exit
    for target in $m0 $m4; do
        rm -f tickets.cuckoo verdicts.txt
        for_target "$target" timeout 300 cargo run --locked --release
        cut -f2 verdicts.txt | cuckoo check --verdicts tickets.cuckoo | cmp - verdicts.txt
        echo "tickets: the desktop gives the same $(wc -l <verdicts.txt) answers"

        for check in interrupt power_cut; do
            for_target "$target" timeout 300 \
                cargo run --locked --release -p cuckoo-firmware-checks --bin $check
        done
        for_target "$target" checks/budgets.py "$target"
    done
}

stage_kernel() {
    # The headers' own tools need libelf.
    need_packages gcc make libelf1
    need_qemu
    need_linux
    with_rust_source make -C crates/cuckoo-ffi/examples/linux run \
        KERNEL="$linux_image" HEADERS="$linux_headers" BUSYBOX="$busybox"
}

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
