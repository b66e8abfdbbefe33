"""What a claim about a language is about: one that is given, a grammar's, or a learned one."""

from functools import cached_property
from pathlib import Path
from typing import Annotated

from exactchain._errors import InputError
from exactchain.claims._claim_kind import Subject
from exactchain.claims._context import Context
from exactchain.claims._findings import Json, Text, series
from exactchain.claims._keys import Count, Expected, Name
from exactchain.claims.checker._schema import BeyondCheckerError
from exactchain.claims.subjects._chain_subjects import FamilyKey, LearnerKey
from exactchain.formats._json import rules_json
from exactchain.formats._language_files import load_language, load_sample, sentence_of
from exactchain.formats.families._family_files import load_family
from exactchain.formats.tables._pair_tables import load_pairs
from exactchain.inference._grammar_learner import GrammarLearner
from exactchain.inference._learn import Learned, as_learner, learn
from exactchain.inference.queries._teacher import Teacher
from exactchain.languages._language import FiniteLanguage, Language
from exactchain.languages._sentences import Sentence, spelled
from exactchain.languages.cfg._cfg import CFG
from exactchain.languages.regular._automaton import Automaton
from exactchain.parameters.families._family import Family

LanguageKey = Annotated[
    str | Path | Language | list[str], Expected("a file or a list of sentences")
]


class LanguageSubject(Subject):
    """A language, with the length up to which it is searched where nothing can be proved."""

    max_length: Count | None = None

    @cached_property
    def language(self) -> Language:
        raise NotImplementedError

    def formal(self) -> Json:
        if isinstance(self.language, FiniteLanguage):
            return {"language": {"sentences": list(map(spelled, self.language))}}
        return {"language": _as_grammar(self.language)}


class GivenLanguage(LanguageSubject):
    named_by = ("language",)

    language_: LanguageKey

    @cached_property
    def language(self) -> Language:
        return loaded_language(self.context, "language", self.language_)

    def described(self) -> Text:
        return "For the language ", language_name(self.language_, self.language)


class LearnedLanguage(LanguageSubject):
    named_by = ("sample", "teacher")

    sample: LanguageKey | None = None
    teacher: LanguageKey | None = None
    learner: LearnerKey = "substitutable"

    @cached_property
    def loaded_learner(self) -> GrammarLearner:
        with self.context.at("learner"):
            return as_learner(self.context.learner(self.learner))

    @cached_property
    def pairs(self) -> list[tuple[Sentence, str]]:
        """The sample with its meanings, for a learner that reads those."""
        if self.sample is None or "pairs" not in self.loaded_learner.needs:
            return []
        if not isinstance(self.sample, str | Path):
            cause = "this learner needs a file of sentences with their meanings"
            raise InputError(cause, self.context.place("sample"))
        return list(self.context.load("sample", self.sample, load_pairs))

    @cached_property
    def sentences(self) -> list[Sentence]:
        if self.pairs:
            return [sentence for sentence, _ in self.pairs]
        given = self.context.load("sample", self.sample, load_sample) or ()
        return [sentence_of(each) if isinstance(each, str) else each for each in given]

    @cached_property
    def taught(self) -> Language | None:
        if self.teacher is None:
            return None
        return loaded_language(self.context, "teacher", self.teacher)

    @cached_property
    def loaded_teacher(self) -> Teacher | None:
        return None if self.taught is None else Teacher(self.taught, max_length=self.max_length)

    @cached_property
    def learned(self) -> Learned:
        sample = self.pairs or self.sentences
        return learn(sample, self.loaded_learner, teacher=self.loaded_teacher)

    @cached_property
    def language(self) -> Language:
        return self.learned.hypothesis

    def described(self) -> Text:
        sources: list[Text] = []
        if self.pairs:
            sources.append(("the pairs of ", Path(str(self.sample)).name))
        elif self.sample is not None:
            sources.append(("the sample {", series(map(cited, self.sentences)), "}"))
        if self.taught is not None and self.loaded_teacher is not None:
            reach = f" who compares up to {self.loaded_teacher.max_length} words"
            sources.append(("a teacher of ", language_name(self.teacher, self.taught), reach))
        return f"For what the learner {self.learned.learner} makes of ", series(sources)

    def formal(self) -> Json:
        about = {"learner": self.learned.learner, "sample": list(map(spelled, self.learned.sample))}
        if self.learned.learner == "substitutable":
            return {"language": about}
        return {"language": {**about, **_as_grammar(self.language)}}


class TargetLanguage(LanguageSubject):
    named_by = ("family",)

    family: FamilyKey
    target: Name | None = None

    @cached_property
    def loaded_family(self) -> Family:
        family: Family = self.context.load("family", self.family, load_family)
        return family

    @cached_property
    def grammar(self) -> str:
        if self.target is None:
            raise InputError("the claim needs a target")
        with self.context.at("target"):
            return self.loaded_family.grammar(str(self.target))

    @cached_property
    def language(self) -> Language:
        return FiniteLanguage(self.loaded_family.languages[self.grammar])

    def described(self) -> Text:
        return f"For {self.grammar} of {self.loaded_family.name}"


def loaded_language(context: Context, key: str, given: LanguageKey) -> Language:
    found = context.load(key, given, load_language)
    return found if isinstance(found, Language) else FiniteLanguage(map(sentence_of, found))


def language_name(given: object, language: Language) -> Text:
    if isinstance(given, list | tuple) and isinstance(language, FiniteLanguage):
        return "{", series(map(cited, language)), "}"
    return Path(given).stem if isinstance(given, str | Path) else "that is given"


def cited(sentence: Sentence) -> str:
    return f"‘{spelled(sentence) or 'ε'}’"


def _as_grammar(language: Language) -> Json:
    if isinstance(language, CFG):
        return {"start": language.start.name, "rules": rules_json(language)}
    if not isinstance(language, Automaton):
        raise BeyondCheckerError("it reads only lists, automata and context-free grammars")
    rules: list[Json] = [{"head": str(state), "body": []} for state in sorted(language.accepting)]
    rules += [
        {"head": str(state), "body": [{"word": word}, {"nonterminal": str(to)}]}
        for state, arcs in enumerate(language.arcs)
        for word, to in arcs
    ]
    return {"start": "0", "rules": rules}
