"""What a grammar learner ends with: its hypothesis, its steps and its explanations."""

from collections.abc import Iterator, Mapping, Sequence

from exactchain.formats._json import context_json
from exactchain.inference._grammar_learner import Step
from exactchain.inference._held_out import HeldOut
from exactchain.inference._learn import Learned
from exactchain.inference.samples._explanation import Explanation
from exactchain.languages._language import FiniteLanguage, Language
from exactchain.languages._sentences import Sentence, spelled
from exactchain.languages.pmcfg._pmcfg import PMCFG
from exactchain.languages.regular._automaton import Automaton
from exactchain.render._blocks import (
    Block,
    Diagram,
    Examples,
    Facts,
    Heading,
    Inline,
    Paragraph,
    Report,
    Rounded,
    Table,
    Words,
    about,
)
from exactchain.render._dispatch import (
    OWN_FORMATS,
    diagram_of,
    json_of,
    own_format,
    report_of,
    table_of,
)
from exactchain.render._export import export
from exactchain.render._phrases import counted
from exactchain.render.views.languages._distributional import gapped

_MISUNDERSTOOD_SHOWN = 10


@own_format(Learned, "grammar", ".txt")
def _hypothesis(learned: Learned) -> str:
    """The hypothesis alone, as a file of its own kind."""
    own = next(form for form in OWN_FORMATS if isinstance(learned.hypothesis, form.kind))
    return own.write(learned.hypothesis)


own_format(Learned, "cfg", ".cfg", ".pcfg")(lambda learned: export(learned.hypothesis, "cfg"))
own_format(Learned, "scfg", ".scfg")(lambda learned: export(learned.hypothesis, "scfg"))
own_format(Learned, "att", ".att")(lambda learned: export(learned.hypothesis, "att"))
own_format(Learned, "pmcfg", ".pmcfg")(lambda learned: export(learned.hypothesis, "pmcfg"))


@report_of.register
def _(learned: Learned) -> Report:
    facts: list[tuple[Inline, Inline]] = [("Learner", learned.learner)]
    if learned.sample:
        facts.append(("Sentences", len(learned.sample)))
    if learned.trace:
        facts.append(("Mind changes", _mind_changes(learned)))
    blocks: list[Block] = [Facts(facts), *_conclusion(learned)]
    if learned.test is not None:
        blocks += [Heading("Held-out sentences"), *report_of(learned.test).blocks]
    if learned.trace:
        blocks += [Heading("Trace"), _trace(learned.trace)]
    for explanation in learned.explanations:
        blocks += [Heading("Explanation"), *report_of(explanation).blocks]
    heard = f"a sample of {counted(len(learned.sample), 'sentence')}"
    subject = f"learner {learned.learner}, input from {heard if learned.sample else 'a teacher'}"
    return Report(None, about(subject, blocks))


@report_of.register
def _(step: Step) -> Report:
    return Report(None, list(_conclusion(step)))


def _conclusion(state: Learned | Step) -> Iterator[Block]:
    yield from map(Paragraph, state.notes)
    yield Heading("Hypothesis")
    yield from report_of(state.hypothesis).blocks
    if state.evidence is not None:
        yield Heading("Evidence")
        yield from report_of(state.evidence).blocks


@json_of.register
def _(learned: Learned) -> Mapping[str, object]:
    trace = [
        {
            "event": step.event,
            "sentence": None if step.sentence is None else spelled(step.sentence),
            "mind_change": step.changed,
        }
        for step in learned.trace
    ]
    return {
        "learner": learned.learner,
        "hypothesis": json_of(learned.hypothesis),
        "evidence": None if learned.evidence is None else json_of(learned.evidence),
        **({"mind_changes": _mind_changes(learned), "trace": trace} if trace else {}),
        "explanations": [json_of(explanation) for explanation in learned.explanations],
        **({} if learned.test is None else {"test": json_of(learned.test)}),
        "notes": {"hypothesis": " ".join(learned.notes)} if learned.notes else {},
    }


@table_of.register
def _(learned: Learned) -> Table:
    return _trace(learned.trace) if learned.trace else table_of(learned.hypothesis)


@diagram_of.register
def _(learned: Learned) -> Diagram:
    is_drawn = isinstance(learned.hypothesis, Automaton) or learned.evidence is None
    return diagram_of(learned.hypothesis if is_drawn else learned.evidence)


def _mind_changes(learned: Learned) -> int:
    return sum(step.changed for step in learned.trace)


def _trace(steps: Sequence[Step]) -> Table:
    rows: list[list[Inline]] = [
        [
            number,
            None if step.sentence is None else Words(step.sentence),
            step.event,
            step.changed,
            _size(step.hypothesis),
        ]
        for number, step in enumerate(steps, 1)
    ]
    header = ["Step", "Sentence", "Event", "Mind change", "Hypothesis"]
    return Table(header, rows, "The learner's steps.", "r")


def _size(hypothesis: Language) -> str:
    match hypothesis:
        case Automaton():
            return counted(len(hypothesis.states), "state")
        case FiniteLanguage():
            return counted(len(hypothesis), "sentence")
        case PMCFG():
            return counted(len(hypothesis.clauses), "clause")
    return counted(len(getattr(hypothesis, "rules", ())), "rule")


@report_of.register
def _(test: HeldOut) -> Report:
    facts: list[tuple[Inline, Inline]] = [
        ("Accepted", f"{test.accepted:,} of {test.sentences:,}"),
        ("Share accepted", Rounded(test.share)),
    ]
    if test.share_understood is not None:
        facts.append(("Given exactly their meanings", f"{test.understood:,} of {test.sentences:,}"))
        facts.append(("Share given their meanings", Rounded(test.share_understood)))
    if test.perplexity is not None:
        facts.append(("Perplexity per word", Rounded(test.perplexity)))
    if test.perplexity_of_accepted is not None and test.accepted < test.sentences:
        facts.append(("The same, of those accepted", Rounded(test.perplexity_of_accepted)))
    blocks: list[Block] = [Facts(facts, "The hypothesis on held-out sentences.")]
    if test.misunderstood:
        blocks.append(_misunderstood(test.misunderstood))
    return Report(None, blocks)


def _misunderstood(given: Mapping[Sentence, tuple[str, ...]]) -> Table:
    rows: list[list[Inline]] = []
    for sentence in sorted(given, key=len)[:_MISUNDERSTOOD_SHOWN]:
        first, *others = given[sentence] or ["none"]
        rows.append([Words(sentence), first + (f" and {len(others):,} more" if others else "")])
    caption = "Held-out sentences that are not given exactly their meanings."
    if len(given) > len(rows):
        caption += f" These are the {len(rows)} shortest of {len(given):,}; JSON has them all."
    return Table(["Sentence", "Meanings given"], rows, caption)


@json_of.register
def _(test: HeldOut) -> Mapping[str, object]:
    if test.misunderstood is None:
        return vars(test)
    given = {spelled(sentence): list(each) for sentence, each in test.misunderstood.items()}
    return {**vars(test), "misunderstood": given}


@report_of.register
def _(explanation: Explanation) -> Report:
    example = Examples([(Words(explanation.sentence), explanation.accepted)])
    if explanation.unknown_words:
        reason: Inline = ("Rejected: the sample lacks ", Words(explanation.unknown_words[:1]), ".")
    elif explanation.origin is None:
        reason = "Rejected: no chain of substitutions leads to it from the sample."
    elif not explanation.substitutions:
        reason = "It is in the sample."
    else:
        rows: list[list[Inline]] = [[Words(explanation.origin), None, None, None]]
        rows += [
            [Words(step.gives), Words(step.old), Words(step.new), gapped(step.context)]
            for step in explanation.substitutions
        ]
        header = ["Sentence", "Old", "New", "The sample has both in"]
        return Report(
            None,
            [example, Table(header, rows, "The substitutions that lead to it from the sample.")],
        )
    return Report(None, [example, Paragraph(reason)])


@json_of.register
def _(explanation: Explanation) -> Mapping[str, object]:
    return {
        "sentence": spelled(explanation.sentence),
        "accepted": explanation.accepted,
        "origin": None if explanation.origin is None else spelled(explanation.origin),
        "substitutions": [
            {
                "old": spelled(step.old),
                "new": spelled(step.new),
                "context": context_json(step.context),
                "gives": spelled(step.gives),
            }
            for step in explanation.substitutions
        ],
        "unknown_words": list(explanation.unknown_words),
    }
