"""Print the table of docs/performance.md, or the sections of it that are named.

Times are CPU seconds. The ratio is the peer's cost divided by ours. Wherever there is a peer, the
two answers are also checked against each other. Details go to standard error.
"""

import argparse
import os
import pkgutil
import sys
import tempfile
from pathlib import Path

# A section is a function that takes the options and yields a `Row` for each line.
SECTIONS = {
    "qvbs": "benchmarks.qvbs:rows",
    "cube": "benchmarks.solver:against_storm",
    "flint": "benchmarks.solver:against_flint",
    "rate": "benchmarks.solver:rate",
    "cube-growth": "benchmarks.solver:growth",
    "symbols": "benchmarks.symbolic:rows",
    "atlas-solving": "benchmarks.atlas:against_storm",
    "atlases": "benchmarks.atlas:whole_commands",
    "start-up": "benchmarks.commands:start_up",
    "commands": "benchmarks.commands:rows",
    "growth": "benchmarks.growth:rows",
    "parsing": "benchmarks.parsing:rows",
}


def read_options():
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    parser.add_argument("--qcomp", type=Path, help="a clone of github.com/ahartmanns/qcomp")
    parser.add_argument("--release", type=Path, help="a checkout of release 1.0, as a peer")
    parser.add_argument("--models", default="", help="a regular expression for its chains' names")
    parser.add_argument(
        "--cache",
        type=Path,
        default=Path(tempfile.gettempdir(), "exactchain-benchmarks"),
        help="where the chains are kept once they are built (default: %(default)s)",
    )
    parser.add_argument(
        "--patience", type=float, default=30, help="the CPU seconds that a peer gets (default: 30)"
    )
    options = parser.parse_args()
    if unknown := [name for name in options.sections if name not in SECTIONS]:
        parser.error(f"no section is named {unknown[0]}")
    return options


def figure(number, unit=""):
    if number is None:
        return ""
    digits = f"{number:,.0f}" if number >= 100 else f"{number:#.3g}"
    return f"{digits} {unit}".strip()


def main():
    options = read_options()
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Every peer has one thread too.
    # Storm logs to standard output, so the table keeps a copy of that and the rest is dropped.
    table = os.fdopen(os.dup(sys.stdout.fileno()), "w", buffering=1)
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    print("| Work | exactchain | Peer | Its cost | Ratio | Note |", file=table)
    print("|---|---:|---|---:|---:|---|", file=table)
    for name in options.sections or SECTIONS:
        for row in pkgutil.resolve_name(SECTIONS[name])(options):
            ours, theirs = figure(row.ours, row.unit), figure(row.theirs, row.unit)
            cells = row.work, ours, row.peer, theirs, figure(row.ratio), row.note
            print(f"| {' | '.join(cells)} |", file=table)


if __name__ == "__main__":
    main()
