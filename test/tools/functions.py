#!/usr/bin/env python3
"""Prints a module with a random function for each seed, and the results that funcgen/runtime.cpp must see.

`scoreboard check functions` runs such modules, and `scoreboard reduce --seed N` shrinks a function that fails.
"""

import argparse
import sys

sys.dont_write_bytecode = True

from funcgen.program import generate, module  # noqa: E402
from funcgen.targets import MACHINES, fill_blanks  # noqa: E402


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("seed", type=int)
    parser.add_argument("count", type=int, nargs="?", default=1)
    parser.add_argument("-t", "--target", choices=MACHINES, help="without one, what depends on it is left blank")
    options = parser.parse_args()
    text = module([generate(seed) for seed in range(options.seed, options.seed + options.count)])
    sys.stdout.write(fill_blanks(text, options.target) if options.target else text)


if __name__ == "__main__":
    main()
