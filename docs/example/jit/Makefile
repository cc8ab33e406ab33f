# Builds a JIT for a small collected language. With an installed iselc:
#
#     make CPPFLAGS="$(pkg-config --cflags iselc)" LDLIBS="$(pkg-config --libs iselc)"

here := $(dir $(lastword $(MAKEFILE_LIST)))
VPATH = $(here)

CPPFLAGS = -I$(here)../../../include
CFLAGS = -O2 -Wall -Wextra
LDLIBS = $(here)../../../libiselc.a -pthread

objects = formula.o heap.o inline_cache.o interpret.o translate.o

formula: $(objects)
$(objects): formula.h

clean:
	rm -f formula $(objects)

.PHONY: clean
