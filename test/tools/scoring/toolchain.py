"""Targets, child processes and the cache of generated files."""

import hashlib
import os
import platform
import select
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

REFERENCE = "llc-22"
TOOLS = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "iselc-scoreboard"

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Target:
    name: str
    triple: str
    prefix: str  # of the GNU cross tools

    @property
    def native(self) -> bool:
        return platform.machine() == self.name

    @property
    def windows(self) -> bool:
        return "windows" in self.triple

    @property
    def link_flags(self) -> list[str]:
        return ["-static"] if self.windows else []  # Wine would not find MinGW's libraries

    def cpu_flags(self) -> set[str]:
        """What the CPU that runs x86-64 programs has, in the words of /proc/cpuinfo."""
        return set(Path("/proc/cpuinfo").read_text().split())

    def emulator(self) -> list[str]:
        return [f"qemu-{self.name}"] + ([] if self.native else ["-L", f"/usr/{self.prefix}"])

    def launcher(self) -> list[str]:
        if self.windows:  # without the debugger, so that a crash alone decides the exit status
            return ["env", "WINEDEBUG=-all", "WINEDLLOVERRIDES=mscoree,mshtml,winedbg.exe=",
                    f"WINEPREFIX={CACHE / 'wine'}", "wine"]
        return [] if self.native else self.emulator()


class InBochs(Target):
    """x86-64 for programs that use AVX-512, on a host that lacks it."""

    link_flags = ["-static"]

    def cpu_flags(self) -> set[str]:
        return {"avx512f", "avx512vl", "avx512bw", "avx512dq", "avx512cd", "avx512vbmi", "avx512_vbmi2", "avx512_vnni",
                "avx512ifma", "avx512_bitalg", "avx512_vpopcntdq", "gfni", "vaes", "vpclmulqdq", "sha_ni"}

    def launcher(self) -> list[str]:
        return [str(TOOLS / "run-in-bochs")]


BOCHS = InBochs("x86_64", "x86_64-linux-gnu", "x86_64-linux-gnu")
BOCHS_HELP = "run x86-64 programs in Bochs, which has AVX-512"

TARGETS = {target.name: target for target in (
    Target("x86_64", "x86_64-linux-gnu", "x86_64-linux-gnu"),
    Target("aarch64", "aarch64-linux-gnu", "aarch64-linux-gnu"),
    Target("arm", "armv7-linux-gnueabihf", "arm-linux-gnueabihf"),
    Target("ppc64le", "powerpc64le-linux-gnu", "powerpc64le-linux-gnu"),
    Target("riscv64", "riscv64-linux-gnu", "riscv64-linux-gnu"),
    Target("win64", "x86_64-w64-windows-gnu", "x86_64-w64-mingw32"),
)}

# What `-t all` stands for. The others are asked for by name, as in `-t all,riscv64`.
USUAL_TARGETS = "x86_64,aarch64,arm,ppc64le"
TARGETS_HELP = f"some of {','.join(TARGETS)}; 'all' stands for {USUAL_TARGETS}"


def target_names(listed: str) -> list[str]:
    return listed.replace("all", USUAL_TARGETS).split(",")


def target_named(name: str, in_bochs: bool) -> Target:
    return BOCHS if in_bochs and name == BOCHS.name else TARGETS[name]


class StepFailed(Exception):
    """A command failed; the message names the step and quotes its first complaint."""


class Unavailable(StepFailed):
    """An optional tool is missing, or the program is at fault, so the case is skipped."""


def _wait_for(child: subprocess.Popen[bytes], timeout: float) -> int:
    """Popen.wait polls when it has a time limit, which leaves a core idle for much of a short command's time."""
    with open(os.pidfd_open(child.pid)) as ending:
        if not select.select([ending], [], [], timeout)[0]:
            child.kill()
            raise subprocess.TimeoutExpired(child.args, timeout)
    return child.wait()


def run(step: str, command: Command, timeout: float = 600, cwd: Path | None = None) -> bytes:
    """Runs a command and returns its standard output. That goes to a file, since the server that Wine leaves
    behind would keep a pipe open."""
    try:
        with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as errors:
            with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=out, stderr=errors, cwd=cwd) as child:
                status = _wait_for(child, timeout)
            out.seek(0)
            errors.seek(0)
            printed, complained = out.read(), errors.read()
    except subprocess.TimeoutExpired:
        raise StepFailed(f"{step}: no answer in {timeout:g} s") from None
    except FileNotFoundError:
        raise SystemExit(f"scoreboard: {command[0]} not found; build it or see docs/testing.md") from None
    if status:
        lines = (complained + printed).decode(errors="replace").splitlines()
        complaints = [line for line in lines if "rror" in line or "FAIL" in line or "undefined" in line] or lines
        raise StepFailed(f"{step}: exit {status}: {complaints[0][:200] if complaints else ''}")
    return printed


def cached(name: str, key: object, make: Callable[[Path], object]) -> Path:
    """Returns the file that `make` writes, making it only once for each `key`."""
    path = CACHE / hashlib.sha256(repr(key).encode()).hexdigest()[:16] / name
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            make(Path(scratch) / name)
            if not path.exists():
                (Path(scratch) / name).rename(path)
    return path
