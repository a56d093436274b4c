include ../common.mk

HEADERS ?= /lib/modules/$(shell uname -r)/build
KERNEL ?= /boot/vmlinuz-$(shell uname -r)
BUSYBOX ?= /bin/busybox

# Left empty, these give every width and hasher, and every call.
FEATURES ?= fp16,siphash
CALLS ?= cuckoo_strerror $(addprefix cuckoo_shared_,init insert remove contains contains_many len)

include rustflags.mk

TARGET := x86_64-unknown-none
LIBRARY := $(CARGO_TARGET_DIR)/$(TARGET)/freestanding/libcuckoo_ffi.a

# The last two keep the kernel from warning about its clocks when QEMU's host is busy.
BOOT_OPTIONS := console=ttyS0 panic=-1 panic_on_warn=1 tsc=reliable highres=off

.PHONY: module stack

# Loads and unloads the module in a virtual machine. QEMU exits with 0 whatever happens there.
run: module
	rm -rf build/root && mkdir build/root
	cp init build/cuckoo_demo.ko $(BUSYBOX) build/root
	cd build/root && ls | ./busybox cpio -o -H newc >../initramfs.cpio
	timeout 120 qemu-system-x86_64 -accel tcg -smp 2 -m 256 -display none -vga none -monitor none \
		-nic none -serial file:build/boot.log -no-reboot -kernel $(KERNEL) \
		-initrd build/initramfs.cpio -append '$(BOOT_OPTIONS)'
	grep 'cuckoo_demo:' build/boot.log
	grep 'loaded and unloaded' build/boot.log || { tail -n 40 build/boot.log; exit 1; }

module: build/library.o
	cp Kbuild demo.c $(INCLUDE)/cuckoo.h build
	$(MAKE) -C $(HEADERS) M=$(CURDIR)/build modules

# The most stack that each call can take.
stack: build/library.o
	./stack.py $<

# One object that has only what the module calls, and exports nothing else.
build/library.o: library | build
	$(CUCKOO)/crates/cuckoo-ffi/prelink.sh $(LIBRARY) $@ $(CALLS)
	objcopy -R .eh_frame $@

# `core` needs the kernel's flags too, so it is built from `rustup component add rust-src`.
library:
	RUSTC_BOOTSTRAP=1 RUSTFLAGS='$(KERNEL_RUSTFLAGS)' $(CARGO_STATICLIB) \
		-Zbuild-std=core --profile freestanding --target $(TARGET) --features '$(FEATURES)'
