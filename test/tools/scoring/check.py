"""Builds and runs cases, and judges them."""

import subprocess
import tempfile
from argparse import Namespace
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .frontends import header
from .suites import AT_FAULT, BEYOND_BOCHS, Case, Verdict, selected
from .toolchain import BOCHS, Command, StepFailed, Target, Unavailable, cached, run


def compile_command(compiler: Command, case: Case, target: Target, level: str, out: Path) -> list[str | Path]:
    return [*compiler, f"-mtriple={target.triple}", "-relocation-model=pic", f"-O{level}", *case.flags,
            case.ir(), "-o", out]


def build_object(compiler: Command, case: Case, target: Target, level: str, folder: Path) -> Path:
    """LLVM writes objects itself, since GNU as refuses some of its assembly; so does a compiler that is
    given -filetype=obj. Others go through GNU as."""
    assembly, obj = folder / "case.s", folder / "case.o"
    if Path(compiler[0]).name.startswith("llc") or "-filetype=obj" in compiler:
        run("compile", compile_command([*compiler, "-filetype=obj"], case, target, level, obj))
    else:
        run("compile", compile_command(compiler, case, target, level, assembly))
        run("assemble", [f"{target.prefix}-as", assembly, "-o", obj])
    return obj


def link(case: Case, target: Target, obj: Path) -> Path:
    program = obj.with_suffix(".exe" if target.windows else "")
    run("link", [f"{target.prefix}-gcc", "-w", *target.link_flags, *case.link, obj, "-o", program,
                 "-Wl,--as-needed", "-lstdc++", "-lm", "-latomic"])
    return program


def printed_by(program: Path, target: Target, timeout: float) -> bytes:
    printed = run("run", [*target.launcher(), program], timeout, cwd=program.parent)
    return printed.replace(b"\r\n", b"\n") if target.windows else printed


def _output(compiler: Command, case: Case, target: Target, level: str, timeout: float) -> bytes:
    with tempfile.TemporaryDirectory() as scratch:
        obj = build_object(compiler, case, target, level, Path(scratch))
        if case.verdict is Verdict.ASSEMBLES:
            return b""
        return printed_by(link(case, target, obj), target, timeout)


def reference_command(case: Case, target: Target) -> Command:
    # On RISC-V LLVM 14 ignores the module's ABI, and GNU ld 2.40 crashes on the relocations in LLVM 22's DWARF 5.
    flags = ["-target-abi=lp64d", "-mattr=+d", "-dwarf-version=4"] if target.name == "riscv64" else []
    return [case.reference, *flags]


def reference_output(case: Case, target: Target, level: str = "0") -> bytes:
    def make(out: Path) -> None:
        out.write_bytes(_output(reference_command(case, target), case, target, level, 3 if case.foreign else 60))

    return cached("stdout", (case.ir(), target, level, case.link), make).read_bytes()


def _expect_refusal(compiler: Command, case: Case, expected: bytes) -> None:
    """The first diagnostic must be an error with the expected message, at the case's `error-line`."""
    with tempfile.TemporaryDirectory() as scratch:
        done = subprocess.run([*compiler, case.ir(), "-o", f"{scratch}/case.s"], capture_output=True, timeout=60)
        left_behind = any(Path(scratch).iterdir())
    place = ":".join([case.ir().name, *header(case.ir(), "error-line")]) + ":"
    diagnostic = done.stderr.decode(errors="replace").partition("\n")[0]
    where, _, message = diagnostic.partition(" error: ")
    if done.returncode != 1 or left_behind or not message or place not in where:
        raise StepFailed(f"wanted exit 1, an error at {place} and no output; got exit {done.returncode}: "
                         + diagnostic[:200])
    if message != expected.decode().strip():
        raise StepFailed(f"wanted the message of {case.expected.name}; got: {message[:200]}")


def _blame(compiler: Command, suite: str, case: Case, target: Target, level: str, failure: str) -> str:
    """Names the smallest part of a case that cannot be built. A program that runs names that part itself."""
    if failure.startswith("run:"):
        return failure
    for part in case.parts():
        outcome = judge(compiler, suite, part, target, level)
        if outcome != "passed" and not outcome.startswith("run:"):
            return outcome if part.parts() else f"{outcome} (in {part.name})"
    return failure


def judge(compiler: Command, suite: str, case: Case, target: Target, level: str) -> str:
    """Returns 'passed', 'skipped', or what went wrong."""
    try:
        if (suite, case.name, target.name) in AT_FAULT:
            raise Unavailable(AT_FAULT[suite, case.name, target.name])
        if target is BOCHS and (suite, case.name) in BEYOND_BOCHS:
            raise Unavailable(BEYOND_BOCHS[suite, case.name])
        if case.host_needs and not target.cpu_flags().issuperset(case.host_needs):
            raise Unavailable(f"this CPU lacks some of {', '.join(case.host_needs)}")
        case.ir()
        expected = reference_output(case, target) if case.verdict is Verdict.MATCHES_REFERENCE else None
    except Unavailable as reason:
        print(f"SKIP {case.name} {target.name} -O{level}: {reason}", flush=True)
        return "skipped"
    except StepFailed as failure:
        return "skipped" if case.foreign else f"preparing: {failure}"
    if case.expected:
        if not case.expected.exists():
            return f"preparing: {case.expected.name} is missing"
        expected = case.expected.read_bytes()
    try:
        if case.verdict is Verdict.IS_REFUSED:
            _expect_refusal(compiler, case, expected)
        elif _output(compiler, case, target, level, 60) != expected and expected is not None:
            raise StepFailed("run: wrong output")
    except StepFailed as failure:
        try:
            if case.foreign:
                reference_output(case, target, level)
        except StepFailed:
            return "skipped"
        return _blame(compiler, suite, case, target, level, str(failure))
    return "passed"


def check(options: Namespace) -> bool:
    # The levels of a case lie apart, so that the second finds its IR and reference output in the cache.
    work = [(suite, case, target, level) for suite in options.suites for target in options.targets
            for level in options.levels for case in selected(options, suite, target)
            if case.optimized in (None, level != "0")]
    counts: Counter[str] = Counter()
    with ThreadPoolExecutor(options.jobs) as pool:
        outcomes = pool.map(lambda item: judge(options.compiler, *item), work)
        for (suite, case, target, level), outcome in zip(work, outcomes):
            if outcome not in ("passed", "skipped"):
                print(f"FAIL {suite} {case.name} {target.name} -O{level}: {outcome}", flush=True)
                outcome = "failed"
            counts[outcome] += 1
    print(f"{counts['passed']} passed, {counts['failed']} failed, {counts['skipped']} skipped")
    return counts["passed"] > 0 and not counts["failed"]


def list_ir(options: Namespace) -> bool:
    for suite in options.suites:
        for target in options.targets:
            for case in selected(options, suite, target):
                try:
                    print(suite, case.name, target.name, case.ir(), flush=True)
                except StepFailed as failure:
                    print(suite, case.name, target.name, failure, flush=True)
    return True
