"""An atlas's summary table, which has a row for each target."""

from collections.abc import Sequence
from typing import TypeAlias

from exactchain.algebra.values._printing import in_full
from exactchain.algebra.values._shortfall import has_digits
from exactchain.algebra.values._values import Enclosure, Value
from exactchain.atlas._atlas import Atlas
from exactchain.atlas._targets import (
    ALWAYS,
    NEVER,
)
from exactchain.formats.tables._cells import csv_text
from exactchain.markov._quantities import COUNT
from exactchain.markov._questions import FrontEnd, Quantity

Cell: TypeAlias = str | bool | int | Value | None


def further_quantities(atlas: Atlas) -> list[Quantity]:
    """The quantities that the atlas holds beyond the usual ones."""
    return [each for each in atlas._folder.quantities if FrontEnd.ATLAS not in each.usual]


def summary_rows(atlas: Atlas) -> list[Sequence[Cell]]:
    """The header and a row for each target. Each value also has a column of rounded decimals."""
    usual = ("mean_success", "mean_expected_examples_given_success", "at_target")
    header = ["target", "learnable", "traps", "always", "never", *usual]
    header += [f"{name}_rounded" for name in usual]
    further = further_quantities(atlas)
    for quantity in further:
        header.append(quantity.value_key)
        if quantity.shape != COUNT:
            header.append(f"{quantity.value_key}_rounded")
    rows: list[Sequence[Cell]] = [header]
    for target, summary in atlas.targets.items():
        counts: Sequence[Cell] = None, None, None
        if summary.learnable is not None:
            counts = len(summary.traps), *map(summary._success_bytes.count, (ALWAYS, NEVER))
        values = [getattr(summary, name) for name in usual]
        row = [target, summary.learnable, *counts, *values, *map(_rounded, values)]
        for quantity in further:
            row.append(summary.overall[quantity.key])
            if quantity.shape != COUNT:
                row.append(_rounded(summary.overall[quantity.key]))
        rows.append(row)
    return rows


def summary_csv(atlas: Atlas) -> str:
    return csv_text(map(_cell, row) for row in summary_rows(atlas))


def _cell(value: Cell) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    return str(value) if isinstance(value, str | int) else in_full(value)


def _rounded(value: Value | int | None) -> str:
    """Six digits, or as many of them as an enclosure has."""
    if value is None:
        return ""
    digits = 6
    while digits > 1 and isinstance(value, Enclosure) and not has_digits(value, digits):
        digits -= 1
    return f"{float(value):.{digits}g}"
