include ../common.mk

HEADERS ?= /lib/modules/$(shell uname -r)/build
KERNEL ?= /boot/vmlinuz-$(shell uname -r)
BUSYBOX ?= /bin/busybox

TARGET := x86_64-unknown-none
LIBRARY := $(CARGO_TARGET_DIR)/$(TARGET)/freestanding/libcuckoo_ffi.a
CALLS := cuckoo_init cuckoo_insert cuckoo_contains cuckoo_remove cuckoo_len cuckoo_strerror

# Loads and unloads the module in a virtual machine. QEMU exits with 0 whatever happens there.
run: module
	rm -rf build/root && mkdir build/root
	cp init build/cuckoo_demo.ko $(BUSYBOX) build/root
	cd build/root && ls | ./busybox cpio -o -H newc >../initramfs.cpio
	timeout 120 qemu-system-x86_64 -accel tcg -m 256 -display none -vga none -monitor none \
		-nic none -serial file:build/boot.log -no-reboot -kernel $(KERNEL) \
		-initrd build/initramfs.cpio -append 'console=ttyS0 panic=-1 panic_on_warn=1'
	grep 'cuckoo_demo:' build/boot.log
	grep 'loaded and unloaded' build/boot.log || { tail -n 40 build/boot.log; exit 1; }

.PHONY: module
module: build/rust.o
	cp Kbuild demo.c $(INCLUDE)/cuckoo.h build
	$(MAKE) -C $(HEADERS) M=$(CURDIR)/build modules

# One object that has only what the module calls, and exports nothing else.
build/rust.o: library | build
	ld -r --gc-sections $(CALLS:%=-u %) $(LIBRARY) -o $@
	objcopy --strip-debug -R .llvmbc -R .llvmcmd -R .eh_frame $(CALLS:%=--keep-global-symbol=%) $@
	touch build/.rust.o.cmd

# The module loader has no global offset table, so `core` too must be built without one. That takes
# unstable flags, and `rustup component add rust-src`.
library:
	RUSTC_BOOTSTRAP=1 RUSTFLAGS='-Crelocation-model=static -Zplt=yes' $(CARGO_STATICLIB) \
		-Zbuild-std=core --profile freestanding --target $(TARGET) --features fp16,siphash
