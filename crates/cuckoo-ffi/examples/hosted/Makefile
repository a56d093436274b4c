include ../common.mk

CFLAGS := -O2 -Wall -Wextra -Werror -pedantic -I$(INCLUDE)
LDFLAGS := -Wl,--gc-sections
LIBRARY := build/libcuckoo.a

run: build/hosted
	build/hosted

build/hosted: main.c library
	$(CC) -std=c99 $(CFLAGS) main.c $(LIBRARY) $(LDFLAGS) -o $@

build/hosted++: main.c library
	$(CXX) -std=c++20 $(CFLAGS) -Wno-missing-field-initializers -x c++ main.c -x none \
		$(LIBRARY) $(LDFLAGS) -o $@

# `make FEATURES=fp16,murmur3` leaves out every other width and hasher.
library: | build
	$(CARGO_STATICLIB) --profile hosted --features '$(FEATURES)'
	$(PRELINK) $(CARGO_TARGET_DIR)/hosted/libcuckoo_ffi.a $(LIBRARY)
