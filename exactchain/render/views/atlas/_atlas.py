"""An atlas in summary: its targets, its safest starts, the causes of its traps, and a heat map."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import islice

from exactchain.atlas._atlas import Atlas, has_chains
from exactchain.atlas._summary import further_quantities, summary_rows
from exactchain.atlas._targets import ALWAYS, TargetSummary
from exactchain.markov._quantities import (
    COUNT,
)
from exactchain.markov._questions import USUAL_CONFIDENCE
from exactchain.render._blocks import (
    Block,
    Facts,
    HeatMap,
    Inline,
    Paragraph,
    Report,
    Rounded,
    Table,
    about,
)
from exactchain.render._dispatch import json_of, plot_of, report_of, table_of
from exactchain.render._phrases import (
    MOST_NAMES,
    MOST_ROWS,
    count,
    listed,
    shown,
    to_digits,
    undecided,
)
from exactchain.render.views.markov._answers import (
    worded,
)

_STARTS_SHOWN = 8


@report_of.register
def _(atlas: Atlas) -> Report:
    blocks: list[Block] = _overview(atlas) if has_chains(atlas) else [*_further(atlas)]
    blocks += _open_questions(atlas)
    blocks = to_digits(blocks, atlas._folder.inputs["digits"])
    subject = f"targets of {atlas.family}, learner {atlas.learner}, {atlas._folder.input_name}"
    return Report(f"Atlas of {atlas.family}, learner {atlas.learner}", about(subject, blocks))


def _overview(atlas: Atlas) -> list[Block]:
    summaries, size = atlas.targets.values(), len(atlas._folder.grammars)
    facts: list[tuple[Inline, Inline]] = [
        ("Targets", f"{len(summaries):,} of {size:,}" if len(summaries) < size else f"{size:,}"),
        ("Learnable", f"{sum(bool(summary.learnable) for summary in summaries):,}"),
        ("Pairs of start and target", f"{atlas.pairs:,}"),
        ("Pairs that may fail", f"{atlas.may_fail:,}"),
        ("Pairs that must fail", f"{atlas.must_fail:,}"),
    ]
    blocks: list[Block] = [Facts(facts), *_further(atlas), _targets(atlas)]
    return [*blocks, *_advice(atlas), plot_of(atlas)]


def _rows_shown(atlas: Atlas, caption: str) -> tuple[list[TargetSummary], str]:
    summaries = list(atlas.targets.values())
    if len(summaries) <= MOST_ROWS:
        return summaries, caption
    if not has_chains(atlas):
        return summaries[:MOST_NAMES], "The first targets. summary.csv has them all."
    summaries.sort(key=lambda summary: float(summary.mean_success or 0))
    extremes = summaries[: MOST_NAMES // 2] + summaries[-MOST_NAMES // 2 :]
    return extremes, "The targets of least and greatest success. summary.csv has them all."


def _further(atlas: Atlas) -> Iterator[Table]:
    """The quantities that the user has asked for by name, beside learnability."""
    if not (quantities := further_quantities(atlas)):
        return
    caption = "Whether and how fast each target is learned. Means are over a uniform start."
    if atlas.confidence:
        caption += " The examples for a confidence are from the worst start."
    summaries, caption = _rows_shown(atlas, caption)
    level = atlas.confidence or USUAL_CONFIDENCE
    columns: dict[str, list[Inline]] = {
        "Target": [each.target for each in summaries],
        "Learnable": [each.learnable for each in summaries],
    }
    if not has_chains(atlas):
        del columns["Learnable"]
    align = "l" * len(columns) + "r" * len(quantities)
    for quantity in quantities:
        show = count if quantity.shape == COUNT else shown
        heading = worded(quantity.value_heading or quantity.heading, level)
        columns[heading] = [show(each.overall[quantity.key]) for each in summaries]
    rows = list(zip(*columns.values(), strict=True))
    yield Table(list(columns), rows, caption, align)


def _open_questions(atlas: Atlas) -> Iterator[Block]:
    targets_by_note = defaultdict(list)
    for target, summary in atlas.targets.items():
        for note in summary.notes.items():
            targets_by_note[note].append(target)
    for (key, reason), targets in targets_by_note.items():
        yield from undecided({key: reason}, f" for {listed(targets)}")
    if "targets" in atlas.notes:
        yield Paragraph(f"Some targets are missing: {atlas.notes['targets']}.")


def _targets(atlas: Atlas) -> Table:
    caption = "For each target: the starts that always and never succeed, and means over all."
    summaries, caption = _rows_shown(atlas, caption)
    columns: dict[str, list[Inline]] = {
        "Target": [each.target for each in summaries],
        "Traps": [len(each.traps) for each in summaries],
        "Always": [len(each.always) for each in summaries],
        "Never": [len(each.never) for each in summaries],
        "Success": [shown(each.mean_success) for each in summaries],
        "Examples, given success": [
            shown(each.mean_expected_examples_given_success) for each in summaries
        ],
    }
    if any(each.at_target not in (None, each.mean_success) for each in summaries):
        columns["At target in the long run"] = [shown(each.at_target) for each in summaries]
    columns = {name: cells for name, cells in columns.items() if set(cells) != {None}}
    return Table(list(columns), list(zip(*columns.values(), strict=True)), caption, "lrrr")


def _advice(atlas: Atlas) -> Iterator[Table]:
    if atlas.may_fail == 0 or atlas.must_fail == atlas.pairs:
        return
    if (atlas._success_bytes == atlas._success_bytes[:, :1]).all():
        return  # The start makes no difference, as for a learner that has only one.
    safest = islice(atlas.safest_starts.items(), _STARTS_SHOWN)
    yield Table(
        ["Start", "Always learns", "Never learns"],
        [[start, *counts] for start, counts in safest],
        "The safest starts, by the number of targets.",
        "lrr",
    )
    traps, wrong = sum(len(each.traps) for each in atlas.targets.values()), atlas.misset
    rows: list[list[Inline]] = []
    for parameter, shares in atlas.defaults.items():
        best = max(shares.values())
        safe = " or ".join(value for value, share in shares.items() if share == best)
        rows.append([parameter, safe, Rounded(best), f"{wrong[parameter]:,} of {traps:,}"])
    caption = (
        "Each parameter's safest default, the share of targets always learned from it, and the "
        "traps that hold the parameter at a wrong value."
    )
    yield Table(["Parameter", "Default", "Always learned", "Traps"], rows, caption, "lllr")


@json_of.register
def _(atlas: Atlas) -> Mapping[str, object]:
    further, chains = further_quantities(atlas), has_chains(atlas)
    targets = {
        target: {
            "learnable": each.learnable,
            "traps": len(each.traps) if chains else None,
            "always": len(each.always) if chains else None,
            "never": len(each.never) if chains else None,
            "mean_success": each.mean_success,
            "mean_expected_examples_given_success": each.mean_expected_examples_given_success,
            "at_target": each.at_target,
            **{quantity.value_key: each.overall[quantity.key] for quantity in further},
            **({"notes": each.notes} if each.notes else {}),
        }
        for target, each in atlas.targets.items()
    }
    starts = None
    if chains:
        starts = {g: {"always": a, "never": n} for g, (a, n) in atlas.safest_starts.items()}
    of_chains = "may_fail", "must_fail", "defaults", "misset"
    return {
        **{key: getattr(atlas, key) for key in ("family", "learner", "criterion", "pairs")},
        **{key: getattr(atlas, key) if chains else None for key in of_chains},
        "safest_starts": starts,
        **({"confidence": atlas.confidence} if atlas.confidence else {}),
        "targets": targets,
        **({"notes": atlas.notes} if atlas.notes else {}),
    }


@table_of.register
def _(atlas: Atlas) -> Table:
    header, *rows = summary_rows(atlas)
    return Table(header, rows)


@plot_of.register
def _(atlas: Atlas) -> HeatMap:
    return HeatMap(
        atlas._success_bytes / ALWAYS,
        list(atlas.targets),
        atlas._folder.grammars,
        "start",
        "target",
        "probability of success",
        "The probability of learning each target from each start.",
    )
