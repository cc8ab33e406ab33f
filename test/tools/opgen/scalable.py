"""Turns a program on fixed vectors into one on scalable vectors, for AArch64 with SVE.

The program first sets vscale to SCALE. Each vector of N lanes is then written as a scalable one of N / SCALE, so
whatever the oracle said of the fixed vectors holds for those too.
"""

from __future__ import annotations

import re

from .harness import Probe

SCALE = 2
_VECTOR = re.compile(r"<(\d+) x (\w+)>")
_UNIFORM = re.compile(r"<(\w+ [^\s,>]+)(?:, \1)+>")
_SUBVECTOR_START = re.compile(r"(= call .*@llvm\.vector\.(?:insert|extract)\..*, i64 )(\d+)\)")

# What the IR cannot say of a scalable vector: a list of its lanes, and its bits as a scalar.
_INEXPRESSIBLE = re.compile(r"<\w+ (?!x )|shufflevector|vector\.match|bitcast (\w+ \S+ to <|<.*> \S+ to \w)")
# What iselc refuses: lanes of over 64 bits, lanes in memory that are not whole bytes, and three rare intrinsics.
_REFUSED = re.compile(r"x (i65|i128|i200|fp128)>|<64 x i33>"
                      r"|fix(\.sat)?\.v\d+i(33|64)|vp\.(reverse|splice)|vector\.repeat"
                      r"|(load|store|bitcast|gather|scatter).* x i(3|7|33)>"
                      r"|(load|store|bitcast)( volatile)? <\d+ x i1>|bitcast .* x i1>")

_SET_LENGTH = f"""\
define i32 @main() nounwind {{
entry:
  call i32 (i32, ...) @prctl(i32 50, i64 {16 * SCALE}) ; PR_SVE_SET_VL
"""


def has_scalable_form(probe: Probe) -> bool:
    signature = [*probe.signature.params, *probe.signature.results]
    text = _UNIFORM.sub(r"splat (\1)", "\n".join([*probe.body.lines, *map(str, signature)]))
    if len(signature) > 8 and re.search(r"x i(1|7)>", text):
        return False  # some would be passed in memory
    return (all(int(lanes) % SCALE == 0 for lanes, _ in _VECTOR.findall(text))
            and not _INEXPRESSIBLE.search(text) and not _REFUSED.search(text))


def make_scalable(program: str, features: str) -> str:
    def convert(line: str) -> str:
        if line.startswith("@"):
            return line
        line = _UNIFORM.sub(r"splat (\1)", line)
        line = _SUBVECTOR_START.sub(lambda match: f"{match[1]}{int(match[2]) // SCALE})", line)
        line = _VECTOR.sub(lambda match: f"<vscale x {int(match[1]) // SCALE} x {match[2]}>", line)
        line = re.sub(r"\.v(\d+)(?=[a-z])", lambda match: f".nxv{int(match[1]) // SCALE}", line)
        return re.sub(r"^(define .*) \{$", rf'\1 "target-features"="{features}" {{', line)

    program = program.replace("define i32 @main() nounwind {\nentry:\n", _SET_LENGTH)
    return "\n".join([*map(convert, program.splitlines()), "declare i32 @prctl(i32, ...)\n"])
