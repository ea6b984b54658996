#| export
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from random import Random
from typing import NamedTuple

from histling.common.devices import show_progress
from histling.proto.cognates import Form
from histling.proto.laws.cascades import LAW_LENGTH, Cascade, Lexicon, compute_term_length
from histling.proto.laws.changes import Aligner, score_sites
from histling.proto.laws.classes import get_sort_key
from histling.proto.laws.contexts import ContextSearch, get_natural_classes
from histling.proto.laws.engine import CompiledLaw
from histling.proto.laws.model import VOWEL, Change, Law, Sound, Term, build_class, build_law, get_replacements
from histling.proto.laws.moves import Search, add_laws, drop_laws, merge_laws, revise_laws, split_laws
from histling.proto.laws.notation import STRESS_RULES, parse_law
from histling.proto.laws.ordering import reorder_laws


#| export
MIN_STRESS_GAIN = 10


def add_stress_rule(cascade: Cascade, search: Search) -> Cascade:
    "`cascade` with a stress rule at its start, if the protoforms mark no stress and one would pay."
    text, alphabet = cascade.get_stage(0), cascade.lexicon.alphabet
    if not set(alphabet.get_members(build_class("+stress"))).isdisjoint(text):
        return cascade
    suggestions = search.aligner.suggest_replacements(cascade, 0)
    vowel_changes = [key for key in suggestions if len(key[0]) == 1 and VOWEL.matches(key[0][0])]
    commonest = sorted(vowel_changes, key=lambda key: -len(suggestions[key]))[:40]
    site_lists = [score_sites(cascade, 0, [replacement]) for replacement in commonest]

    def estimate_gain(stage: str) -> float:
        contexts = ContextSearch(stage, alphabet)
        return sum(max(contexts.find_condition(sites, 3).gain - 2 * LAW_LENGTH, 0) for sites in site_lists)

    rules = [CompiledLaw(parse_law(f"stress: {name}"), alphabet) for name in STRESS_RULES]
    gains = [estimate_gain(rule.apply(text)) for rule in rules]
    if max(gains) - estimate_gain(text) < MIN_STRESS_GAIN:
        return cascade
    return cascade.splice(0, 0, [rules[gains.index(max(gains))]])


#| export
type Edit = Callable[[Cascade, Search], Cascade]


class Round(NamedTuple):
    "One step of the search."

    min_gain: float  # of a new law, if every word is wrong
    caution: float
    edits: tuple[Edit, ...] = ()


def _reorder_laws(cascade: Cascade, search: Search) -> Cascade:
    return reorder_laws(cascade)


def _relocate_laws(cascade: Cascade, search: Search) -> Cascade:
    return revise_laws(cascade, search, relocate=True)


_REVISE = (revise_laws, _reorder_laws)
_OPENING = [Round(128, 4), Round(64, 4), Round(32, 4), Round(16, 4, _REVISE), Round(10, 2)]
SCHEDULES = {
    "full": [
        *_OPENING,
        Round(6, 2, (*_REVISE, split_laws, merge_laws, add_stress_rule)),
        Round(6, 1),
        Round(4, 1, (*_REVISE, merge_laws, _relocate_laws)),
        Round(3, 1, (revise_laws,)),
    ],
    "update": [Round(3, 1, (*_REVISE, merge_laws))],  # for a cascade that was found on most of the words
    "quick": [Round(64, 4), Round(24, 4), Round(10, 2, (revise_laws,)), Round(4, 1)],
}


def run_rounds(cascade: Cascade, rounds: Sequence[Round], seed: int, label: str = "") -> Cascade:
    "`cascade` after `rounds`."
    search = Search(Aligner(cascade.lexicon), Random(seed))
    for min_gain, caution, edits in show_progress(rounds, label=f"Finding laws {label}".strip(), unit="round"):
        search = replace(search, caution=caution)
        cascade = add_laws(cascade, search, min_gain * float((cascade.word_costs > 0).mean()))
        for edit in edits:
            cascade = edit(cascade, search)
    return drop_laws(cascade, search)


#| export
def generalize_laws(cascade: Cascade) -> list[Law]:
    "The laws of `cascade`, each stated over a natural class where the words allow."
    alphabet = cascade.lexicon.alphabet
    for position, compiled in enumerate(cascade.laws):
        replacements, stress = get_replacements(compiled.law)
        if not replacements:
            continue
        ordered = sorted(replacements, key=lambda replacement: list(map(get_sort_key, replacement[0])))
        options = [build_law(ordered, compiled.law.environments[0], stress)]
        sources, results = zip(*replacements, strict=True)
        if len(sources) > 3 and len(sources[0]) == 1 and len(set(results)) == 1:
            classes = [term for term in get_natural_classes() if all(term.matches(sound) for (sound,) in sources)]
            for term in sorted(classes, key=lambda term: (-len(alphabet.get_members(term)), -compute_term_length(term))):
                if len(term.sounds) == 1:
                    source = Term((Sound("", term.sounds[0].features + stress),))
                    options.append(replace(options[0], changes=(Change((source,), tuple(map(Sound, results[0]))),)))
        restated = [cascade.splice(position, position + 1, [law]) for law in reversed(options)]
        cascade = next(option for option in restated if (option.word_costs <= cascade.word_costs + 1e-9).all())
    return [law.law for law in cascade.laws]


def induce_cascade(
    pairs: Iterable[tuple[Form, Form]],  # (protoform, reflex); a repeated pair counts once
    schedule: str = "full",
    initial_laws: Iterable[Law] = (),
    seed: int = 0,
    label: str = "",  # for the progress bar
) -> Cascade:
    "A short cascade that derives the reflexes of `pairs`."
    cascade = Cascade.build(Lexicon(dict.fromkeys(pairs)), initial_laws)
    return run_rounds(cascade, SCHEDULES[schedule], seed, label) if cascade.lexicon.pairs else cascade

