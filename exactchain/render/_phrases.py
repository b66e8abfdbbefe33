"""The small turns of phrase that views share."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import sympy

from exactchain.algebra.spectral._polynomials import factored
from exactchain.algebra.values._field import Field
from exactchain.algebra.values._printing import decimal, spell
from exactchain.algebra.values._shortfall import SHORTFALL
from exactchain.algebra.values._values import Enclosure, Value
from exactchain.render._blocks import Block, Facts, Inline, Notation, Paragraph, Rounded, Table
from exactchain.render._readings import characters

MOST_NAMES = 12
MOST_ROWS = 64
_BOUND_DIGITS = 7
_TERMS_FACTORED = 600
_CHARACTERS_FACTORED = 10_000


def joined(parts: Iterable[Inline], separator: Inline) -> Inline:
    return tuple(piece for part in parts for piece in (separator, part))[1:]


def counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def listed(names: Sequence[str]) -> str:
    if len(names) > MOST_NAMES:
        return f"{', '.join(names[: MOST_NAMES // 2])}, ... ({len(names):,} in all)"
    return ", ".join(names) or "none"


def listed_classes(classes: Iterable[Sequence[str]]) -> str:
    return listed([f"{{{listed(states)}}}" for states in classes])


def shown(value: Value | None) -> Inline:
    """A number with its decimal, or a formula as a product where that is shorter."""
    if isinstance(value, sympy.Expr) and _is_worth_factoring(value):
        field = Field.containing([value])
        return min(value, factored(field, field.scalar(value)), key=lambda x: len(spell(x)))
    return None if value is None else Rounded(value)


def _is_worth_factoring(value: sympy.Expr) -> bool:
    """Whether it is a rational function of symbols whose factors might be short enough to show."""
    if value.is_number or characters(value) > _CHARACTERS_FACTORED:
        return False
    terms = sum(len(each.args) for each in value.atoms(sympy.Add))
    return terms <= _TERMS_FACTORED and bool(value.free_symbols and value.is_rational_function())


def bound(end: sympy.Expr, rounding: str = "ROUND_HALF_EVEN") -> Inline:
    return f"{decimal(end, _BOUND_DIGITS, rounding).normalize():f}" if end.is_finite else end


def percentage(share: sympy.Rational) -> str:
    return f"{decimal(100 * share, 20):f}%"


def undecided(notes: Mapping[str, str], label: str = "") -> list[Block]:
    """A sentence for each reason why some answers are missing, or less precise than asked."""
    keys_by_reason: dict[str, list[str]] = {}
    for key, reason in notes.items():
        keys_by_reason.setdefault(reason, []).append(key.replace("_", " "))
    blocks: list[Block] = []
    for reason, keys in keys_by_reason.items():
        verdict = "Imprecise" if reason.startswith(SHORTFALL) else "Undecided"
        blocks.append(Paragraph(f"{verdict}{label} ({', '.join(keys)}): {reason}."))
    return blocks


def to_digits(blocks: Iterable[Block], digits: int | None) -> list[Block]:
    """The blocks, with the decimals in their tables shown to the digits that were asked for."""

    def cell(item: Inline) -> Inline:
        if isinstance(item, tuple):
            return tuple(map(cell, item))
        if isinstance(item, Enclosure):
            return Rounded(item, digits=digits)
        return replace(item, digits=digits) if isinstance(item, Rounded) else item

    def block(whole: Block) -> Block:
        if isinstance(whole, Table):
            return replace(whole, rows=[list(map(cell, row)) for row in whole.rows])
        if isinstance(whole, Facts):
            return replace(whole, items=[(name, cell(item)) for name, item in whole.items])
        return whole

    return list(map(block, blocks) if digits else blocks)


def count(needed: int | sympy.Expr | None) -> Inline:
    """A sample complexity, in words where it is not a number."""
    return {None: "undecided", sympy.oo: "never reached"}.get(needed) or f"{needed:,}"


def positive(assumptions: Iterable[sympy.Expr]) -> Inline:
    return joined(((each, Notation(" > 0", "{} > 0")) for each in assumptions), ", ")


def domain(assumptions: Sequence[sympy.Expr]) -> list[Block]:
    """The sentence that says where a symbolic result holds, if it is one."""
    return [Paragraph(("This holds where ", positive(assumptions), "."))] if assumptions else []


def domain_json(assumptions: Iterable[sympy.Expr]) -> list[str]:
    return [f"{spell(assumption)} > 0" for assumption in assumptions]
