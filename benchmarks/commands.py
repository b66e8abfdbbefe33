"""Whole commands, with their start-up, from compiled modules. A short one gets its best of five."""

import os
import shlex
import subprocess
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path

from benchmarks._measuring import DATA, Row, apart

ROOT = Path(__file__).parents[1]
FIRST = "analyze gibson-wexler --target L5"
UTTERANCES = 50_000
COLAG = "analyze colag --target 611 --criterion superset --digits 12 --learner"
COMMANDS = [
    "--help",
    "analyze gibson-wexler --target L1 --distribution table1",
    "analyze gibson-wexler --target L1 --distribution fig6 --set a=0.9999",
    "evolve gibson-wexler --population L1 --examples 128 --generations 30",
    "check niyogi-berwick clark",
    "paper",
    *(f"{COLAG} {name}" for name in ("tla", "non-greedy", "multi-value", "random-step")),
    "analyze colag --target 611 --noise 0.01 --digits 12",
    "corpus large.conllu --speakers all",
    "corpus large.cha --speakers all",
]


def write_corpora(folder):
    """The real files, repeated up to 50,000 utterances."""
    blocks = (
        (DATA / "corpora" / "en_childes-ud-dev.conllu").read_text("utf-8").strip().split("\n\n")
    )
    (folder / "large.conllu").write_text("\n\n".join(islice(cycle(blocks), UTTERANCES)), "utf-8")
    head, *turns = (DATA / "corpora" / "chat" / "000829.cha").read_text("utf-8").split("\n*")
    (folder / "large.cha").write_text(
        "\n*".join([head, *islice(cycle(turns), UTTERANCES)]), "utf-8"
    )


def run(command, folder, root=ROOT):
    """The CPU seconds and the megabytes of a command, with the package that lies in ``root``."""
    return apart(_run, command, folder, root)  # A child's peak of memory starts at its parent's.


def _run(command, folder, root):
    settings = {
        "PYTHONPATH": str(root),
        "PYTHONDONTWRITEBYTECODE": "",
    }
    child = subprocess.Popen(
        [sys.executable, "-m", "exactchain", *shlex.split(command)],
        cwd=folder,
        env=os.environ | settings,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(child.pid, 0)
    assert status == 0, command
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def best_run(command, folder, root=ROOT):
    runs = []
    while len(runs) < 5 and sum(seconds for seconds, _ in runs) < 20:
        runs.append(run(command, folder, root))
    return min(runs)


def start_up(options):
    with tempfile.TemporaryDirectory() as folder:
        if options.release is None:
            yield Row(f"`{FIRST}`", best_run(FIRST, folder)[0], note="give --release to compare")
            return
        roots = ROOT, options.release.resolve()
        in_turn = [[run(FIRST, folder, root)[0] for root in roots] for _ in range(10)]
        own, other = map(min, zip(*in_turn, strict=True))
        yield Row(f"`{FIRST}`", own, "release 1.0", other)


def rows(_options):
    with tempfile.TemporaryDirectory() as folder:
        write_corpora(Path(folder))
        for command in COMMANDS:
            seconds, peak = best_run(command, folder)
            yield Row(f"`{command}`", seconds, note=f"{peak:.0f} MB")
