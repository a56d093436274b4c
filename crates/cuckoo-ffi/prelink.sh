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
set -eu

if [ $# -lt 2 ]; then
    echo "usage: $0 ARCHIVE OUTPUT [CALL...]" >&2
    exit 2
fi
archive=$1 output=$2
shift 2
prefix=${CROSS_COMPILE-}
object=$output.part
trap 'rm -f "$object"' EXIT

# Not nm, whose LLVM plugin would try to read the bitcode of a newer compiler.
symbols=$("${READELF:-${prefix}readelf}" --symbols --wide "$archive")
calls=${*:-$(echo "$symbols" | awk '$4 == "FUNC" && $5 == "GLOBAL" && $NF ~ /^cuckoo_/ { print $NF }')}
roots='' globals=''
for call in ${calls:?the archive has no cuckoo_ function}; do
    roots="$roots --undefined=$call" globals="$globals --keep-global-symbol=$call"
done

# shellcheck disable=SC2086
"${LD:-${prefix}ld}" -r --gc-sections $roots "$archive" -o "$object"

# A linker keeps one copy of each .group, and might drop ours for that of another Rust library.
# shellcheck disable=SC2086
"${OBJCOPY:-${prefix}objcopy}" --strip-debug -R .llvmbc -R .llvmcmd -R .group $globals "$object"

rm -f "$output"
case $output in
    *.a) "${AR:-${prefix}ar}" rcs "$output" "$object" ;;
    *) mv "$object" "$output" ;;
esac
