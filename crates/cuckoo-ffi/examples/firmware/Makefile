include ../common.mk

TARGET := thumbv6m-none-eabi
ARCHIVE := $(CARGO_TARGET_DIR)/$(TARGET)/freestanding/libcuckoo_ffi.a
LIBRARY := build/libcuckoo.a
CFLAGS := -mthumb -mcpu=cortex-m0 -Os -std=c99 -ffreestanding -Wall -Wextra -Werror -I$(INCLUDE)
LDFLAGS := -nostdlib -Tmicrobit.ld -Wl,--gc-sections,-z,noexecstack

run: build/firmware.elf build/update.elf build/replay.elf
	for elf in $^; do $(CUCKOO)/crates/cuckoo-firmware/qemu.sh microbit $$elf || exit; done

build/firmware.elf: main.c
build/replay.elf: replay.c
build/update.elf: update.c build/cards.patch

build/%.elf: board.c library
	arm-none-eabi-gcc $(CFLAGS) $(LDFLAGS) $(filter %.c,$^) $(LIBRARY) -lgcc -o $@
	arm-none-eabi-size $@

# Two days of a list, with the `cuckoo` program from the PATH.
build/cards.patch: | build
	seq 0 499 | cuckoo build -o build/cards.cuckoo --capacity 550 --bits 16 --hasher murmur3 --seed 1
	cp build/cards.cuckoo build/shipped.cuckoo
	seq 5 504 | cuckoo sync build/cards.cuckoo
	cuckoo diff build/shipped.cuckoo build/cards.cuckoo -o $@

# The features leave out every other width and hasher.
library: | build
	$(CARGO_STATICLIB) --profile freestanding --target $(TARGET) --features fp16,murmur3
	CROSS_COMPILE=arm-none-eabi- $(PRELINK) $(ARCHIVE) $(LIBRARY)
