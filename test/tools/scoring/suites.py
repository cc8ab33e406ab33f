"""The suites. Each lists its cases for one target; a case's IR is made only when it is asked for."""

import re
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import partial
from pathlib import Path

from funcgen.targets import MACHINES, fill_blanks, runtime_flags

from .frontends import clang_ir, corpus_ir, gcc_sources, header
from .toolchain import BOCHS, REFERENCE, TOOLS, Command, Target, cached, run

# ARM's libraries have no fp128 arithmetic. QEMU 7.2 rounds PowerPC's i64 to float conversion twice,
# and never lets its stqcx. succeed, so that even gcc's 128-bit atomics spin for ever.
OPMATRIX_LEFT_OUT = {"arm": "f128", "ppc64le": r"itofp\.i64 (v\d+)?f32|^atomic\.i128$"}
# Bochs 2.7 rounds ties wrongly in vcvtps2ph, and errs on large numbers in its unsigned conversions.
OPMATRIX_LEFT_OUT_IN_BOCHS = r"(?<!b)f16|fptoui(\.sat)?\.i64|uitofp\.i(32 v\d+f32|200 f64)"
# It also takes a gather or a scatter for invalid if its indices are in registers 16 to 31.
BEYOND_BOCHS = {("programs", "vectors/registers_avx512f.c"): "Bochs cannot decode its scatter"}

# Programs that are at fault themselves, and that llc-22 passes by luck: (suite, case, target).
AT_FAULT = {
    ("exceptions", "async-unwind1.O0", "arm"): "it expects the locals of two functions to be alike modulo 16",
    ("csmith", "47.O0", "arm"): "it stores through a misaligned pointer to a packed member",
    ("csmith", "169.O2", "arm"): "its optimised IR reaches unreachable",
}

NEWER_FEATURES = {"x86_64": "-mcpu=x86-64-v3", "aarch64": "-mcpu=neoverse-n1", "ppc64le": "-mcpu=power9",
                  "arm": "-mattr=+neon,+neonfp,+vfp4,+fp16,+hwdiv-arm", "riscv64": "-mattr=+zba,+zbb,+zbs"}

CHAINS_IN_A_PROGRAM = 100
SEEDS_IN_A_PROGRAM = 20
FUNCTIONS_IN_A_MODULE = 500
GC_REGISTER_FLAGS = ["-max-registers-for-gc-values=6", "-use-registers-for-deopt-values",
                     "-use-registers-for-gc-values-in-landing-pad"]
COLLECTING_PROGRAMS = {  # the form that gcgen.py writes, and the flags
    "slots": ("explicit", []),
    "registers": ("explicit", GC_REGISTER_FLAGS),
    "plain-ssa": ("ssa", ["-insert-statepoints"]),
    "plain-ssa-optimized": ("ssa", ["-insert-statepoints", "-optimize-ir", "-gc-poll=gc_poll"]),
    "plain-allocas": ("allocas", ["-insert-statepoints", "-gc-poll=gc_poll", *GC_REGISTER_FLAGS]),
    "plain-allocas-optimized": ("allocas", ["-insert-statepoints", "-optimize-ir"]),
}


class Verdict(Enum):
    """What a case must do to pass."""

    PRINTS_EXPECTED = auto()  # exit 0 and print Case.expected
    MATCHES_REFERENCE = auto()  # print what the reference's build of the same IR prints
    EXITS_ZERO = auto()
    ASSEMBLES = auto()
    IS_REFUSED = auto()  # exit 1, name the file and line, leave no output


@dataclass
class Case:
    name: str
    ir: Callable[[], Path]
    verdict: Verdict
    source: Path | None = None
    expected: Path | None = None
    flags: list[str] = field(default_factory=list)
    link: Command = ()
    reference: str = REFERENCE
    rival: str = REFERENCE  # what speed and quality are measured against
    # Outside and random programs may be at fault themselves: those that the reference fails are skipped.
    foreign: bool = False
    # Whether it is only for -O1 and above, or only for -O0. None is for every level.
    optimized: bool | None = None
    # Smaller cases that make this one up. If it cannot be built, the one to blame is looked for among them.
    parts: Callable[[], list["Case"]] = list
    # Flags of /proc/cpuinfo without which it cannot run.
    host_needs: list[str] = field(default_factory=list)


def _wanted(path: Path, target: Target) -> bool:
    if target.windows and header(path, "not-on-windows"):
        return False
    return target.name in (header(path, "targets") or [target.name])


def _linked_with(path: Path, target: Target) -> Command:
    """The flags and neighbouring files of the `link:` line, and what Windows needs to resemble Linux."""
    listed = [word if word.startswith("-") else path.parent / word for word in header(path, "link")]
    if not target.windows:
        return listed
    source, command = TOOLS.parent / "windows/Inputs/linux_names.c", [f"{target.prefix}-gcc", "-c"]
    return [*listed, cached("linux_names.o", (command, source.read_bytes()),
                            lambda out: run("runtime", [*command, source, "-o", out]))]


def _printed(name: str, command: Command) -> Path:
    scripts = [path.read_bytes() for path in sorted(TOOLS.rglob("*.py")) if path.parent.name != "scoring"]
    return cached(name, (command, scripts), lambda out: out.write_bytes(run("generate", command, cwd=out.parent)))


def _bitcode(text: Callable[[], Path], version: int) -> Path:
    return cached(f"{text().stem}.bc", text(), lambda out: run("front end", [f"llvm-as-{version}", text(), "-o", out]))


def corpus(options: Namespace, target: Target, simd: bool = False, debug: bool = False, version: int = 22,
           bitcode: bool = False) -> Iterator[Case]:
    """Real libraries, each as unoptimised (NAME.O0) and as optimised (NAME.O2) IR."""
    for source in sorted((options.root / "corpus").iterdir()):
        if source.suffix not in (".c", ".cpp", ".rs") or (simd and not header(source, "portable")):
            continue
        if source.suffix == ".rs" and (not target.native or version != 22 or options.cflags):
            continue
        for level in "02":
            ir = partial(corpus_ir, source, target, level, simd, debug, version, options.cflags.split())
            yield Case(f"{source.stem}.O{level}", partial(_bitcode, ir, version) if bitcode else ir,
                       Verdict.MATCHES_REFERENCE, source, reference=f"llc-{version}")


def corpus_raw(options: Namespace, target: Target, debug: bool = False) -> Iterator[Case]:
    """The C and C++ programs as the front end leaves them, to be measured against opt -O2 and llc together."""
    rival = str(TOOLS / "llc-after-opt")
    for source in sorted((options.root / "corpus").iterdir()):
        if source.suffix in (".c", ".cpp"):
            ir = partial(corpus_ir, source, target, "raw", False, debug, 22, options.cflags.split())
            yield Case(f"{source.stem}.raw", ir, Verdict.MATCHES_REFERENCE, source, reference=rival, rival=rival)


def programs(options: Namespace, target: Target) -> Iterator[Case]:
    """The project's own programs. Each exits 0 and prints its NAME.expected, if it has one."""
    folder = options.root / "programs"
    for path in sorted(folder.rglob("*")):
        if path.suffix not in (".c", ".cpp", ".ll") or "Inputs" in path.parts or not _wanted(path, target):
            continue
        expected = path.with_suffix(".expected")
        case = Case(str(path.relative_to(folder)), partial(Path, path),
                    Verdict.PRINTS_EXPECTED if expected.exists() else Verdict.EXITS_ZERO,
                    expected=expected if expected.exists() else None, flags=header(path, "flags"),
                    link=_linked_with(path, target), host_needs=header(path, "host"))
        if path.suffix == ".ll":
            yield case
            continue
        for level in "02":
            yield replace(case, ir=partial(clang_ir, [path], target, level, header(path, "cflags")),
                          optimized=level != "0")


def torture(options: Namespace, target: Target) -> Iterator[Case]:
    """GCC's self-checking C programs."""
    folder = gcc_sources() / "gcc/testsuite/gcc.c-torture/execute"
    for source in sorted([*folder.glob("*.c"), *folder.glob("ieee/*.c")]):
        flags = ["-std=gnu89", "-Wno-everything", "-fwrapv", "-fno-strict-aliasing"]
        for level in "02":
            yield Case(f"{source.stem}.O{level}", partial(clang_ir, [source], target, level, flags),
                       Verdict.EXITS_ZERO, foreign=True)


def exceptions(options: Namespace, target: Target) -> Iterator[Case]:
    """GCC's self-checking C++ exception programs."""
    for source in sorted((gcc_sources() / "gcc/testsuite/g++.dg/eh").glob("*.C")):
        if b"dg-do run" in source.read_bytes():
            for level in "02":
                yield Case(f"{source.stem}.O{level}", partial(clang_ir, [source], target, level, ["-std=gnu++14"]),
                           Verdict.EXITS_ZERO, foreign=True)


def abi(options: Namespace, target: Target) -> Iterator[Case]:
    """GCC's ABI tests: one half goes through the compiler under test, the other through gcc."""
    for main in sorted((gcc_sources() / "gcc/testsuite/gcc.dg/compat").glob("*_main.c")):
        name = main.name.removesuffix("_main.c")
        for ours, theirs in ("xy", "yx"):
            source, partner = main.with_name(f"{name}_{ours}.c"), main.with_name(f"{name}_{theirs}.c")
            if source.exists() and partner.exists():
                flags = ["-std=gnu89", "-fcommon", "-DSKIP_COMPLEX_INT", "-DSKIP_VLA_IN_STRUCT"]
                yield Case(f"{name}.{ours}", partial(clang_ir, [source], target, "2", flags), Verdict.EXITS_ZERO,
                           link=[*flags, main, partner], foreign=True)


def csmith(options: Namespace, target: Target) -> Iterator[Case]:
    """Random C programs that print a checksum."""
    def ir(seed: int, level: str) -> Path:
        source = _printed(f"csmith{seed}.c", ["csmith", "--seed", str(seed)])
        return clang_ir([source], target, level, ["-I/usr/include/csmith", "-Wno-everything"])

    for seed in range(options.seed, options.seed + options.count):
        for level in "02":
            yield Case(f"{seed}.O{level}", partial(ir, seed, level), Verdict.MATCHES_REFERENCE, foreign=True)


def stress(options: Namespace, target: Target) -> Iterator[Case]:
    """Random valid IR with odd types; it cannot run, but must compile and assemble."""
    for seed in range(options.seed, options.seed + options.count):
        command = ["llvm-stress-22", f"-seed={seed}", "-size=300"]
        yield Case(str(seed), partial(_printed, f"stress{seed}.ll", command), Verdict.ASSEMBLES)


def opmatrix(options: Namespace, target: Target) -> Iterator[Case]:
    """Every operation on every kind of type, checked against the language reference."""
    script = [sys.executable, "-B", str(TOOLS / "opmatrix.py")]
    for group in run("generate", [*script, "--list"]).decode().split():
        if ".nxv" in group and (target.name != "aarch64" or target.native):
            continue  # only an emulator is sure to have SVE, and to let the program choose its length
        command = [*script, group, "--seed", str(options.seed)]
        left_out = OPMATRIX_LEFT_OUT_IN_BOCHS if target is BOCHS else OPMATRIX_LEFT_OUT.get(target.name)
        if left_out and not group.startswith("move."):
            if re.search(left_out, group):
                continue
            command += ["--skip", left_out]
        yield Case(group, partial(_printed, f"{group}.ll", command), Verdict.EXITS_ZERO)


def compounds(options: Namespace, target: Target) -> Iterator[Case]:
    """Expressions that a rule selects as one, checked against the same done step by step."""
    ir = partial(_printed, "compounds.ll", [sys.executable, "-B", str(TOOLS / "compounds.py")])
    yield Case("baseline", ir, Verdict.EXITS_ZERO)
    if target.name in NEWER_FEATURES:
        yield Case("newer", ir, Verdict.EXITS_ZERO, flags=[NEWER_FEATURES[target.name]])


def chains(options: Namespace, target: Target) -> Iterator[Case]:
    """Random chains of operations on any width, whose results the generator knows."""
    for seed in range(options.seed, options.seed + options.count):
        script = [sys.executable, "-B", str(TOOLS / "chains.py"), str(seed * CHAINS_IN_A_PROGRAM)]
        ir = partial(_printed, f"chains{seed}.ll", [*script, str(CHAINS_IN_A_PROGRAM)])
        yield Case(f"{seed}.baseline", ir, Verdict.EXITS_ZERO)
        if target.name in NEWER_FEATURES:
            yield Case(f"{seed}.newer", ir, Verdict.EXITS_ZERO, flags=[NEWER_FEATURES[target.name]])


def function_case(name: str, ir: Callable[[], Path], target: Target) -> Case:
    """Links a module of random functions with their driver. Lazy binding would take stack without probing it."""
    source = TOOLS / "funcgen/runtime.cpp"
    command = [f"{target.prefix}-g++", "-c", *runtime_flags(target.name)]
    driver = cached("functions.o", (command, source.read_bytes()),
                    lambda out: run("runtime", [*command, source, "-o", out]))
    return Case(name, ir, Verdict.EXITS_ZERO, link=["-Wl,-z,now", driver])


def _functions(seeds: range, target: Target) -> Case:
    """The functions are generated and interpreted once for all targets."""
    def ir() -> Path:
        scripts = [path.read_bytes() for path in sorted(TOOLS.glob("funcgen/*.py"))]
        command = [sys.executable, TOOLS / "functions.py", str(seeds.start), str(len(seeds))]
        blank = cached("functions.txt", (seeds, scripts), lambda out: out.write_bytes(run("generate", command)))
        return cached("functions.ll", (blank, target),
                      lambda out: out.write_text(fill_blanks(blank.read_text(), target.name)))

    middle = len(seeds) // 2
    case = function_case(f"f{seeds[0]}-f{seeds[-1]}" if middle else f"f{seeds[0]}", ir, target)
    halves = [seeds[:middle], seeds[middle:]] if middle else []
    return replace(case, parts=lambda: [_functions(half, target) for half in halves])


def functions(options: Namespace, target: Target) -> Iterator[Case]:
    """Whole random functions, checked against an interpreter."""
    if target.name not in MACHINES:
        raise SystemExit(f"scoreboard: funcgen/targets.py has no entry for {target.name}")
    seeds = range(options.seed, options.seed + options.count)
    for first in range(0, len(seeds), FUNCTIONS_IN_A_MODULE):
        yield _functions(seeds[first:first + FUNCTIONS_IN_A_MODULE], target)


def shapes(options: Namespace, target: Target, factor: int = 1) -> Iterator[Case]:
    """Huge blocks, switches, loop nests and the like."""
    script = [sys.executable, "-B", str(TOOLS / "bigir.py")]
    for shape, size in map(str.split, run("generate", [*script, "--list"]).decode().splitlines()):
        yield Case(shape, partial(_printed, f"{shape}.ll", [*script, shape, str(int(size) * factor)]),
                   Verdict.EXITS_ZERO)


def _printing_cases(folder: Path, target: Target) -> Iterator[Case]:
    for path in sorted(folder.glob("*.ll")):
        if _wanted(path, target):
            yield Case(path.stem, partial(Path, path), Verdict.PRINTS_EXPECTED, expected=path.with_suffix(".expected"),
                       flags=header(path, "flags"), link=_linked_with(path, target))


def dialects(options: Namespace, target: Target) -> Iterator[Case]:
    """IR as people and front ends other than clang write it."""
    return _printing_cases(options.root / "cases/dialects", target)


def faults(options: Namespace, target: Target) -> Iterator[Case]:
    """Programs that a plausible but unsound transformation gets wrong."""
    return _printing_cases(options.root / "cases/faults", target)


def accepted(options: Namespace, target: Target) -> Iterator[Case]:
    """Unusual but valid IR, which must become assembly that GNU as takes."""
    for path in sorted((options.root / "cases/accepted").glob("*.ll")):
        if _wanted(path, target):
            yield Case(path.stem, partial(Path, path), Verdict.ASSEMBLES, flags=header(path, "flags"))


def runtime(options: Namespace, target: Target) -> Iterator[Case]:
    """Collectors, deoptimisers and code patchers that read the stack maps."""
    for path in sorted((options.root / "cases/runtime").glob("*/prog.ll")):
        if _wanted(path, target):
            link = ["-O1", "-no-pie", f"-I{TOOLS.parent / 'cases/runtime/include'}", *path.parent.glob("main.c*")]
            yield Case(path.parent.name, partial(Path, path), Verdict.PRINTS_EXPECTED,
                       expected=path.with_name("expected"), flags=header(path, "flags"), link=link)


def collections(options: Namespace, target: Target) -> Iterator[Case]:
    """Random programs that collect at every statepoint, written with statepoints or with plain calls."""
    source, headers = TOOLS / "gcgen_runtime.cpp", TOOLS.parent / "cases/runtime/include"
    sources = [source, *sorted(headers.iterdir())]
    command = [f"{target.prefix}-g++", "-O1", "-c", f"-I{headers}", source]
    collector = cached("gcgen_runtime.o", (command, [path.read_bytes() for path in sources]),
                       lambda out: run("runtime", [*command, "-o", out]))
    end = options.seed + options.count
    for first in range(options.seed, end, SEEDS_IN_A_PROGRAM):
        script = [sys.executable, "-B", str(TOOLS / "gcgen.py"), str(first), str(min(SEEDS_IN_A_PROGRAM, end - first))]
        for name, (form, flags) in COLLECTING_PROGRAMS.items():
            yield Case(f"{first}.{name}", partial(_printed, f"collections{first}.{form}.ll", [*script, form]),
                       Verdict.EXITS_ZERO, flags=["-verify-gc-relocations", *flags], link=["-no-pie", collector])


def invalid(options: Namespace, target: Target) -> Iterator[Case]:
    """Mistakes that must get the diagnostic in NAME.expected."""
    for path in sorted((options.root / "cases/invalid").glob("*.ll")):
        yield Case(path.stem, partial(Path, path), Verdict.IS_REFUSED, expected=path.with_suffix(".expected"))


SUITES: dict[str, Callable[[Namespace, Target], Iterator[Case]]] = {
    "corpus": corpus,
    "corpus-simd": partial(corpus, simd=True),
    "corpus-debug": partial(corpus, debug=True),
    **{f"corpus-llvm{version}": partial(corpus, version=version) for version in (14, 16, 19)},
    **{f"corpus-bitcode{version}": partial(corpus, version=version, bitcode=True) for version in (16, 19)},
    "corpus-bitcode": partial(corpus, bitcode=True),
    "corpus-raw": corpus_raw,
    **{suite.__name__: suite for suite in
       (programs, torture, exceptions, abi, csmith, stress, opmatrix, compounds, chains, functions, shapes,
        dialects, faults, accepted, runtime, collections, invalid)},
}


def selected(options: Namespace, suite: str, target: Target) -> list[Case]:
    """Returns the suite's cases that --only and --every leave."""
    cases = [case for case in SUITES[suite](options, target) if re.search(options.only, case.name)]
    return cases[options.seed % options.every::options.every]
