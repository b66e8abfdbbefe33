"""The CoLAG atlas: whole commands with one worker, and single targets beside Storm.

Beside Storm, ours runs from a target's name to its record, so it includes building the
chain. Storm is given each chain already loaded, and its fastest exact solver counts.
"""

import random
import tempfile
from pathlib import Path

from benchmarks import storm
from benchmarks._measuring import Row, timed
from benchmarks.commands import ROOT, run
from exactchain import LearningSystem, load_family, save, transition_matrix
from exactchain.atlas._targets import Job, values_of
from exactchain.markov._questions import USUAL_CONFIDENCE

SAMPLED = 100
SOLVERS = ("TOPOLOGICAL", "EIGEN")
COMMANDS = [
    "atlas colag --only success",
    "atlas colag --learner tla",
    "atlas colag --learner random-step",
]


def against_storm(_options):
    family = load_family("colag")
    targets = random.Random(0).sample(family.grammars, SAMPLED)
    system = LearningSystem(family, targets[0])
    job, checked = (
        Job(system, None, ("success",), USUAL_CONFIDENCE, None, x) for x in (False, True)
    )
    job(family.grammars[0])  # The first target also prepares what all of them share.
    own, others = 0, dict.fromkeys(SOLVERS, 0)
    with tempfile.TemporaryDirectory() as folder:
        for target in targets:
            save(transition_matrix(LearningSystem(family, target)), path := Path(folder, "a.drn"))
            model = storm.load(path)
            own += timed(job, target)[0]
            for solver in SOLVERS:
                seconds, values = timed(storm.checker(storm.SUCCESS, solver), model)
                others[solver] += seconds
            found = values_of(checked(target), family.grammars)["success"]
            assert list(found.values()) == storm.as_sympy(values)
    best = min(others, key=others.get)
    work = f"CoLAG, success from every start, mean of {SAMPLED} targets"
    note = "ours includes building the chain"
    yield Row(work, own / SAMPLED, f"Storm, {best.lower()}", others[best] / SAMPLED, note=note)


def whole(command, root=ROOT):
    with tempfile.TemporaryDirectory() as folder:
        return run(f"{command} --workers 1 --out atlas", folder, root)


def whole_commands(options):
    for command in COMMANDS:
        seconds, peak = whole(command)
        peer = ()
        if options.release and command == COMMANDS[0]:
            peer = "release 1.0", whole(command, options.release.resolve())[0]
        yield Row(f"`{command}`", seconds, *peer, note=f"{peak:.0f} MB")
