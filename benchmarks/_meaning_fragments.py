"""Grammars with meanings, for the benchmark of the learner ``meanings``."""


def words(head, entries):
    """Rules for entries such as ``dog`` and ``sees:see``."""
    pairs = ((entry.split(":")[0], entry.split(":")[-1]) for entry in entries.split())
    return "".join(f"{head} -> '{word}' => {meaning}\n" for word, meaning in pairs)


def for_both_variables(rules):
    """The rules for x, whose inner quantifiers bind y, and the same the other way round."""
    return rules.format(x="x", y="y") + rules.format(x="y", y="x")


LEXICON = (
    words("Noun", "dog cat bird")
    + words("Name", "John:j Mary:m")
    + words("Vi", "barks:bark sleeps:sleep")
    + words("Vt", "sees:see chases:chase")
)

# Each grammar, with the length of the longest example.
FRAGMENTS = {
    "postfix": (
        7,
        "S -> O S S => $2 $3 $1\n" + words("O", "+ ×") + words("S", "1 2 3 4 5 6 7 8 9"),
    ),
    "english": (
        10,
        """
        S -> 'every' Nx VPx => ∀x($1 → $2)
        S -> 'a' Nx VPx => ∃x($1 ∧ $2)
        S -> Name Vi => $2($1)
        S -> Name Vt Name => $2($1, $3)
        S -> Name Vt 'every' Nx => ∀x($3 → $2($1, x))
        S -> Name Vt 'a' Nx => ∃x($3 ∧ $2($1, x))
        """
        + for_both_variables("""
        N{x} -> Noun => $1({x})
        N{x} -> Noun 'that' VP{x} => $1({x}) ∧ $2
        VP{x} -> Vi => $1({x})
        VP{x} -> Vt Name => $1({x}, $2)
        VP{x} -> Vt 'every' N{y} => ∀{y}($2 → $1({x}, {y}))
        VP{x} -> Vt 'a' N{y} => ∃{y}($2 ∧ $1({x}, {y}))
        """)
        + LEXICON,
    ),
    "bracketed": (
        9,
        """
        S -> 'every' Nx VPx => all x.($1 → $2)
        S -> 'a' Nx VPx => exists x.($1 & $2)
        """
        + for_both_variables("""
        N{x} -> Noun => $1({x})
        N{x} -> Noun 'that' VP{x} => ($1({x}) & $2)
        VP{x} -> Vi => $1({x})
        VP{x} -> Vt Name => $1({x},$2)
        VP{x} -> Vt 'every' N{y} => all {y}.($2 → $1({x},{y}))
        VP{x} -> Vt 'a' N{y} => exists {y}.($2 & $1({x},{y}))
        """)
        + LEXICON,
    ),
    "adjectives": (
        11,
        """
        S -> 'every' Nx VPx => ∀x[$1 → $2]
        S -> 'some' Nx VPx => ∃x[$1 ∧ $2]
        S -> 'no' Nx VPx => ¬∃x[$1 ∧ $2]
        """
        + for_both_variables("""
        N{x} -> A{x} => $1
        N{x} -> A{x} 'who' VP{x} => $1 ∧ $2
        A{x} -> Noun => $1({x})
        A{x} -> Adj A{x} => $1({x}) ∧ $2
        VP{x} -> Vi => $1({x})
        VP{x} -> 'is' Adj => $1({x})
        VP{x} -> Vt Name => $1({x},$2)
        VP{x} -> Vt 'every' N{y} => ∀{y}[$2 → $1({x},{y})]
        VP{x} -> Vt 'some' N{y} => ∃{y}[$2 ∧ $1({x},{y})]
        """)
        + words("Adj", "big old red")
        + LEXICON,
    ),
    "object-relatives": (
        11,
        """
        S -> 'every' Nx VPx => forall x (($1) -> $2)
        S -> 'a' Nx VPx => exists x ($1 & $2)
        """
        + for_both_variables("""
        N{x} -> Noun => $1({x})
        N{x} -> Noun 'that' VP{x} => $1({x}) & $2
        N{x} -> Noun 'that' Name Vt => $1({x}) & $3($2, {x})
        N{x} -> Noun 'that' 'a' N{y} Vt => $1({x}) & exists {y} ($2 & $3({y}, {x}))
        VP{x} -> Vi => $1({x})
        VP{x} -> Vt 'itself' => $1({x}, {x})
        VP{x} -> Vt Name => $1({x}, $2)
        VP{x} -> Vt 'every' N{y} => forall {y} (($2) -> $1({x}, {y}))
        VP{x} -> Vt 'a' N{y} => exists {y} ($2 & $1({x}, {y}))
        """)
        + words("Noun", "dog cat bird fox man woman child farmer donkey horse king queen poet cook")
        + words("Name", "John:john Mary:mary Sue:sue Bill:bill Ann:ann Tom:tom")
        + words("Vi", "barks sleeps runs walks sings smiles waits falls")
        + words("Vt", "sees chases likes owns feeds hears knows helps finds fears"),
    ),
    "lisp": (
        10,
        """
        S -> 'every' Nx VPx => (forall x (implies $1 $2))
        S -> 'a' Nx VPx => (exists x (and $1 $2))
        """
        + for_both_variables("""
        N{x} -> Noun => ($1 {x})
        N{x} -> Noun 'that' VP{x} => (and ($1 {x}) $2)
        VP{x} -> V{x} => $1
        VP{x} -> 'never' V{x} => (not $1)
        V{x} -> Vi => ($1 {x})
        V{x} -> Vt Name => ($1 {x} $2)
        V{x} -> Vt 'every' N{y} => (forall {y} (implies $2 ($1 {x} {y})))
        V{x} -> Vt 'a' N{y} => (exists {y} (and $2 ($1 {x} {y})))
        """)
        + LEXICON,
    ),
    "descriptions": (
        10,
        """
        S -> NP Vi => $2 ( $1 )
        S -> NP Vt NP => $2 ( $1 , $3 )
        NP -> Name => $1
        NP -> 'the' Noun => ι x ( $1 ( x ) )
        NP -> 'the' Noun 'that' Vi => ι x ( $1 ( x ) ∧ $2 ( x ) )
        NP -> 'the' Noun 'that' Vt NP => ι x ( $1 ( x ) ∧ $2 ( x , $3 ) )
        NP -> 'the' Noun 'that' NP Vt => ι x ( $1 ( x ) ∧ $3 ( $2 , x ) )
        """
        + LEXICON,
    ),
    "verb-final": (
        9,
        """
        S -> NP 'ga' Vi => $2($1)
        S -> NP 'ga' NP 'o' Vt => $3($1,$2)
        S -> NP 'wa' S 'to' Vs => $3($1,$2)
        NP -> Name => $1
        NP -> Name 'no' Kin => $2($1)
        """
        + words("Name", "Taro Hanako Ken")
        + words("Kin", "haha:mother chichi:father")
        + words("Vi", "neru:sleep hashiru:run")
        + words("Vt", "miru:see homeru:praise")
        + words("Vs", "omou:think iu:say"),
    ),
    "connectives": (
        10,
        """
        S -> Name Vi => $2($1)
        S -> Name Vt Name => $2($1, $3)
        S -> Name Vt 'oneself' => $2($1, $1)
        S -> Name 'never' Vi => ¬$2($1)
        S -> 'if' S 'then' S => ($1 → $2)
        S -> 'either' S 'or' S => ($1 ∨ $2)
        S -> 'it' 'is' 'false' 'that' S => ¬$1
        """
        + LEXICON,
    ),
    "commands": (
        7,
        """
        S -> C => $1
        S -> C 'and' S => $1 $2
        C -> V => $1
        C -> V 'twice' => $1 $1
        C -> V 'thrice' => $1 $1 $1
        V -> U => $1
        V -> U D => $2 $1
        V -> U 'opposite' D => $2 $2 $1
        """
        + words("U", "walk:WALK look:LOOK run:RUN jump:JUMP")
        + words("D", "left:LTURN right:RTURN"),
    ),
    "queries": (
        10,
        """
        S -> 'what' 'is' E => answer($1)
        S -> 'how' 'many' Set => count($1)
        E -> 'the' Sup Set => $1($2)
        E -> 'the' 'capital' 'of' E => capital($1)
        E -> 'new' 'york' => stateid(ny)
        E -> 'texas' => stateid(tx)
        E -> 'ohio' => stateid(oh)
        Set -> Kind => $1(all)
        Set -> Kind Rel E => $1($2($3))
        """
        + words("Sup", "largest smallest")
        + words("Kind", "state river city")
        + words("Rel", "in:loc bordering:next_to"),
    ),
    # The learner was designed without these, but passives led to the order of its widening.
    "nltk": (
        12,
        """
        S -> 'every' Nx VPx => all x.($1 -> $2)
        S -> Some Nx VPx => $1 x.($2 & $3)
        S -> 'no' Nx VPx => -exists x.($1 & $2)
        S -> Name Vi => $2($1)
        S -> Name Vt Name => $2($1,$3)
        Some -> 'a' => exists
        Some -> 'some' => exists
        """
        + for_both_variables("""
        N{x} -> Noun => $1({x})
        N{x} -> Noun 'who' VP{x} => $1({x}) & $2
        N{x} -> Noun 'whom' Name Vt => $1({x}) & $3($2,{x})
        VP{x} -> Vi => $1({x})
        VP{x} -> 'does' 'not' Bare => -$1({x})
        VP{x} -> Vt Name => $1({x},$2)
        VP{x} -> Vt 'every' N{y} => all {y}.($2 -> $1({x},{y}))
        VP{x} -> Vt Some N{y} => $2 {y}.($3 & $1({x},{y}))
        """)
        + words("Noun", "man woman boy girl student teacher")
        + words("Name", "John:john Mary:mary Kim:kim")
        + words("Vi", "walks:walk talks:talk smokes:smoke")
        + words("Bare", "walk talk smoke")
        + words("Vt", "loves:love admires:admire knows:know"),
    ),
    "agreement": (
        10,
        """
        S -> 'every' Nx VPx => ∀x ($1 ⊃ $2)
        S -> 'all' Nsx VPsx => ∀x ($1 ⊃ $2)
        S -> 'a' Nx VPx => ∃x ($1 & $2)
        S -> 'some' Nsx VPsx => ∃x ($1 & $2)
        """
        + for_both_variables("""
        N{x} -> Noun => $1({x})
        N{x} -> Noun 'which' VP{x} => ($1({x}) & $2)
        Ns{x} -> Nouns => $1({x})
        Ns{x} -> Nouns 'which' VPs{x} => ($1({x}) & $2)
        VP{x} -> Vi => $1({x})
        VP{x} -> Vt 'a' N{y} => ∃{y} ($2 & $1({x}, {y}))
        VP{x} -> Vt 'all' Ns{y} => ∀{y} ($2 ⊃ $1({x}, {y}))
        VPs{x} -> Vis => $1({x})
        VPs{x} -> Vts 'a' N{y} => ∃{y} ($2 & $1({x}, {y}))
        VPs{x} -> Vts 'all' Ns{y} => ∀{y} ($2 ⊃ $1({x}, {y}))
        """)
        + words("Noun", "dog:Dog cat:Cat mouse:Mouse")
        + words("Nouns", "dogs:Dog cats:Cat mice:Mouse")
        + words("Vi", "runs:Run hides:Hide")
        + words("Vis", "run:Run hide:Hide")
        + words("Vt", "bites:Bite fears:Fear")
        + words("Vts", "bite:Bite fear:Fear"),
    ),
    "restricted": (
        11,
        """
        S -> Det Nx VPx => $1(x, $2, $3)
        S -> 'if' S 'then' S => implies($1, $2)
        """
        + for_both_variables("""
        N{x} -> Noun => $1({x})
        N{x} -> Adj Noun => and($1({x}), $2({x}))
        N{x} -> Noun Prep Name => and($1({x}), $2({x}, $3))
        N{x} -> Noun 'that' VP{x} => and($1({x}), $2)
        VP{x} -> Vi => $1({x})
        VP{x} -> 'is' 'a' Noun => $1({x})
        VP{x} -> Vt Name => $1({x}, $2)
        VP{x} -> Vt Det N{y} => $2({y}, $3, $1({x}, {y}))
        """)
        + words("Det", "every:forall a:exists the no:none")
        + words("Adj", "small black")
        + words("Prep", "near behind")
        + LEXICON,
    ),
    "passives": (
        12,
        """
        S -> 'each' Nx VPx => (∀x)($1 → $2)
        S -> 'some' Nx VPx => (∃x)($1 ∧ $2)
        S -> 'everyone' VPx => (∀x)(person(x) → $1)
        """
        + for_both_variables("""
        N{x} -> Noun => $1({x})
        N{x} -> Noun 'that' VP{x} => $1({x}) ∧ $2
        VP{x} -> Vi => $1({x})
        VP{x} -> Vi 'or' Vi => ($1({x}) ∨ $2({x}))
        VP{x} -> Vt Name => $1({x},$2)
        VP{x} -> Vt 'someone' => (∃{y})(person({y}) ∧ $1({x},{y}))
        VP{x} -> Vt 'each' N{y} => (∀{y})($2 → $1({x},{y}))
        VP{x} -> 'is' Vp 'by' 'some' N{y} => (∃{y})($2 ∧ $1({y},{x}))
        """)
        + words("Vp", "seen:see chased:chase")
        + LEXICON,
    ),
}
