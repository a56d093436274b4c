# shellcheck shell=bash disable=SC2154
# The firmware, run under QEMU and held to its budgets.

m0=thumbv6m-none-eabi
m4=thumbv7em-none-eabihf

stage_firmware() {
    need_packages gcc-arm-none-eabi make python3
    need_qemu
    need_cuckoo
    local check target
    cd crates/cuckoo-firmware || exit
    for target in $m0 $m4; do
        rm -f tickets.cuckoo verdicts.txt
        for_target "$target" timeout 300 cargo run --locked --release
        cut -f2 verdicts.txt | cuckoo check --verdicts tickets.cuckoo | cmp - verdicts.txt
        echo "tickets: the desktop gives the same $(wc -l <verdicts.txt) answers"
        for_target "$target" timeout 300 cargo run --locked --release --bin large

        for check in interrupt power_cut; do
            for_target "$target" timeout 300 \
                cargo run --locked --release -p cuckoo-firmware-checks --bin $check
        done
        for_target "$target" checks/budgets.py "$target"
    done
}
