include ../common.mk

TARGET := thumbv6m-none-eabi
LIBRARY := $(CARGO_TARGET_DIR)/$(TARGET)/freestanding/libcuckoo_ffi.a
CFLAGS := -mthumb -mcpu=cortex-m0 -Os -std=c99 -ffreestanding -Wall -Wextra -Werror -I$(INCLUDE)
LDFLAGS := -nostdlib -Tmicrobit.ld -Wl,--gc-sections,-z,noexecstack

run: build/firmware.elf
	$(CUCKOO)/crates/cuckoo-firmware/qemu.sh microbit $<

build/firmware.elf: main.c board.c library | build
	arm-none-eabi-gcc $(CFLAGS) $(LDFLAGS) main.c board.c $(LIBRARY) -o $@
	arm-none-eabi-size $@

# The features leave out every other width and hasher.
library:
	$(CARGO_STATICLIB) --profile freestanding --target $(TARGET) --features fp16,murmur3
