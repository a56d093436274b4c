#!/usr/bin/env bash
# agree.sh PROGRAM...: checks that programs that take `FILTER KEY...` answer as `cuckoo check` does,
# from a text list, a hosts list and an address list. Needs `cuckoo` on the PATH.
set -euo pipefail
programs=("$@")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# agree BUILD_OPTIONS: builds from standard input. The keys in `listed` must be found, and those in
# `others` are mostly absent.
agree() {
    local filter=$scratch/filter keys=("${listed[@]}" "${others[@]}") program
    # shellcheck disable=SC2086
    cuckoo build -o "$filter" --seed 1 $1
    printf '%s\n' "${keys[@]}" | cuckoo check --verdicts "$filter" >"$scratch/verdicts"
    head -n ${#listed[@]} "$scratch/verdicts" | cmp - <(printf 'MAYBE\t%s\n' "${listed[@]}")
    (($(grep -c ^NO "$scratch/verdicts") > ${#others[@]} * 3 / 4))
    for program in "${programs[@]}"; do
        "$program" "$filter" "${keys[@]}" | cmp - "$scratch/verdicts"
    done
}

# Few bits give false positives, on which all must agree too.
listed=(Key{1..1000} 42 1.93.0.224 2001:db8::7) others=(KEY{1001..3000} {43..999} 9.93.0.{0..255})
for options in "" "--bits 8 --hasher murmur3" "--compact --ignore-case --hasher siphash"; do
    printf '%s\r\n' "${listed[@]}" | agree "$options"
done

listed=(ads{1..500}.example.com ADS7.Example.COM. https://ads9.example.com:443/a {,a.b.}bad.example)
others=(localhost {www.ads,ads0}{1..500}.example.com notbad.example)
for options in "" "--bits 8 --hasher murmur3"; do
    printf '%s\n' '# Ad servers' '127.0.0.1 localhost' '0.0.0.0 ads'{1..500}'.example.com # seen' \
        '||bad.example^' | agree "$options"
done

listed=(192.0.2.{1..99} 198.51.100.{0..127} 10.{0,255}.7.7 2001:db8::{1..99} ::ffff:192.0.2.1)
others=(192.0.2.{100..255} 198.51.100.{128..255} 11.{0..255}.7.7 2001:db9::{1..99})
for options in "" "--bits 8 --hasher murmur3"; do
    printf '%s\n' '# Networks' 198.51.100.0/25 10.0.0.0/8 2001:DB8::/48 192.0.2.{1..99} |
        agree "$options"
done
echo "cuckoo and ${programs[*]##*/} agree on text, hosts and addresses"
