import warnings
from pathlib import Path
from typing import Annotated

from exactchain._errors import InputError
from exactchain.cli import _grammar_learners as choose
from exactchain.cli import _options as options
from exactchain.cli._declaration import argument, option, switch
from exactchain.cli._output import Output
from exactchain.cli._terminal import say

_LEARNERS = (
    "substitutable, strong, reversible, gold, skeletons, pdfa, bayesian, anchored, meanings, "
    "lstar, congruential, lattice or "
    "pmcfg. Settings follow a colon: reversible:k=1, substitutable:k=1,l=1, pdfa:smoothing=0."
)


def _holds_grammar(path: Path, encoding: str) -> bool:
    from exactchain.formats._language_files import load_language
    from exactchain.languages.cfg._cfg import CFG
    from exactchain.languages.pmcfg._pmcfg import PMCFG

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # They are given when the file is read for use.
        language = load_language(path, encoding=encoding)
    if isinstance(language, PMCFG):
        raise InputError("the learner anchored tests only context-free grammars", str(path))
    return isinstance(language, CFG)


def learn(
    sample: Annotated[
        str | None,
        argument(
            "[SAMPLE]",
            "One sentence a line; for skeletons, trees; for meanings, a sentence, a tab and its "
            "meaning; for anchored, also a grammar to test.",
        ),
    ] = None,
    learner: Annotated[
        str, option("--learner", "NAME", _LEARNERS, callback=options.trusted)
    ] = "substitutable",
    teacher: Annotated[
        str | None,
        option("--teacher", "FILE", "A language that answers queries."),
    ] = None,
    max_length: Annotated[
        int | None,
        option("--max-length", "N", "How far a teacher compares, or a grammar is searched."),
    ] = None,
    budget: Annotated[
        int | None,
        option("--budget", "N", "The most queries that a teacher answers."),
    ] = None,
    candidates: choose.CandidateFiles = None,
    family: choose.CandidateFamily = None,
    labelled: Annotated[
        bool, switch("--labelled", "The trees have labels, which are to be ignored.")
    ] = False,
    trace: Annotated[
        bool, switch("--trace", "Learn a step at a time, and show the mind changes.")
    ] = False,
    explain: Annotated[
        list[str] | None,
        option("--explain", "SENTENCE", "Show why a sentence is accepted. Repeatable."),
    ] = None,
    test: Annotated[
        str | None,
        option(
            "--test",
            "FILE",
            "Held-out sentences: the share accepted, and the perplexity. For meanings, held-out "
            "pairs: the share given exactly their meanings.",
        ),
    ] = None,
    *,
    output: Output,
    encoding: options.Encoding = "utf-8",
    misplaced: choose.Misplaced = None,
) -> None:
    """Learn a grammar from sentences, trees or queries.

    --output saves the grammar alone, for parse to read, unless its suffix is .tex, .json or .csv.

    \b
    Examples:
      exactchain learn sample.txt --learner strong -o grammar.cfg
      exactchain learn sample.txt --explain "John is easy to die"
      exactchain learn train.txt --learner pdfa --test test.txt
      exactchain learn --learner congruential --teacher anbn
    """
    from exactchain.formats._files import rereadable
    from exactchain.formats._language_files import (
        load_grammar,
        load_language,
        load_sample,
        load_trees,
        sentence_of,
    )
    from exactchain.formats.tables._pair_tables import load_pairs
    from exactchain.inference._learn import Examples, as_learner, learn
    from exactchain.inference.queries._teacher import Teacher
    from exactchain.inference.samples._anchored import Anchored
    from exactchain.inference.samples._anchoring import anchoring
    from exactchain.render._export import export

    chosen = as_learner(learner)
    source = None if sample is None else rereadable(sample)
    if source is not None and isinstance(chosen, Anchored) and _holds_grammar(source, encoding):
        if teacher or budget or candidates or family or labelled or trace or explain or test:
            raise InputError("a grammar is tested and not learned from; give only --max-length")
        grammar = load_grammar(source, encoding=encoding)
        output.write(anchoring(grammar, max_length=max_length), sample)
        return
    examples: Examples = ()
    if source is not None and "trees" in chosen.needs:
        examples = load_trees(source, labelled=labelled, encoding=encoding)
    elif labelled:
        raise InputError("only the learner skeletons reads trees", "--labelled")
    elif source is not None and "pairs" in chosen.needs:
        examples = load_pairs(source, encoding=encoding)
    elif source is not None:
        examples = load_sample(source, encoding=encoding)
    oracle = None
    if teacher is not None:
        language = load_language(teacher, encoding=encoding)
        oracle = Teacher(language, max_length=max_length, budget=budget)
    elif max_length is not None or budget is not None:
        raise InputError("--max-length and --budget need a --teacher")
    load_test = load_pairs if "pairs" in chosen.needs else load_sample

    result = learn(
        examples,
        chosen,
        teacher=oracle,
        candidates=choose.load_candidates(candidates, family, encoding),
        trace=trace,
        explain=map(sentence_of, explain or ()),
        test=None if test is None else load_test(test, encoding=encoding),
    )
    output.write(result)
    if output.output_path is not None and (trace or explain):
        Output().write(result)
    elif output.output_path is not None or output.format is not None:
        for note in result.notes:
            say(note)
        if result.test is not None and output.output_path is not None:
            Output().write(result.test)
        elif result.test is not None and output.format not in ("text", "json", "latex"):
            for line in export(result.test).splitlines():
                say(line)
