"""Builds programs with debug information, and runs them under gdb."""

import subprocess
import tempfile
import time
from pathlib import Path

from .toolchain import Command, StepFailed, Target, run


def build_program(compiler: Command, ir: Path, target: Target, program: Path, others: Command = ()) -> Path:
    """Compiles the IR and links it with the other sources and flags."""
    obj = program.with_suffix(".o")
    run("compile", [*compiler, "-verify-machineinstrs", "-filetype=obj", ir, "-o", obj])
    run("link", [f"{target.prefix}-g++", "-static", obj, *others, "-o", program])
    run("verify", ["llvm-dwarfdump-22", "--verify", program])
    return program


def run_in_gdb(program: Path, target: Target, commands: list[str], timeout: float = 300) -> str:
    """Returns what gdb prints. QEMU's stub listens on a socket in a private folder, since a port of its would be
    open to the network."""
    with tempfile.TemporaryDirectory() as scratch:
        socket = Path(scratch) / "stub"
        with subprocess.Popen([*target.emulator(), "-g", socket, program], stdin=subprocess.DEVNULL,
                              stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as emulator:
            try:
                while not socket.exists():
                    if emulator.poll() is not None:
                        raise StepFailed("qemu: it ended before gdb came")
                    time.sleep(0.01)
                script = ["set debuginfod enabled off", "set width 0", f"target remote {socket}", *commands]
                options = [word for line in script for word in ("-ex", line)]
                done = subprocess.run(["gdb-multiarch", "-nx", "-batch", *options, program], stdin=subprocess.DEVNULL,
                                      stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=timeout)
            finally:
                emulator.kill()
    return done.stdout.decode(errors="replace")
