# Builds a C program through LLVM IR and iselc. It is safe under make -j.
#
#   make                            # for this machine, into build/
#   make TRIPLE=aarch64-linux-gnu   # or arm-linux-gnueabihf, powerpc64le-linux-gnu, riscv64-linux-gnu
#   make LLC=llc-22                 # the same flags serve llc

TRIPLE := $(shell gcc -dumpmachine)
CLANG = clang
LLC = iselc
BUILD = build/$(TRIPLE)

# clang takes a plain "arm" to mean an older architecture.
clang_triple = $(patsubst arm-%,armv7-%,$(TRIPLE))
objects = $(patsubst %.c,$(BUILD)/%.o,$(wildcard *.c))

$(BUILD)/collatz: $(objects)
	$(TRIPLE)-gcc $^ -o $@

$(BUILD)/%.o: $(BUILD)/%.ll
	$(LLC) -O2 -relocation-model=pic -filetype=obj $< -o $@

$(BUILD)/%.ll: %.c $(wildcard *.h) | $(BUILD)
	$(CLANG) --target=$(clang_triple) -O2 -S -emit-llvm $< -o $@

$(BUILD):
	mkdir -p $@

.SECONDARY:
