#!/bin/sh
# prelink.sh ARCHIVE OUTPUT [CALL...]
#
# Cargo's ARCHIVE also defines memcpy, sqrt, the compiler's routines and Rust's runtime, which a
# linker would take for the program's own. This makes an OUTPUT, NAME.o or NAME.a, that defines
# nothing but the CALLs: by default every cuckoo_ function. Each function keeps its own section, so
# --gc-sections still drops those that a program does not call.
#
# It takes ELF tools from GNU or LLVM. For another processor, set CROSS_COMPILE to their prefix,
# such as arm-none-eabi-, or name them in LD, OBJCOPY, READELF and AR.
#
# shellcheck disable=SC2046,SC2086
set -eu

if [ $# -lt 2 ]; then
    echo "usage: $0 ARCHIVE OUTPUT [CALL...]" >&2
    exit 2
fi
archive=$1 output=$2
shift 2
prefix=${CROSS_COMPILE-}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
object=$scratch/cuckoo.o listing=$scratch/listing

# Not with nm, whose LLVM plugin would try to read the bitcode of a newer compiler.
list() {
    LC_ALL=C "${READELF:-${prefix}readelf}" --file-header --symbols --wide "$1" >"$listing"
}

list "$archive"
calls=${*:-$(awk '/ FUNC +GLOBAL .* cuckoo_[a-z0-9_]+$/ { print $NF }' "$listing")}
: "${calls:?$archive has no cuckoo_ function}"

# Firmware and kernels, which lack this symbol, have no use for the tables that unwind the stack.
sections='.llvmbc .llvmcmd'
grep -q ' rust_eh_personality$' "$listing" || sections="$sections .eh_frame"

# One GNU linker serves both widths of these processors, and assumes the wider.
case $(awk '/Class:|Machine:/ && n++ < 2 { printf "%s ", $NF }' "$listing") in
    'ELF32 RISC-V ') emulation=-melf32lriscv ;;
    'ELF32 80386 ') emulation=-melf_i386 ;;
    *) emulation='' ;;
esac
"${LD:-${prefix}ld}" $emulation -r --gc-sections $(printf ' --undefined=%s' $calls) "$archive" \
    -o "$object"

# What only the dropped code called is still listed as undefined, and would be linked for nothing.
list "$object"
unneeded=$(awk 'NF == 8 && $7 == "UND" { print "--strip-unneeded-symbol=" $8 }' "$listing")

# A linker keeps one copy of each .group, and might drop ours for that of another Rust library.
"${OBJCOPY:-${prefix}objcopy}" --strip-debug $(printf ' -R %s' .group $sections) $unneeded \
    $(printf ' --keep-global-symbol=%s' $calls) "$object"

rm -f "$output"
case $output in
    *.a) "${AR:-${prefix}ar}" rcsD "$output" "$object" ;;
    *) mv "$object" "$output" ;;
esac
