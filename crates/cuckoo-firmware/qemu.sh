#!/bin/sh
# qemu.sh BOARD ELF: runs firmware, with its output and exit status.
# Every instruction takes 256 ns of emulated time, so a timer counts instructions.
exec qemu-system-arm -machine "$1" -kernel "$2" \
    -display none -monitor none -serial none -nic none \
    -semihosting-config enable=on,target=native -icount shift=8,sleep=off,align=off
