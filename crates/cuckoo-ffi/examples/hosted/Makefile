include ../common.mk

CFLAGS := -O2 -Wall -Wextra -Werror -pedantic -I$(INCLUDE)
LIBRARY := $(CARGO_TARGET_DIR)/release/libcuckoo_ffi.a

run: build/hosted
	build/hosted

build/hosted: main.c library | build
	$(CC) -std=c99 $(CFLAGS) main.c $(LIBRARY) -o $@

build/hosted++: main.c library | build
	$(CXX) -std=c++20 $(CFLAGS) -Wno-missing-field-initializers -x c++ main.c -x none $(LIBRARY) -o $@

library:
	$(CARGO_STATICLIB) --release
