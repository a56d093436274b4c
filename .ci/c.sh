# shellcheck shell=bash disable=SC2154
# The C library, as C programs use it.

stage_c() {
    need_packages g++ make
    need_crate cbindgen 0.29.4
    need_cuckoo
    cd crates/cuckoo-ffi || exit
    cbindgen --quiet | diff -u include/cuckoo.h -

    cd examples/hosted || exit
    make run build/hosted++
    cuckoo check build/flowers.cuckoo -k tulip -k rose -k iris | diff - <(printf 'tulip\niris\n')

    # With the whole workspace, this is the build that the tests have made.
    cargo build --locked --workspace --example answer
    ./agree.sh build/hosted build/hosted++ "$CARGO_TARGET_DIR/debug/examples/answer"
}
