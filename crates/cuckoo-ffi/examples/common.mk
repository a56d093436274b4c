# Where the library is. In a project of your own, set CUCKOO to a checkout of it.
CUCKOO ?= $(abspath ../../../..)
CARGO_TARGET_DIR ?= $(CUCKOO)/target
INCLUDE := $(CUCKOO)/crates/cuckoo-ffi/include

# Builds libcuckoo_ffi.a, if it is out of date. Only this form of the command applies LTO.
CARGO_STATICLIB := cargo rustc --manifest-path $(CUCKOO)/crates/cuckoo-ffi/Cargo.toml \
	--target-dir $(CARGO_TARGET_DIR) --locked --crate-type staticlib

# Makes a library of that, which defines nothing but cuckoo_*.
PRELINK := $(CUCKOO)/crates/cuckoo-ffi/prelink.sh

.DEFAULT_GOAL := run
.PHONY: library run

build:
	mkdir build
