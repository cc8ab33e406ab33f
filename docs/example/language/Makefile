# Builds a front end, and with it a program in its language. With an installed iselc:
#
#     make ISELC=iselc CPPFLAGS="$(pkg-config --cflags iselc)"
#
# For another target:
#
#     make clean
#     make TARGET=aarch64 CC=aarch64-linux-gnu-gcc
#     qemu-aarch64 -L /usr/aarch64-linux-gnu ./primes

here := $(dir $(lastword $(MAKEFILE_LIST)))
VPATH = $(here)

ISELC = $(here)../../../iselc
ISELCFLAGS = -optimize-ir
CC_FOR_BUILD = cc
CPPFLAGS = -I$(here)../../../include
CFLAGS = -O2 -Wall -Wextra

primes: primes.o runtime.o

translate: translate.c
	$(CC_FOR_BUILD) $(CFLAGS) $< -o $@

primes.ll: primes.lisp prelude.ll translate
	{ cat $(word 2,$^) && ./translate < $<; } > $@

primes.o: primes.ll
	$(ISELC) $(TARGET:%=-target=%) -insert-statepoints -stack-map-frames $(ISELCFLAGS) \
	    -filetype=obj $< -o $@

clean:
	rm -f translate primes primes.ll primes.o runtime.o

.PHONY: clean
.DELETE_ON_ERROR:
