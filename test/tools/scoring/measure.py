"""Measurements. Each is a ratio to the reference taken in the same run, because machines are noisy."""

import os
import re
import subprocess
import tempfile
import time
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path
from statistics import geometric_mean, median
from typing import NamedTuple

from .check import build_object, compile_command, link, printed_by, reference_output
from .frontends import header
from .suites import Case, selected, shapes
from .toolchain import Command, StepFailed, Target, Unavailable, cached, run

Row = dict[str, float]

MODELLED_CPUS = {"x86_64": ["znver3", "skylake"], "aarch64": ["neoverse-n1", "cortex-a55"],
                 "arm": ["cortex-a57", "cortex-r52"], "ppc64le": ["pwr9"], "riscv64": ["sifive-u74"]}
STRETCHES = 400  # how many samples of a program's trace are modelled


class Cost(NamedTuple):
    cpu: float  # user and system seconds, over all threads
    wall: float
    mib: float  # peak resident memory


def _cost_once(command: Command) -> Cost:
    # GNU time reports the peak: a child of this process would inherit Python's.
    with tempfile.NamedTemporaryFile() as report:
        start = time.perf_counter()
        child = subprocess.Popen(["/usr/bin/time", "-f%M", "-o", report.name, *command],
                                 stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        wall = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode:
            raise StepFailed(f"{command[0]}: exit {child.returncode}")
        return Cost(usage.ru_utime + usage.ru_stime, wall, int(report.read()) / 1024)


def costs(*commands: Command, rounds: int = 7, budget: float = 2) -> list[Cost]:
    """Runs the commands in turn, each until its rounds or seconds are spent, and keeps each one's least cost."""
    samples: list[list[Cost]] = [[] for _ in commands]
    for _ in range(rounds):
        for command, taken in zip(commands, samples):
            if sum(cost.wall for cost in taken) < budget:
                taken.append(_cost_once(command))
    return [Cost(*map(min, zip(*taken))) for taken in samples]


def _table(options: Namespace, cases: Callable[[Target, str], list[Case]],
           measure: Callable[[Case, Target, str, Path], Row]) -> list[list[Row]]:
    """Prints one table for each target and level. Returns no table if a case failed."""
    tables, failed = [], False
    for target in options.targets:
        for level in options.levels:
            rows: list[Row] = []
            for case in cases(target, level):
                try:
                    with tempfile.TemporaryDirectory() as scratch:
                        rows.append(measure(case, target, level, Path(scratch)))
                except Unavailable as reason:
                    print(f"SKIP {case.name} {target.name} -O{level}: {reason}", flush=True)
                    continue
                except StepFailed as failure:
                    print(f"FAIL {case.name} {target.name} -O{level}: {failure}", flush=True)
                    failed = True
                    continue
                if len(rows) == 1:
                    print(f"{f'{target.name} -O{level}':22}", *(f"{title:>13}" for title in rows[0]))
                print(f"{case.name:22}", *(f"{value:13.3f}" for value in rows[-1].values()), flush=True)
            if rows:
                print(f"{'geometric mean':22}", *(f"{_mean(rows, title):13.3f}" for title in rows[0]), "\n")
                tables.append(rows)
    return [] if failed else tables


def _mean(rows: list[Row], title: str) -> float:
    return geometric_mean(row[title] for row in rows)


def _corpus(options: Namespace) -> Callable[[Target, str], list[Case]]:
    """-O0 is measured on unoptimised IR and the other levels on optimised IR, as in a real build."""
    return lambda target, level: [case for suite in options.suites for case in selected(options, suite, target)
                                  if case.name.endswith(".O0") == (level == "0")]


def _conclude(what: str, figure: float | None, holds: bool) -> bool:
    print("not measured: a case failed or none was selected" if figure is None else f"{what}: {figure:.3f}")
    return figure is not None and holds


def speed(options: Namespace) -> bool:
    """`speed-up` is by CPU time to assembly, and `to object` the same under -filetype=obj, assembler included."""
    def measure(case: Case, target: Target, level: str, folder: Path) -> Row:
        ours, our_object, theirs, their_object = costs(
            *(compile_command([*compiler, f"-filetype={kind}"], case, target, level, folder / kind)
              for compiler in (options.compiler, [case.rival]) for kind in ("asm", "obj")))
        return {"input MB": case.ir().stat().st_size / 1e6, "llc s": theirs.cpu, "ours s": ours.cpu,
                "speed-up": theirs.cpu / ours.cpu, "by wall clock": theirs.wall / ours.wall,
                "to object": their_object.cpu / our_object.cpu, "memory ratio": ours.mib / theirs.mib}

    judged = "to object" if "-filetype=obj" in options.compiler else "speed-up"
    least = min((_mean(rows, judged) for rows in _table(options, _corpus(options), measure)), default=None)
    return _conclude("least mean speed-up over llc-22", least, (least or 0) >= (options.min or 0))


def _plugin_report(target: Target, name: str, command: Command, settings: str = "") -> list[bytes]:
    """Runs a program under QEMU with the plug-in NAME.c, and returns the lines of standard error."""
    source = Path(__file__).with_name(f"{name}.c")
    plugin = cached(f"{name}.so", source.read_bytes(),
                    lambda out: run("plug-in", ["cc", "-O2", "-shared", "-fPIC", source, "-o", out]))
    done = subprocess.run([*target.emulator(), "-plugin", f"{plugin}{settings}", *command], capture_output=True)
    if done.returncode:
        raise StepFailed(f"run: exit {done.returncode}")
    return done.stderr.splitlines()


def _instructions(target: Target, program: Path) -> int:
    def executed(rounds: int) -> int:
        return int(_plugin_report(target, "count_instructions", [program, str(rounds)])[-1])

    return executed(1) - executed(0)


def _run_time_ratio(ours: Command, theirs: Command) -> float:
    """The median over many short runs back to back, so that both sides meet the same noise."""
    return median(_cost_once(ours).cpu / _cost_once(theirs).cpu for _ in range(41))


def _wine_time_ratio(target: Target, ours: Path, theirs: Path, rounds: int) -> float:
    """The same, without the time that Wine takes to start a program."""
    def cpu(program: Path, count: int) -> float:
        return _cost_once([*target.launcher(), program, str(count)]).cpu

    start = median(cpu(theirs, 0) for _ in range(5))
    return median((cpu(ours, rounds) - start) / (cpu(theirs, rounds) - start) for _ in range(11))


def _code_bytes(target: Target, obj: Path) -> int:
    sections = run("size", [f"{target.prefix}-size", "-A", obj]).decode()
    return sum(map(int, re.findall(r"^\.text\S*\s+(\d+)", sections, re.MULTILINE)))


def _reference_program(case: Case, target: Target, level: str) -> Path:
    def make(out: Path) -> None:
        out.mkdir()
        link(case, target, build_object([case.rival], case, target, level, out))

    return cached("reference", (case.ir(), target, level), make) / ("case.exe" if target.windows else "case")


def quality(options: Namespace) -> bool:
    """Ours over llc's, so less is better. Run time is taken only where this machine runs the code itself."""
    def measure(case: Case, target: Target, level: str, folder: Path) -> Row:
        theirs = _reference_program(case, target, level)
        ours = link(case, target, build_object(options.compiler, case, target, level, folder))
        if printed_by(ours, target, 60) != reference_output(case, target):
            raise StepFailed("run: wrong output")
        row = {"code size": _code_bytes(target, folder / "case.o") / _code_bytes(target, theirs.with_suffix(".o"))}
        if target.windows:
            rounds = int(header(case.source, "rounds")[0]) // (8 if level == "0" else 1)
            return row | {"run time": _wine_time_ratio(target, ours, theirs, max(1, rounds))}
        row["instructions"] = _instructions(target, ours) / _instructions(target, theirs)
        if target.native and case.source:
            rounds = max(1, int(header(case.source, "rounds")[0]) // (32 if level == "0" else 4))
            row["run time"] = _run_time_ratio([ours, str(rounds)], [theirs, str(rounds)])
        return row

    worst = max((_mean(rows, "run time" if "run time" in rows[0] else "instructions")
                 for rows in _table(options, _corpus(options), measure)), default=None)
    return _conclude("worst mean run time (instructions where emulated) over llc-22's", worst,
                     not options.max or (worst or 0) <= options.max)


def _modelled_cycles(target: Target, program: Path) -> Row:
    """Cycles on each of the target's modelled CPUs: llvm-mca on samples of the executed instructions."""
    def trace(period: int) -> list[bytes]:
        return _plugin_report(target, "sample_trace", [program], f",period={period}")

    executed = int(trace(0)[-1])
    cpus = MODELLED_CPUS[target.name]
    # Brackets keep each instruction apart. Otherwise one of libgcc's in Thumb would put ARM's disassembler out of
    # step for the rest of the trace.
    samples = b"\n".join(b"[%s]" % line for line in trace(max(executed // STRETCHES, 1000))[:-1])
    listing = subprocess.run(["llvm-mc-22", "--disassemble", f"-triple={target.triple}", f"-mcpu={cpus[0]}"],
                             input=samples, capture_output=True).stdout
    row: Row = {}
    for cpu in cpus:
        report = subprocess.run(["llvm-mca-22", f"-mtriple={target.triple}", f"-mcpu={cpu}", "-iterations=1",
                                 "-call-latency=1", "-skip-unsupported-instructions=any", "-all-views=false",
                                 "-summary-view"], input=listing, capture_output=True).stdout
        figures = re.search(rb"Instructions: +(\d+)\s+Total Cycles: +(\d+)", report)
        if not figures:
            raise StepFailed(f"llvm-mca: no figures for {cpu}")
        row[cpu] = executed * int(figures[2]) / int(figures[1])
    return row


def cycles(options: Namespace) -> bool:
    """Ours over llc's. The model sees latencies and pipelines, but no caches and no mispredictions."""
    def measure(case: Case, target: Target, level: str, folder: Path) -> Row:
        ours = _modelled_cycles(target, link(case, target, build_object(options.compiler, case, target, level, folder)))
        theirs = _modelled_cycles(target, _reference_program(case, target, level))
        return {cpu: ours[cpu] / theirs[cpu] for cpu in ours}

    tables = _table(options, _corpus(options), measure)
    worst = max((_mean(rows, cpu) for rows in tables for cpu in rows[0]), default=None)
    return _conclude("worst mean of modelled cycles over llc-22's", worst,
                     not options.max or (worst or 0) <= options.max)


def scale(options: Namespace) -> bool:
    """Linear growth is 10; less means that start-up still shows."""
    def measure(case: Case, target: Target, level: str, folder: Path) -> Row:
        larger = next(other for other in shapes(options, target, 10) if other.name == case.name)
        compiler = ["timeout", "60", *options.compiler]
        outputs = folder / "small.s", folder / "large.s"
        small, large = costs(*(compile_command(compiler, each, target, level, output)
                               for each, output in zip((case, larger), outputs)), rounds=3)
        return {"s at N": small.cpu, "s at 10 N": large.cpu, "time growth": large.cpu / small.cpu,
                "MiB at 10 N": large.mib, "memory growth": large.mib / small.mib,
                "output growth": outputs[1].stat().st_size / outputs[0].stat().st_size}

    tables = _table(options, lambda target, level: selected(options, "shapes", target), measure)
    worst = max((row[f"{cost} growth"] for rows in tables for row in rows for cost in ("time", "memory", "output")),
                default=None)
    return _conclude("worst growth for ten times the input", worst, not options.max or (worst or 0) <= options.max)
