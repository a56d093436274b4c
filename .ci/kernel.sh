# shellcheck shell=bash disable=SC2154
# The Linux module, built for a real kernel and loaded into it under QEMU.

# need_linux: sets `linux_image` and `linux_headers` to Debian's current cloud kernel. It is
# unpacked and not installed, so that it does not become this machine's own.
need_linux() {
    local tree=$tools/linux release
    if [[ ! -d $tree ]]; then
        apt_get update
        release=$(apt-cache depends linux-image-cloud-amd64 | sed -n 's/.*Depends: linux-image-//p')
        rm -rf "$tree.part"
        mkdir "$tree.part"
        (cd "$tree.part" && apt-get -qq -o APT::Sandbox::User=root download busybox-static \
            "linux-image-$release" "linux-headers-$release" \
            "linux-headers-${release%-cloud-amd64}-common" "linux-kbuild-${release%.*}")
        unpack "$tree.part"
        sed -i "s|/usr/src/|$tree/usr/src/|" "$tree.part"/usr/src/*-cloud-amd64/Makefile
        mv "$tree.part" "$tree"
    fi
    # shellcheck disable=SC2034
    linux_image=$(echo "$tree"/boot/vmlinuz-*) linux_headers=$(echo "$tree"/usr/src/*-cloud-amd64) \
        busybox=$tree/bin/busybox
}

stage_kernel() {
    # The headers' own tools need libelf.
    need_packages gcc make libelf1
    need_qemu
    need_linux
    with_rust_source make -C crates/cuckoo-ffi/examples/linux run \
        KERNEL="$linux_image" HEADERS="$linux_headers" BUSYBOX="$busybox"
}
