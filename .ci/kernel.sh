# shellcheck shell=bash disable=SC2154
# The Linux module, built for a real kernel and loaded into it under QEMU.

# need_linux SERIES: sets `linux` to the Makefile's settings for Debian's current cloud kernel of
# that series. It is unpacked and not installed, so that it does not become this machine's own.
need_linux() {
    local tree=$tools/linux-$1 release
    if [[ ! -d $tree ]]; then
        apt_get update
        release=$(apt-cache depends "linux-image-$1-cloud-amd64" |
            sed -n 's/.*Depends: linux-image-\(.*\)-cloud-amd64/\1/p')
        rm -rf "$tree.part"
        mkdir "$tree.part"
        (cd "$tree.part" && apt-get -qq -o APT::Sandbox::User=root download busybox-static \
            linux-{image,headers}-"$release-cloud-amd64" "linux-headers-$release-common" \
            "linux-kbuild-$release")
        unpack "$tree.part"
        sed -i "s|/usr/src/|$tree/usr/src/|" "$tree.part"/usr/src/*-cloud-amd64/Makefile
        mv "$tree.part" "$tree"
    fi
    linux=(KERNEL="$(echo "$tree"/boot/vmlinuz-*)" HEADERS="$(echo "$tree"/usr/src/*-cloud-amd64)"
        BUSYBOX="$tree/bin/busybox")
}

# make_module ARGUMENT...: fails on any warning, since objtool and modpost do not.
make_module() {
    local status=0
    with_rust_source make -C crates/cuckoo-ffi/examples/linux "${linux[@]}" "$@" \
        2>"$scratch/module.log" || status=$?
    cat "$scratch/module.log" >&2
    ((status == 0)) || fail "make $* failed"
    ! grep -qi warning "$scratch/module.log" || fail "make $* gave warnings"
}

stage_kernel() {
    # The headers' own tools need libelf and pahole.
    need_packages gcc make libelf1 pahole python3
    need_qemu
    need_linux 6.12
    # Debian updates its compiler and its kernels on different days.
    export DEBIAN_KERNEL_NO_CC_VERSION_CHECK=1
    rm -rf crates/cuckoo-ffi/examples/linux/build

    # Every call, first with every width and hasher and then with the example's.
    make_module stack module CALLS= FEATURES=
    make_module stack module CALLS=
    make_module run
}
