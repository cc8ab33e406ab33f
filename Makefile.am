# One makefile, for GNU make, builds everything. Each folder lists its C files in sources.am.

AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/include -I$(srcdir)/lib -I$(srcdir)/targets -Igenerated
# One set of objects serves the commands and both forms of the library.
AM_CFLAGS = -std=gnu11 -Wall -Wextra -pthread -fPIC -fno-semantic-interposition
ARFLAGS = cr

support_sources =
library_sources = targets/targets.c
generator_sources =
command_sources =
wrapper_sources =

include lib/support/sources.am
include lib/ir/sources.am
include lib/read/sources.am
include lib/object/sources.am
include lib/assemble/sources.am
include lib/target/sources.am
include lib/optimize/sources.am
include lib/dag/sources.am
include lib/lower/sources.am
include lib/legalize/sources.am
include lib/select/sources.am
include lib/schedule/sources.am
include lib/machine/sources.am
include lib/regalloc/sources.am
include lib/frame/sources.am
include lib/layout/sources.am
include lib/emit/sources.am
include lib/debug/sources.am
include lib/pipeline/sources.am
include lib/jit/sources.am
include cmd/iselc-gen/sources.am
include cmd/iselc/sources.am
include cmd/iselc-cc/sources.am

# ---- Targets ----

generated_sources =
if TARGET_X86_64
include targets/x86_64/sources.am
endif
if TARGET_AARCH64
include targets/aarch64/sources.am
endif
if TARGET_ARM
include targets/arm/sources.am
endif
if ARM_COMMON
include targets/arm_common/sources.am
endif
if TARGET_PPC64LE
include targets/ppc64le/sources.am
endif
if TARGET_RISCV64
include targets/riscv64/sources.am
endif

if CROSS_COMPILING
generator = iselc-gen-for-build
iselc-gen-for-build: $(generator_sources) $(support_sources)
	$(AM_V_CCLD)$(CC_FOR_BUILD) $(AM_CPPFLAGS) $(AM_CFLAGS) -O2 $^ -o $@
else
generator = iselc-gen$(EXEEXT)
noinst_PROGRAMS = iselc-gen iselc-doc
iselc_gen_SOURCES = $(generator_sources) $(support_sources)

iselc_doc_SOURCES = cmd/iselc-doc/main.c
iselc_doc_LDADD = libcompiler.a
doc_DATA = docs/requests.md
docs/requests.md: iselc-doc$(EXEEXT)
	$(AM_V_at)$(MKDIR_P) docs
	$(AM_V_GEN)./iselc-doc$(EXEEXT) > $@
endif

.SECONDEXPANSION:
generated/%/tables.h generated/%/tables.c generated/%/matcher.c: $$($$*_tables) $(generator)
	$(AM_V_at)$(MKDIR_P) generated/$*
	$(AM_V_GEN)./$(generator) $* generated/$* $(filter %.table,$^)

# A target's files include its generated header, which must exist before they are first compiled.
generated_headers = $(patsubst %,generated/%/tables.h,$(enabled_targets))
target_objects = $(foreach name,$(enabled_targets),$(filter targets/$(name)/%,$(libcompiler_a_OBJECTS)))
$(target_objects): | generated/$$(notdir $$(@D))/tables.h
.SECONDARY: $(generated_headers) $(generated_sources)

# ---- The compiler ----

noinst_LIBRARIES = libcompiler.a
libcompiler_a_SOURCES = $(support_sources) $(library_sources)
nodist_libcompiler_a_SOURCES = $(generated_sources)

bin_PROGRAMS = iselc iselc-cc iselc-c++
iselc_SOURCES = $(command_sources)
iselc_LDADD = libcompiler.a
# Relocating the targets' tables would double the time that a small module takes.
iselc_LDFLAGS = -no-pie $(static_flag)

# One program, which goes by the name that it is run under.
iselc_cc_SOURCES = $(wrapper_sources) $(support_sources)
iselc_c___SOURCES = $(iselc_cc_SOURCES)

dist_man_MANS = docs/iselc.1 docs/iselc-cc.1 docs/iselc-c++.1 docs/libiselc.3 \
                docs/iselc-jit.3
completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = cmd/iselc/completion/iselc

# ---- The installed library: one object, in which only the iselc_ names are global ----

lib_LIBRARIES = libiselc.a
libiselc_a_SOURCES =
libiselc_a_LIBADD = libiselc.o
libiselc.o: libcompiler.a
	$(AM_V_CCLD)$(CC) -r -nostdlib -Wl,--whole-archive libcompiler.a -o $@
	$(AM_V_at)$(OBJCOPY) --wildcard --keep-global-symbol='iselc_*' $@

# The number in the soname rises when a program that was linked before would no longer work.
shareddir = $(libdir)
shared_PROGRAMS = libiselc.so.0
libiselc_so_0_SOURCES =
libiselc_so_0_LDADD = libiselc.o
libiselc_so_0_LDFLAGS = -shared -Wl,-soname,libiselc.so.0
install-data-hook:
	ln -sf libiselc.so.0 $(DESTDIR)$(libdir)/libiselc.so
uninstall-hook:
	rm -f $(DESTDIR)$(libdir)/libiselc.so

pkginclude_HEADERS = include/iselc/entry.h include/iselc/iselc.h include/iselc/jit.h \
                     include/iselc/stackmap.h
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = iselc.pc iselc-shared.pc

# ---- Tests and benchmarks ----

unit_test_sources =
include test/unit/sources.am

check_PROGRAMS = test/unit/unit-tests test/encodings/vary-operands test/jit/host
test_unit_unit_tests_SOURCES = $(unit_test_sources)
test_unit_unit_tests_LDADD = libcompiler.a -lcriterion
test_encodings_vary_operands_SOURCES = test/encodings/vary_operands.c
test_encodings_vary_operands_LDADD = libcompiler.a
test_jit_host_SOURCES = test/jit/host.c
# Its modules use these two libraries.
test_jit_host_LDADD = libiselc.a -lstdc++ -lm
test_jit_host_LDFLAGS = -Wl,--no-as-needed

scoreboard = $(srcdir)/test/tools/scoreboard
on_targets = --targets=`echo $(1) | tr ' ' ,`
on_every_target = $(call on_targets,$(enabled_targets))
long_suites = corpus corpus-simd corpus-debug corpus-llvm14 corpus-bitcode torture exceptions abi \
              csmith stress opmatrix chains shapes dialects runtime
optimized_suites = corpus-raw corpus torture exceptions csmith
# Raw C++ links only once its alwaysinline functions are inlined, as with llc.
c_programs = duktape|images|symbols|textures|truetype|xxhash|zlib
encoded_targets = $(filter x86_64 aarch64,$(enabled_targets))
encoded_suites = corpus corpus-debug corpus-simd runtime faults torture exceptions opmatrix
windows_suites = programs faults dialects accepted corpus exceptions abi
covering_suites = corpus corpus-simd opmatrix stress dialects

test-programs: all-am $(check_PROGRAMS)

test-builds: test-programs $(if $(filter aarch64,$(enabled_targets)),emulated)

check-local: test-builds
	$(srcdir)/test/tools/run-tests

# QEMU cannot run AVX-512, so Bochs does on a CPU that lacks it.
with_avx512 = $(if $(filter x86_64,$(enabled_targets)),$(1) `grep -qw avx512vl /proc/cpuinfo || echo --bochs`)

with_wine = $(if $(filter x86_64,$(enabled_targets)),if command -v wine > /dev/null; then $(1); \
	else echo "SKIP: Wine is missing"; fi)

# Each part of check-full is also a goal by itself, and -j runs them side by side.
full_checks = check-drivers check-suites check-random check-optimizer check-cpus check-builtin \
              check-windows check-versions check-crossed check-abi check-debug check-headers
verified = --flags=-verify-machineinstrs
optimized = --flags='-verify-machineinstrs -optimize-ir'

check-full: check
	$(MAKE) $(full_checks)

$(full_checks): all-am

check-drivers:
	lit-22 -sv --param=build=. $(srcdir)/test/drivers

check-suites:
	$(scoreboard) check $(long_suites) $(on_every_target) $(verified)
	$(scoreboard) check corpus-raw -k '$(c_programs)' $(on_every_target) $(verified)

check-random:
	$(scoreboard) check collections --count=500 $(on_every_target) $(verified)
	$(scoreboard) check functions --count=20000 $(on_every_target) $(verified)
	$(scoreboard) check functions faults corpus --count=20000 $(on_every_target) --flags=-stress-junk

check-optimizer:
	$(scoreboard) check $(optimized_suites) $(on_every_target) $(optimized)
	$(scoreboard) check functions --count=20000 $(on_every_target) $(optimized)

check-cpus:
	$(if $(filter x86_64,$(enabled_targets)),$(scoreboard) check opmatrix -t x86_64 --flags=-mcpu=x86-64-v3)
	$(call with_avx512,$(scoreboard) check programs -t x86_64 -k avx512)
	$(call with_avx512,$(scoreboard) check opmatrix -t x86_64 --flags=-mcpu=x86-64-v4)
	$(call with_avx512,$(scoreboard) check corpus corpus-simd -t x86_64 --cflags=-march=x86-64-v4)
	$(call with_avx512,$(srcdir)/test/tools/check-abi -t x86_64 --cpu=-mcpu=x86-64-v4)
	$(if $(filter arm,$(enabled_targets)),$(scoreboard) check opmatrix -t arm --flags=-mattr=+neon)

check-builtin:
	$(if $(encoded_targets),$(scoreboard) check $(encoded_suites) $(call on_targets,$(encoded_targets)) \
	    --flags='-filetype=obj -assembler=builtin')

check-windows:
	$(call with_wine,$(scoreboard) check $(windows_suites) -t win64 $(verified))

check-versions:
	$(scoreboard) check corpus-llvm16 corpus-llvm19 corpus-bitcode16 corpus-bitcode19

check-crossed:
	$(srcdir)/test/tools/check-crossed $(on_every_target) --rounds=500 --corpus

check-abi:
	$(srcdir)/test/tools/check-abi $(on_every_target)

check-debug:
	$(srcdir)/test/tools/check-variables $(on_every_target) --steps=400
	$(srcdir)/test/tools/check-variables $(on_every_target) --steps=400 --raw
	$(srcdir)/test/tools/check-variables $(on_every_target) --steps=400 --raw --flags=-optimize-ir
	$(srcdir)/test/tools/check-debug-info $(on_every_target)
	$(srcdir)/test/tools/check-debug-info $(on_every_target) --raw --flags=-optimize-ir

check-headers:
	$(srcdir)/test/tools/check-headers $(on_every_target)

bench: all bench-jit
	$(scoreboard) speed $(on_every_target)
	$(scoreboard) quality $(on_every_target)
	$(scoreboard) scale $(on_every_target)

bench-jit: libiselc.a
	$(MKDIR_P) test/output
	$(CC) -O2 -I$(srcdir)/include $(srcdir)/test/jit/benchmark.c libiselc.a -pthread \
	    `llvm-config-22 --cflags --ldflags --libs` -o test/output/jit-benchmark
	test/output/jit-benchmark

# These build copies of the sources, with other flags.
sanitized = test/output/sanitized
covered = test/output/covered
emulated = test/output/emulated
sanitizers = -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all
FUZZ_FLAGS = -max_total_time=1800

sanitized:
	$(srcdir)/test/tools/build-variant $(sanitized) test-programs --disable-static-command CC=clang-22 \
	    CFLAGS='-O1 -gline-tables-only $(sanitizers)'

# For the JIT's tests under QEMU.
emulated:
	$(srcdir)/test/tools/build-variant $(emulated) test/jit/host --host=aarch64-linux-gnu \
	    --enable-targets=aarch64 CC=aarch64-linux-gnu-gcc CFLAGS=-O0

check-sanitized: sanitized
	cd $(sanitized) && test/tools/run-tests $(SANITIZED_FLAGS)

fuzz: sanitized
	cd $(sanitized) && test/tools/fuzz $(FUZZ_FLAGS)

coverage:
	$(srcdir)/test/tools/build-variant $(covered) test-programs CC=gcc CFLAGS='-O0 --coverage'
	cd $(covered) && find . -name '*.gcda' -delete && test/tools/run-tests
	cd $(covered) && $(abs_srcdir)/test/tools/scoreboard check $(covering_suites) $(on_every_target) --count 20
	$(if $(filter arm,$(enabled_targets)),cd $(covered) && $(abs_srcdir)/test/tools/scoreboard check opmatrix -t arm -O2 --flags=-mattr=+neon)
	cd $(covered) && $(abs_srcdir)/test/tools/check-headers $(on_every_target)
	cd $(covered) && test/tools/report-coverage

# For tools that read the sources without building them.
headers: $(generated_headers)

.PHONY: test-programs test-builds check-full $(full_checks) bench bench-jit sanitized emulated \
        check-sanitized fuzz coverage headers

# ---- Distribution ----

EXTRA_DIST = docs test/cases test/check test/codegen test/command test/corpus test/lit.cfg.py \
             test/debug test/drivers test/encodings/aarch64.test test/encodings/x86_64.test \
             test/fuzz test/jit/benchmark.c test/optimize test/programs test/tools \
             test/windows test/wrapper \
             $(wildcard $(addprefix $(srcdir)/,cmd/*/*.h lib/*/*.h lib/*/*/*.h lib/*/*.def \
                                               targets/*.h targets/*/*.h targets/*/*.table \
                                               test/unit/*.h test/jit/*.test test/jit/*.cfg))
CLEANFILES = iselc-gen-for-build docs/requests.md

dist-hook:
	rm -f $(distdir)/docs/requests.md

clean-local:
	rm -rf generated test/output
