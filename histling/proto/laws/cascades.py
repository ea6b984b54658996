#| export
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Self

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import LCSseq, Levenshtein
from rapidfuzz.process import cpdist

from histling.proto.cognates import WORD_BREAK, Form, remove_boundaries
from histling.proto.laws.classes import EDGE, attach_stress, get_features, split_stress
from histling.proto.laws.engine import Alphabet, CompiledLaw, join_words, split_words
from histling.proto.laws.model import CONSONANT, SYLLABLE_BOUNDARY, VOWEL, WORD_EDGE, Change, Law, Sound, Term


#| export
LAW_LENGTH = 1.2
CHANGE_LENGTH = 0.7  # of each change after the first
STRESS_LENGTH = 0.5  # of a condition on stress
TERM_SCALE = 1.3


def _compute_class_length(sound: Sound) -> float:
    specific = [name for name in sound.features if name not in ("+vowel", "+consonant")]
    return 0.5 + 0.1 * len(specific) - 0.01 * (len(sound.features) - len(specific))


@lru_cache(maxsize=10_000)
def compute_term_length(term: Term) -> float:
    "The description length of one term of an environment."
    if term.is_repeated:
        return 0.3 * TERM_SCALE
    if term in (VOWEL, CONSONANT, WORD_EDGE, SYLLABLE_BOUNDARY):
        return 0.4 * TERM_SCALE
    lengths = (0.68 if sound.segment else _compute_class_length(sound) for sound in term.sounds)
    return sum(lengths) * TERM_SCALE


DISTANCE_LENGTH = 1.5
@lru_cache(maxsize=100_000)
def compute_change_length(change: Change) -> float:
    "The description length of one change, which grows with its phonetic distance."
    before = {*get_features(term.sounds[0].segment) for term in change.source if term.sounds[0].segment}
    after = {*get_features(item.segment) for item in change.result if isinstance(item, Sound)}
    distance = len(before ^ after) / len(before | after) if before and after else 0.5
    if len(change.source) == 2 and change.source[0] == change.source[1] and len(change.result) == 1 and not distance:
        return 0.4
    return CHANGE_LENGTH + DISTANCE_LENGTH * distance**2


def compute_law_length(law: Law) -> float:
    "The description length of `law`, in wrong segments."
    terms = [term for left, right, _ in (*law.environments, *law.exceptions) for term in (*left, *right)]
    if law.text.startswith("stress"):
        return LAW_LENGTH
    sources = [change.source for change in law.changes]
    has_stress = any(term.sounds[0].segment and term.sounds[0].features for term in sources[0])
    source_length, result_length = (max(len(change[side]) for change in law.changes) for side in (0, 1))
    return (
        LAW_LENGTH
        + sum(map(compute_change_length, law.changes))
        + 1.0 * max(source_length - 1, 0) + 0.5 * max(result_length - 1, 0)
        + (STRESS_LENGTH if has_stress else 0)
        + sum(map(compute_term_length, terms))
    )


#| export
type Floats = NDArray[np.float64]
type Indices = NDArray[np.intp]
WRONG_WORD_COST = 0.5
SURPLUS, MISSING, WRONG = 0.6, 1.4, 0.7
KIND_WEIGHT = 0.5  # the share of the distance that is measured between kinds of sound


def remove_stress(form: Iterable[str]) -> Form:
    "The sounds of `form`, without stress marks or boundaries."
    return tuple(split_stress(segment)[1] for segment in remove_boundaries(attach_stress(form)))


def _get_kind(segment: str) -> str:
    kinds = KINDS
    return next((kind for name, kind in kinds.items() if name in get_features(segment)), "C")
KINDS={"vowel":"V","tone":"T","nasal":"N","liquid":"L","labial":"P","glide":"V"}


class Lexicon:
    "Pairs of a protoform and its reflex, encoded."

    def __init__(self, pairs: Iterable[tuple[Form, Form]], alphabet: Alphabet | None = None) -> None:
        self.pairs = [(attach_stress(protoform), remove_stress(reflex)) for protoform, reflex in pairs]
        self.alphabet = alphabet or Alphabet(segment for pair in self.pairs for form in pair for segment in form)
        self.protoforms = [self.alphabet.encode(protoform) for protoform, _ in self.pairs]
        self.reflexes = [self.alphabet.encode(reflex) for _, reflex in self.pairs]
        self._reflex_lengths = np.array([len(reflex) for reflex in self.reflexes], dtype=np.intp)
        self._alphabet_size = 0

    def _update_tables(self) -> None:
        segments, characters = self.alphabet.segments, self.alphabet.characters
        self._alphabet_size = len(segments)
        self._unstressed = {
            ord(character): None if segment == WORD_BREAK else characters[split_stress(segment)[1]]
            for character, segment in segments.items()
        }
        self._kinds = {ord(character): _get_kind(segment) for character, segment in segments.items()}
        self._kinds[ord(EDGE)] = EDGE
        self._reflex_kinds = split_words(join_words(self.reflexes).translate(self._kinds))

    def strip_stress(self, text: str) -> str:
        "The encoded `text` without stress or word breaks."
        if self._alphabet_size != len(self.alphabet.segments):
            self._update_tables()
        return text.translate(self._unstressed)

    def compute_costs(self, text: str, indices: Sequence[int]) -> Floats:
        "The cost of each word of `text`, as a derivation of the reflex at the corresponding index."
        text = self.strip_stress(text)
        words = split_words(text)
        matched = cpdist(words, [self.reflexes[index] for index in indices], scorer=LCSseq.similarity)
        kinds = split_words(text.translate(self._kinds))
        alike = cpdist(kinds, [self._reflex_kinds[index] for index in indices], scorer=LCSseq.similarity)
        surplus = np.fromiter(map(len, words), np.intp, len(words)) - alike
        costs = SURPLUS * surplus + MISSING * (self._reflex_lengths[indices] - alike) + WRONG * (alike - matched)
        return np.asarray(costs + np.where(costs > 0, WRONG_WORD_COST, 0), dtype=np.float64)


#| export
@dataclass(frozen=True, eq=False)
class Cascade:
    "Ordered laws, and the cost of each word of `lexicon` under them."

    lexicon: Lexicon
    laws: tuple[CompiledLaw, ...]
    word_costs: Floats
    law_length: float
    _stages: list[str] = field(repr=False)  # as far as they have been computed

    @classmethod
    def build(cls, lexicon: Lexicon, laws: Iterable[Law] = ()) -> Self:
        "The cascade of `laws`."
        text = join_words(lexicon.protoforms)
        empty = cls(lexicon, (), lexicon.compute_costs(text, range(len(lexicon.pairs))), 0, [text])
        return empty.splice(0, 0, laws)

    @cached_property
    def total_cost(self) -> float:
        "The cost of the words plus the length of the laws."
        return float(self.word_costs.sum()) + self.law_length

    def get_stage(self, position: int) -> str:
        "The text of all words before the law at `position`."
        while len(self._stages) <= position:
            self._stages.append(self.laws[len(self._stages) - 1].apply(self._stages[-1]))
        return self._stages[position]

    def compute_final_costs(self, words: Sequence[str], indices: Sequence[int], position: int) -> Floats:
        "The costs that the words at `indices` would have, if they were `words` before the law at `position`."
        text = join_words(words)
        for law in self.laws[position:]:
            text = law.apply(text)
        return self.lexicon.compute_costs(text, indices)

    def splice(self, start: int, stop: int, new_laws: Iterable[Law | CompiledLaw]) -> Self:
        "The cascade with `new_laws` in place of the laws from `start` to before `stop`."
        alphabet = self.lexicon.alphabet
        inserted = [law if isinstance(law, CompiledLaw) else CompiledLaw(law, alphabet) for law in new_laws]
        old_words, stages = split_words(self.get_stage(stop)), self._stages[: start + 1]
        for law in inserted:
            stages.append(law.apply(stages[-1]))
        words, costs = split_words(stages[-1]), self.word_costs.copy()
        if changed := [index for index, word in enumerate(words) if word != old_words[index]]:
            costs[changed] = self.compute_final_costs([words[index] for index in changed], changed, stop)
        added, removed = (sum(compute_law_length(law.law) for law in laws) for laws in (inserted, self.laws[start:stop]))
        laws = (*self.laws[:start], *inserted, *self.laws[stop:])
        return type(self)(self.lexicon, laws, costs, self.law_length + added - removed, stages)

    def find_position(self, law: CompiledLaw | None) -> int:
        "The position of this very `law`, or the end of the cascade if it has none."
        return next((index for index, other in enumerate(self.laws) if other is law), len(self.laws))

    def count_improved(self, other: Self) -> int:
        "The number of distinct protoforms that this cascade derives better than `other`."
        indices = np.flatnonzero(self.word_costs < other.word_costs - 1e-9)
        return len({self.lexicon.protoforms[index] for index in indices})

