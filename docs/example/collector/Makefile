# Builds a managed program with its copying collector. With an installed iselc:
#
#     make ISELC=iselc CPPFLAGS="$(pkg-config --cflags iselc)"
#
# For another target:
#
#     make clean
#     make TARGET=aarch64 CC=aarch64-linux-gnu-gcc
#     qemu-aarch64 -L /usr/aarch64-linux-gnu ./trees

here := $(dir $(lastword $(MAKEFILE_LIST)))
VPATH = $(here)

ISELC = $(here)../../../iselc
CPPFLAGS = -I$(here)../../../include
CFLAGS = -O2 -Wall -Wextra

trees: trees.o collector.o

trees.o: trees.ll
	$(ISELC) $(TARGET:%=-target=%) -stack-map-frames -verify-gc-relocations $(ISELCFLAGS) \
	    -filetype=obj $< -o $@

clean:
	rm -f trees trees.o collector.o

.PHONY: clean
