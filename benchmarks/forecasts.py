"""The predicted times of the solvers beside the measured ones, in CPU seconds.

python -m benchmarks.forecasts
"""

import random

from flint import fmpq
from sympy import symbols

from benchmarks._measuring import timed
from exactchain.algebra import _forecasts as forecasts
from exactchain.algebra.solve._berkowitz import _expanded, determinant_terms, expansion_seconds
from exactchain.algebra.solve._lifting import Lifting
from exactchain.algebra.solve._linear import solve_densely
from exactchain.algebra.spectral._polynomials import characteristic_factors
from exactchain.algebra.values._field import Field, cleared_rows


def block(size, bits, field=None):
    """Rows with up to eight arcs each, whose weights have so many bits and at most one symbol."""
    draw, rows = random.Random(0), []
    factors = [field.scalar(symbol) for symbol in field.symbols] + [field.one] if field else [1]
    for i in range(size):
        columns = [(i + 1) % size, *draw.choices(range(size), k=7)]
        weights = {j: 1 + draw.getrandbits(bits) for j in columns}
        total = sum(weights.values()) + 2**bits
        rows.append({j: draw.choice(factors) * fmpq(x, total) for j, x in weights.items()})
    return rows


def show(work, predicted, function, *arguments):
    measured, _ = timed(function, *arguments)
    print(f"{work}: predicted {predicted:.2f}, measured {measured:.2f}", flush=True)


def ones(size):
    return [fmpq(1 + i % 7) for i in range(size)]


def main():
    for size, width in (64, 2_000), (200, 200), (600, 8):
        rows = block(size, width)
        predicted = forecasts.dense_solve_seconds(size, forecasts.determinant_bits(rows))
        show(f"dense, {size} states, {width} bits", predicted, solve_densely, rows, ones(size))
    for size, width in (128, 500), (500, 60), (1_500, 8):
        rows = block(size, width)
        bits = forecasts.determinant_bits(rows)
        predicted = forecasts.lifting_seconds(size, sum(map(len, rows)), bits, bits)
        show(f"lifting, {size} states, {width} bits", predicted, Lifting(rows).solve, ones(size))
    for size, width in (32, 60), (64, 8), (128, 3):
        rows = block(size, width)
        scale = Field().over_one_denominator(x for row in rows for x in row.values())[1]
        predicted = forecasts.rational_polynomial_seconds(size, size * scale.bit_length())
        work = f"characteristic polynomial, {size} states, {width} bits"
        show(work, predicted, characteristic_factors, Field(), rows)
    for size, names in (64, "a"), (32, "a b"), (16, "a b c d"):
        field = Field(symbols(names, seq=True))
        rows = block(size, 8, field)
        matrix, _ = cleared_rows(field, rows)
        predicted = expansion_seconds(matrix, determinant_terms(matrix))
        show(f"Berkowitz, {size} states, symbols {names}", predicted, _expanded, field, matrix)


if __name__ == "__main__":
    main()
