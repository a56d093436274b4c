# shellcheck shell=bash disable=SC2016,SC2154
# The C library, as C programs use it. All builds share cargo's directory, so each compiles once.

ffi=$PWD/crates/cuckoo-ffi
user=$PWD/.ci/c
checkout=$PWD

# manual_block LANGUAGE: the one block of docs/c.md in that language.
manual_block() {
    sed -n '/^```'"$1"'$/,/^```$/{/^```/!p}' "$checkout/docs/c.md" | grep ''
}

# symbols_of LIBRARY: the names that it defines for other files, and then those that it needs.
symbols_of() {
    readelf --symbols --wide "$1" |
        awk '$5 ~ /GLOBAL|WEAK|UNIQUE/ { print ($7 == "UND" ? "needs" : "defines"), $8 }' | sort -u
}

# check_symbols LIBRARY NEEDED: it defines the header's calls alone, and needs only what matches.
check_symbols() {
    local symbols
    symbols=$(symbols_of "$1")
    sed -En '/^extern/d; s/^[a-z].*[ *](cuckoo_\w+)\(.*/defines \1/p' "$ffi/include/cuckoo.h" |
        sort | diff - <(grep ^defines <<<"$symbols") || fail "$1 differs from the header"
    if grep -Evx "defines .*|needs ($2)" <<<"$symbols"; then
        fail "$1 needs more than it should: can some call panic?"
    fi
}

# check_size PROGRAM KILOBYTES
check_size() {
    strip -o stripped "$1"
    local size
    size=$(stat -c %s stripped)
    echo "$1 is $size bytes stripped, of $2,000"
    ((size < $2 * 1000)) || fail "$1 is over its budget"
}

# build_each_way NAME OPTION...: installs under NAME/prefix, and builds a user's project as NAME/WAY.
build_each_way() {
    local name=$1 way options=(--no-warn-unused-cli --log-level=WARNING "${@:2}")
    cmake -S "$checkout" -B "$name/library" -DCMAKE_INSTALL_LIBDIR=lib "${options[@]}"
    cmake --build "$name/library"
    cmake --install "$name/library" --prefix "$name/prefix"
    for way in add_subdirectory FetchContent find_package; do
        cmake -S project -B "$name/$way" "${options[@]}" \
            -DWAY=$way -DCUCKOO="$checkout" -DCMAKE_PREFIX_PATH="$PWD/$name/prefix"
        cmake --build "$name/$way"
    done
}

hosted_example() {
    cd "$ffi/examples/hosted" || exit
    make run FEATURES=fp16,murmur3
    cp build/hosted "$scratch/c/example-with-features"
    make run build/hosted++
    cp build/{hosted,flowers.cuckoo} "$scratch/c"
    cuckoo check build/flowers.cuckoo -k tulip -k rose -k iris | diff - <(printf 'tulip\niris\n')

    # With the whole workspace, this is the build that the tests have made.
    cargo build --locked --workspace --example answer --example umbrella
    ./agree.sh build/hosted build/hosted++ "$CARGO_TARGET_DIR/debug/examples/answer"
}

in_programs() {
    (hosted_example)
    check_size example-with-features 200
    check_size hosted 560

    build_each_way host
    local program prefix=$PWD/host/prefix
    local -x PKG_CONFIG_PATH=$prefix/lib/pkgconfig
    local cc=(cc "-I$prefix/include") library=$prefix/lib/libcuckoo.a
    for program in host/{add_subdirectory,FetchContent,find_package}/{program,dynamic}; do
        "$program"
    done
    check_symbols "$library" 'bcmp|memcmp|memcpy|memmove|memset'
    diff <(symbols_of "$library" | grep ^defines) \
        <(nm --dynamic --defined-only "$prefix/lib/libcuckoo.so" | sed 's/.* /defines /' | sort)

    echo 'int main(void) {}' | cc -x c - -x none "$library" -o only-asks \
        -Wl,--gc-sections,-u,cuckoo_open_read_only,-u,cuckoo_contains
    check_size only-asks 200

    # shellcheck disable=SC2046
    cc project/main.c $(pkg-config --cflags --libs cuckoo) -o with-pkg-config
    readelf --dynamic with-pkg-config | grep -F '[libcuckoo.so.0.2]'
    LD_LIBRARY_PATH=$prefix/lib ./with-pkg-config
    manual_block python >query.py
    LD_LIBRARY_PATH=$prefix/lib python3 query.py | diff - <(printf 'tulip MAYBE\nrose NO\n')

    "${cc[@]}" "$user/errno.c" "$library" -lm -o errno
    ./errno || fail "sqrt(-1) sets no errno"

    rustc --edition 2024 --crate-type staticlib "$user/neighbour.rs"
    "${cc[@]}" "$user/neighbour.c" "$library" libneighbour.a -o before-neighbour
    "${cc[@]}" "$user/neighbour.c" libneighbour.a "$library" -o after-neighbour
    ./before-neighbour
    ./after-neighbour

    "${cc[@]}" project/main.c "$CARGO_TARGET_DIR/debug/examples/libumbrella.a" -o umbrella
    ./umbrella

    (cd "$checkout" && cargo build --locked --release -p cuckoo-ffi)
    "${cc[@]}" project/main.c "$CARGO_TARGET_DIR/release/libcuckoo_ffi.a" -o with-cargos-archive
    ./with-cargos-archive
}

# in_firmware NAME BOARD TOOLCHAIN_FILE
in_firmware() {
    build_each_way "$1" --toolchain "$3" -DCUCKOO_FEATURES=fp16,murmur3
    check_symbols "$1/prefix/lib/libcuckoo.a" 'cuckoo_(enter|leave)_critical'
    local program
    for program in "$1"/{add_subdirectory,FetchContent,find_package}/program; do
        timeout 60 "$checkout/crates/cuckoo-firmware/qemu.sh" "$2" "$program"
    done
}

on_the_m0() {
    local firmware=$ffi/examples/firmware built=$CARGO_TARGET_DIR/$m0/freestanding symbols
    timeout 300 make -C "$firmware" run
    symbols=$(arm-none-eabi-nm -C "$firmware"/build/*.elf)
    if grep -E 'panic|rust_begin_unwind|core::fmt|cuckoo_insert_many' <<<"$symbols"; then
        fail "the C firmware links panic or formatting code, or a call that it does not make"
    fi

    local cc=(arm-none-eabi-gcc -mthumb -mcpu=cortex-m0 -Os -ffreestanding "-I$ffi/include")
    local link=("${cc[@]}" -nostdlib "-Wl,--gc-sections,-z,noexecstack")
    echo 'void memcpy(void) {} void sinf(void) {}' | "${cc[@]}" -c -x c - -o libc.o
    arm-none-eabi-ar rcs libc.a libc.o
    "${link[@]}" -e start "$user/routines.c" "$firmware/build/libcuckoo.a" libc.a -lgcc \
        -Wl,-y,memcpy,-y,sinf,-y,__aeabi_uldivmod 2>&1 |
        sed -En 's/.*(lib\w+\.a).*definition of/\1/p' | sort |
        diff - <(printf '%s\n' 'libc.a memcpy' 'libc.a sinf' 'libgcc.a __aeabi_uldivmod')

    (cd "$checkout" && cargo build --locked --profile freestanding --features fp16,murmur3 \
        -p cuckoo-capi --example umbrella)
    local program archive
    for program in replay.c:examples/libumbrella.a main.c:libcuckoo_ffi.a; do
        archive=$built/${program#*:}
        "${link[@]}" "-T$firmware/microbit.ld" "$firmware"/{board.c,"${program%:*}"} "$archive"
        timeout 60 "$checkout/crates/cuckoo-firmware/qemu.sh" microbit a.out
    done

    in_firmware m0 microbit "$firmware/cortex-m0.cmake"

    cmake -S "$checkout" -B m0-whole --toolchain "$firmware/cortex-m0.cmake" --log-level=WARNING
    cmake --build m0-whole
    symbols=$(arm-none-eabi-nm -C m0-whole/libcuckoo.a)
    if grep -E 'panic|rust_begin_unwind|core::fmt' <<<"$symbols"; then
        fail "some call of the whole library links panic or formatting code"
    fi
}

stage_c() {
    need_packages cmake g++ gcc-arm-none-eabi make pkg-config python3
    need_qemu
    need_crate cbindgen 0.29.4
    need_cuckoo
    (cd "$ffi" && cbindgen --quiet | diff -u include/cuckoo.h -)

    mkdir -p "$scratch/c/project"
    cp rust-toolchain.toml "$scratch/c"
    cd "$scratch/c" || exit
    cp "$user/CMakeLists.txt" project
    manual_block c >project/main.c
    export MAKEFLAGS=--no-print-directory

    in_programs
    for_target "$m0" on_the_m0
    for_target "$m4" in_firmware m4 mps2-an386 "$user/cortex-m4f.cmake"
}
