"""Configures lit. `--param build=FOLDER` says where iselc is."""

import os
import platform
import re
import shutil
import subprocess
from pathlib import Path

import lit.formats

config, lit_config = globals()["config"], globals()["lit_config"]

tests = Path(__file__).resolve().parent
build = Path(lit_config.params.get("build", tests.parent)).resolve()

config.name = "iselc"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".ll", ".test"]
config.excludes = ["Inputs", "cases", "corpus", "drivers", "fuzz", "output", "programs", "tools", "unit"]
config.test_source_root = str(tests)
config.test_exec_root = str(build / "test/output")
config.environment["PATH"] = os.pathsep.join([str(build), str(tests / "tools"), "/usr/lib/llvm-22/bin",
                                              os.environ["PATH"]])
config.substitutions += [("%{build}", str(build)), ("%{source}", str(tests.parent))]

# Each target that was built is a feature, and so is "native" if this machine is among them.
version = subprocess.run([build / "iselc", "-version"], capture_output=True, text=True, check=True).stdout
config.available_features.update(re.findall(r"^  (\S+)", version, re.MULTILINE))
# The tests that are for every target expect ELF. Windows has its own, in test/windows.
targets = re.findall(r"^  (\S+) +\S+-linux-gnu", version, re.MULTILINE)
config.environment["ISELC_TARGETS"] = " ".join(targets)
if platform.machine() in targets:
    config.available_features.add("native")
config.available_features.update(program for program in ("chromium", "rustc") if shutil.which(program))
if shutil.which("x86_64-w64-mingw32-g++") and "win64" in config.available_features:
    config.available_features.update(["mingw", "wine"] if shutil.which("wine") else ["mingw"])
command = (build / "iselc").read_bytes()
config.available_features.update(feature for feature, symbol in (("sanitized", b"__asan_init"),
                                                                 ("covered", b"__gcov_init")) if symbol in command)
config.environment["ISELC_CLANG"] = "clang-22"
config.environment["HOME"] = str(Path.home())  # where rustup keeps rustc
