"""One large class beside Storm, FLINT and scipy.

Times run from the matrix to a value for every state. Ours include making sympy values of the
answers. The peers' include neither loading the matrix nor converting what they find.
"""

import tempfile
from pathlib import Path

import numpy as np
import sympy
from flint import fmpq_mat
from scipy.sparse import csr_array
from scipy.sparse.linalg import eigs

from benchmarks import storm
from benchmarks._chains import fresh, warm_up
from benchmarks._measuring import Row, apart, fastest, megabytes, remark, timed
from benchmarks.cube import cube
from exactchain import analyze_chain, save
from exactchain.algebra.values._field import Field
from exactchain.markov._chain import kernel_of


def ours(chain, digits=None):
    def steps():
        found = analyze_chain(fresh(chain), "success", only=["expected_steps"], digits=digits)
        return list(found.expected_steps.values())

    warm_up()
    return fastest(steps)


def alone(bits, digits=None):
    seconds, steps = ours(cube(bits), digits)
    peak = megabytes()
    return seconds, peak, [None if digits else (x.p, x.q) for x in steps]


def by_storm(bits, symbolic, solver):
    with tempfile.TemporaryDirectory() as folder:
        save(cube(bits, symbolic), path := Path(folder, "cube.drn"))
        model = storm.load(path, symbolic)
    seconds, values = timed(storm.checker(storm.STEPS, solver), model)
    return seconds, storm.as_sympy(values)


def best_solver(patience):
    """Storm's fastest solver on 128 states. One that falls well behind is stopped."""
    times = {}
    for solver in storm.SOLVERS:
        allowed = min([patience, *(2 * seconds + 2 for seconds in times.values())])
        if solver != "ACYCLIC" and (run := apart(by_storm, 7, False, solver, seconds=allowed)):
            times[solver] = round(run[0], 2)
    remark(f"128 states: {times}")
    return min(times, key=times.get)


def against_storm(options):
    best = best_solver(options.patience)
    (own, steps), (other, expected) = ours(cube(8)), by_storm(8, False, best)
    assert steps == expected
    yield Row("Cube, 256 states", own, f"Storm, {best.lower()}", other)

    for bits in 3, 4:
        chain = cube(bits, symbolic=True)
        own, steps = ours(chain)
        work = f"Cube, {2**bits} states, four symbols"
        if (run := apart(by_storm, bits, True, None, seconds=options.patience)) is None:
            yield Row(work, own, "Storm", note=f"Storm does not finish in {options.patience:g} s")
            continue
        field = Field(chain.symbols)
        assert list(map(field.scalar, steps)) == list(map(field.scalar, run[1]))
        yield Row(work, own, "Storm", run[0])


def against_flint(_options, sizes=(12,)):
    for bits in sizes:
        own, peak, steps = apart(alone, bits)
        rows = kernel_of(cube(bits)).rows
        matrix = fmpq_mat(len(rows) - 1, len(rows) - 1)
        for i, row in enumerate(rows[1:]):
            matrix[i, i] = 1
            for j in row.keys() - {0}:
                matrix[i, j - 1] -= row[j]
        other, solution = timed(matrix.solve, fmpq_mat(len(rows) - 1, 1, [1] * (len(rows) - 1)))
        assert steps[1:] == [(int(x.p), int(x.q)) for x in solution.entries()]
        work = f"Cube, {len(rows):,} states"
        yield Row(work, own, "`fmpq_mat.solve`", other, note=f"{peak:.0f} MB")


def rate(_options):
    chain = cube(12)
    warm_up()
    own, found = fastest(lambda: analyze_chain(fresh(chain), only=["rate"]).rate)
    rows = kernel_of(chain).rows
    arcs = [(float(x), i, j) for i, row in enumerate(rows) for j, x in row.items()]
    values, sources, targets = np.array(arcs).T
    matrix = csr_array((values, (sources.astype(int), targets.astype(int))))[1:, 1:]
    other, value = fastest(lambda: eigs(matrix, 1)[0][0].real)
    assert found.upper - found.lower < sympy.Rational(1, 10**12)
    assert abs(value - found.lower) < 1e-11
    yield Row("Cube, 4,096 states, rate to 12 proved digits", own, "`eigs`, unproved", other)


def growth(_options):
    for bits in 8, 10, 12, 14:
        for digits in [None, 30] if bits <= 12 else [30]:
            seconds, peak, _ = apart(alone, bits, digits)
            work = f"Cube, {2**bits:,} states, {'30 digits' if digits else 'exact'}"
            yield Row(work, seconds, note=f"{peak:.0f} MB")
