"""Values as a reader takes them in: decimal readings, enclosures, and summaries of huge ones."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction

import sympy

from exactchain.algebra.values._printing import DIGITS, bounds, decimal, spell
from exactchain.algebra.values._values import Enclosure, Value
from exactchain.render._blocks import Inline, Rounded, Table

OMITTED = "too long to show"
ELSEWHERE = "JSON and CSV hold the exact values in full."

_SHORT = 20
_COLUMNS_SHOWN = 65
_CORNER_SHOWN = 16, 9


@dataclass(frozen=True)
class Reading:
    """What to show of a value: any of its exact form, a decimal, bounds, or a description.

    ``rounded`` is a decimal that stands alone, since the reader has been told of the rounding.
    """

    exact: sympy.Expr | None = None
    decimal: str | None = None
    approximate: bool = True
    bounds: tuple[str, str] | None = None
    description: str | None = None
    rounded: str | None = None


def reading(item: Value | Rounded | int, room: int) -> Reading:
    """How to show a value, where its exact form may take about ``room`` characters."""
    rounded = isinstance(item, Rounded)
    value = item.value if isinstance(item, Rounded) else item
    places = item.places if isinstance(item, Rounded) else None
    significant = (isinstance(item, Rounded) and item.digits) or DIGITS
    if places is not None and (fixed := _to_places(value, places)):
        return fixed
    if isinstance(value, Enclosure):
        if value.lower != value.upper:
            return Reading(bounds=bounds(value, significant if rounded else None))
        value, rounded = value.lower, True
    exact = sympy.Integer(value) if isinstance(value, int) else value
    size = characters(exact)
    if size <= room and (not rounded or (exact.is_Integer and size <= _SHORT)):
        return Reading(exact)
    if not (exact.is_number and exact.is_real):
        if size <= room:
            return Reading(exact)
        return Reading(description=f"a formula of about {size:,} characters, {OMITTED}")
    digits = f"{decimal(exact, significant):g}"
    if not rounded:
        return Reading(decimal=digits, description=f"about {size:,} digits, {OMITTED}")
    if size > _SHORT:
        return Reading(decimal=digits)
    return Reading(exact, digits, approximate=sympy.Rational(digits) != exact)


def _to_places(value: Value, places: int) -> Reading | None:
    """A real number to so many places. An enclosure whose ends round apart stays an enclosure."""
    ends = (value.lower, value.upper) if isinstance(value, Enclosure) else (value, value)
    near = [x if x.is_Rational else sympy.Rational(x.evalf(places + 3 * _SHORT)) for x in ends]
    if max(map(abs, near)) >= 10**_SHORT:
        return None
    lower, upper = (Fraction(x.p, x.q) * 10**places for x in near)

    def written(units: int) -> str:
        return f"{Decimal(f'{spell(units)}e-{places}'):f}"

    if _nearest(lower) == _nearest(upper):
        return Reading(rounded=written(_nearest(lower)))
    return Reading(bounds=(written(math.floor(lower)), written(math.ceil(upper))))


def _nearest(number: Fraction) -> int:
    """The nearest whole number. A half goes away from zero, as in printed tables."""
    size = math.floor(abs(number) + Fraction(1, 2))
    return size if number >= 0 else -size


def characters(value: sympy.Expr) -> int:
    """Roughly the characters in a value's exact form, found without writing it out."""
    if value.is_Rational:
        bits: int = value.p.bit_length() + value.q.bit_length() - 1
        return math.ceil(bits * math.log10(2))
    if value.is_Symbol:
        return len(value.name)
    return sum(characters(part) + 1 for part in value.args) or 1


def excerpt(table: Table, most_rows: int = 500) -> tuple[Table, str | None]:
    """As much of a table as a page can hold, and a sentence on what is left out."""
    columns = max(map(len, [table.header, *table.rows]))
    height, width = (most_rows, columns) if columns <= _COLUMNS_SHOWN else _CORNER_SHOWN
    cuts = [
        f"the first {shown:,} of {count:,} {what}"
        for count, shown, what in ((len(table.rows), height, "rows"), (columns, width, "columns"))
        if count > shown
    ]

    def cut(row: Sequence[Inline]) -> list[Inline]:
        return [*row[:width], *[None] * (width - len(row))]

    header = cut(table.header) if table.header else []
    rows = list(map(cut, table.rows[:height]))
    note = f"These are {' and '.join(cuts)}. JSON and CSV hold them all." if cuts else None
    align = table.align.ljust(width, "l")[:width]
    return replace(table, header=header, rows=rows, align=align), note
