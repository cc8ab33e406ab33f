"""Shrinks a failing case of the suite `functions`, by leaving out the statements that the failure does not need."""

import sys
import tempfile
from argparse import Namespace
from functools import partial
from pathlib import Path

from funcgen.program import Program, generate, module
from funcgen.targets import fill_blanks

from .check import judge
from .suites import function_case


def reduce(options: Namespace) -> bool:
    """Prints the smallest program found for --seed, on the first target and level."""
    target, level = options.targets[0], options.levels[0]

    def outcome(program: Program) -> str:
        with tempfile.NamedTemporaryFile("w", suffix=".ll") as file:
            print(fill_blanks(module([program]), target.name), file=file, flush=True)
            case = function_case(f"f{program.seed}", partial(Path, file.name), target)
            return judge(options.compiler, "functions", case, target, level)

    omitted: frozenset[int] = frozenset()
    smallest = generate(options.seed)
    failure = outcome(smallest)
    if failure == "passed":
        print(f"seed {options.seed} passes on {target.name} at -O{level}", file=sys.stderr)
        return False
    for statement in smallest.statements:
        if statement in smallest.statements:  # It has not gone with one that held it.
            smaller = generate(options.seed, omitted | {statement})
            result = outcome(smaller)
            if result.partition(":")[0] == failure.partition(":")[0]:  # The same step fails.
                smallest, failure, omitted = smaller, result, omitted | {statement}
    print(f"; {failure}\n{fill_blanks(module([smallest]), target.name)}", end="")
    return True
