"""Turns C, C++ and Rust sources into LLVM IR."""

import functools
import re
import shutil
import threading
from pathlib import Path

from .toolchain import TOOLS, Command, Target, Unavailable, cached, run

GCC_TARBALL = Path("/usr/src/gcc-12/gcc-12.2.0-dfsg.tar.xz")
GCC_PARTS = ["zlib", "libiberty", "include", "gcc/testsuite/gcc.c-torture/execute", "gcc/testsuite/g++.dg/eh",
             "gcc/testsuite/gcc.dg/compat"]
CRATES = Path("/usr/share/cargo/registry")
# Unoptimised IR stays open to the back end; no fused multiply-add, so results are bit-exact.
CLANG_LEVELS = {"0": ["-O0", "-Xclang", "-disable-O0-optnone"], "2": ["-O2"],
                "raw": ["-O2", "-Xclang", "-disable-llvm-passes"]}
CLANG_COMMON = ["-w", "-fPIE", "-ffp-contract=off"]

_unpacking = threading.Lock()


def header(path: Path, key: str) -> list[str]:
    """Returns the words of the `// key: ...` or `; key: ...` lines at the top of a file."""
    top = b"\n".join(path.read_bytes().splitlines()[:10]).decode(errors="replace")
    return " ".join(re.findall(rf"^\ufeff?(?://|;) {key}: (.*)$", top, re.MULTILINE)).split()


@functools.cache
def gcc_sources() -> Path:
    """Unpacks the parts of Debian's gcc-12-source that serve as programs and tests."""
    def unpack(folder: Path) -> None:
        folder.mkdir()
        run("unpack", ["tar", "-xf", GCC_TARBALL, "-C", folder, "--strip-components=1",
                       *(f"gcc-12.2.0/{part}" for part in GCC_PARTS)])

    with _unpacking:
        return cached("gcc", GCC_PARTS, unpack)


def clang_ir(sources: list[Path], target: Target, level: str, flags: Command, version: int = 22) -> Path:
    """Compiles the sources to one module of textual IR."""
    command = [f"clang-{version}", f"--target={target.triple}", *CLANG_LEVELS[level], *CLANG_COMMON, *flags,
               "-emit-llvm"]

    def make(out: Path) -> None:
        if len(sources) == 1:
            run("front end", [*command, "-S", sources[0], "-o", out])
            return
        parts = [out.with_name(f"{index}.bc") for index in range(len(sources))]
        for source, part in zip(sources, parts):
            run("front end", [*command, "-c", source, "-o", part])
        run("front end", [f"llvm-link-{version}", "-S", *parts, "-o", out])

    inputs = [*sources, *sorted(sources[0].parent.glob("Inputs/*.h"))]
    contents = [path.read_bytes() for path in inputs]
    places = sources if "-g" in flags else []  # debug information says where they are
    return cached(f"{sources[0].stem}.ll", (command, contents, places), make)


def rust_ir(source: Path, level: str, debug: bool) -> Path:
    """Compiles a program, its crates and the standard library to one module of textual IR."""
    if not shutil.which("rustc"):
        raise Unavailable("rustc is not installed")
    rustc = ["rustc", f"-Copt-level={level}", f"-Cdebuginfo={2 * debug}", "-Ccodegen-units=1", "--cap-lints=allow"]
    rustc += [] if debug else ["-Cstrip=debuginfo"]

    def make(out: Path) -> None:
        externs: list[str] = []
        for crate in header(source, "crates"):
            name = crate.rsplit("-", 1)[0].replace("-", "_")
            run("front end", [*rustc, "--edition=2018", "--crate-type=rlib", f"--crate-name={name}", *externs,
                              '--cfg=feature="std"', '--cfg=feature="with-alloc"', "-L", out.parent,
                              "--out-dir", out.parent, CRATES / crate / "src/lib.rs"])
            externs.append(f"--extern={name}={out.parent}/lib{name}.rlib")
        run("front end", [*rustc, "--edition=2021", "-Clto=fat", "--crate-name=program", *externs, "-L", out.parent,
                          f"--emit=llvm-ir={out},link", "--out-dir", out.parent, source])
        if not debug:
            run("front end", ["opt-22", "-S", "-strip-debug", out, "-o", out])

    return cached(f"{source.stem}.ll", (rustc, source.read_bytes()), make)


def corpus_ir(source: Path, target: Target, level: str, simd: bool, debug: bool, version: int,
              cflags: list[str]) -> Path:
    """Compiles a corpus program as the lines at its top ask."""
    if source.suffix == ".rs":
        return rust_ir(source, level, debug)

    def words(key: str) -> list[str]:
        return [word.format(gcc=gcc_sources()) if "{gcc}" in word else word for word in header(source, key)]

    flags = [*words("cflags"), *([] if simd else words("portable")), *(["-g"] if debug else []),
             *(["-std=c++17"] if source.suffix == ".cpp" else []), f"-I{TOOLS.parent / 'corpus'}",
             "-DNDEBUG", "-idirafter", "/usr/include", *cflags]
    return clang_ir([source, *map(Path, words("with"))], target, level, flags, version)
