#| export
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray

from histling.proto.laws import cascades
from histling.proto.laws.cascades import Indices, compute_term_length
from histling.proto.laws.changes import Sites
from histling.proto.laws.classes import EDGE, Bundle
from histling.proto.laws.engine import TONE, Alphabet, build_boundary_pattern
from histling.proto.laws.model import (
    ANY_CONSONANTS,
    ANY_SEGMENTS,
    CONSONANT,
    SYLLABLE_BOUNDARY,
    VOWEL,
    WORD_EDGE,
    Environment,
    Sound,
    Term,
    build_class,
)
from histling.proto.laws.notation import Terms, Vocabulary


#| export
_CLASSES = """# V C N {C,#} {V,#} V[+front] V[-front] V[+back] V[+high] V[-high] V[+mid] V[+low] V[-low] V[+round]
V[+long] V[-long] V[+nasal] V[-nasal] V[+stress] V[-stress] ˈV V[+front,+high] V[+front,+mid] V[+back,+high]
[+front] [+front,+high] [+round] [+stop] [+fricative] [+affricate] [+obstruent] [+liquid] [+glide] [+sibilant]
[+sonorant] [+voice] [+continuant] [-nasal] C[+sonorant] C[+voice] C[-voice] C[+labial] C[+coronal] C[+velar]
C[+palatal] C[-nasal] C[-liquid] C[-glide] C[-coronal] C[+aspirated] [+stop,+voice] [+stop,-voice]
[+obstruent,+voice] {V,[+liquid]} {V,[+glide]}"""


@cache
def get_natural_classes() -> tuple[Term, ...]:
    "The classes from which environments are built."
    slots = [Vocabulary().parse_slots(text)[0] for text in _CLASSES.split()]
    return tuple(Term(tuple(term.sounds[0] for (term,) in slot)) for slot in slots)


@lru_cache(maxsize=256)
def _build_membership(alphabet: Alphabet, characters: str) -> tuple[list[Term], NDArray[np.float32]]:
    "The terms that match distinct sets of `characters`, and a matrix of character codes by terms."
    segments = (Term((Sound(sound),)) for sound in sorted(alphabet.inventory))
    terms: dict[frozenset[str], Term] = {}
    for term in sorted([*get_natural_classes(), *segments], key=compute_term_length):
        members = frozenset(characters).intersection(alphabet.get_members(term))
        is_disguised_segment = len(members) == 1 and not term.sounds[0].segment and term != WORD_EDGE
        if members and not is_disguised_segment:
            terms.setdefault(members, term)
    matrix = np.zeros((ord(max(characters)) + 1, len(terms)), np.float32)
    for column, members in enumerate(terms):
        matrix[list(map(ord, members)), column] = 1
    return list(terms.values()), matrix


#| export
def _find_next(is_stop: NDArray[np.bool_], is_left: bool) -> Indices:
    "For each gap between characters, the index of the nearest character on one side for which `is_stop` holds."
    size = len(is_stop)
    if is_left:
        indices = np.maximum.accumulate(np.where(is_stop, np.arange(size), 0))
        return np.concatenate([[size], indices, [size]])
    indices = np.minimum.accumulate(np.where(is_stop, np.arange(size), size)[::-1])[::-1]
    return np.concatenate([indices, [size, size]])


@dataclass(frozen=True)
class _StepGroup:
    "Steps that read the same character, such as the next one."

    steps: list[Terms]  # each in order of distance from the site
    matrix: NDArray[np.float32]  # character codes by steps
    codes: Indices  # by gap: the code of the character that is read
    next_gaps: Indices | None  # by gap: where a further step starts; None if none may follow


def _build_step_groups(text: str, alphabet: Alphabet, is_left: bool) -> list[_StepGroup]:
    terms, matrix = _build_membership(alphabet, "".join(sorted(set(text))))
    codes = np.frombuffer(f"{text}\0".encode("utf-32-le"), np.uint32).astype(np.intp)  # code 0 matches no term

    def select(*classes: Term) -> NDArray[np.bool_]:
        table = np.zeros(ord(max(alphabet.segments)) + 1, bool)
        table[[ord(character) for term in classes for character in alphabet.get_members(term)]] = True
        return table[codes]

    def build_group(indices: Indices, before: Terms, after: Terms, allowed: NDArray[np.bool_]) -> _StepGroup:
        inside = np.zeros(len(matrix))
        inside[codes[allowed]] = 1
        columns = np.flatnonzero((inside @ matrix > 0) & ((1 - inside) @ matrix == 0))
        is_end = (indices == len(text)) | select(WORD_EDGE)[indices]
        next_gaps = np.where(is_end, len(text) + 1, indices if is_left else indices + 1)
        steps = [(*before, terms[column], *after) for column in columns]
        return _StepGroup(steps, matrix[:, columns], codes[indices], None if ANY_SEGMENTS in before else next_gaps)

    is_tone, is_edge = select(TONE), select(WORD_EDGE)
    is_vowel_or_edge = select(VOWEL) | is_edge
    groups = [
        build_group(_find_next(~is_tone[:-1], is_left), (), (), ~is_tone),
        build_group(_find_next(is_vowel_or_edge[:-1], is_left), (ANY_CONSONANTS,), (), is_vowel_or_edge),
    ]
    if is_tone.any() and is_left:
        initials = np.minimum(_find_next(is_edge[:-1], is_left) + 1, len(text))
        initials[initials >= np.arange(len(initials))] = len(text)
        groups.append(build_group(initials, (ANY_SEGMENTS,), (WORD_EDGE,), ~is_tone & ~is_edge))
    elif is_tone.any():
        groups.append(build_group(_find_next((is_tone | is_edge)[:-1], is_left), (ANY_SEGMENTS,), (), is_tone))
    if not is_left:
        boundaries = np.zeros(len(text) + 2, np.intp)
        boundaries[[match.start() for match in regex.finditer(build_boundary_pattern(alphabet), text)]] = 1
        groups.append(_StepGroup([(SYLLABLE_BOUNDARY,)], np.array([[0], [1]], np.float32), boundaries, None))
    return groups


#| export
MAX_TWO_STEP_CONTEXTS = 50  # of each side


class _Contexts(NamedTuple):
    paths: list[tuple[int, ...]]  # each a sequence of step numbers
    lengths: NDArray[np.float32]
    matches: NDArray[np.float32]  # sites by contexts


class _Side:
    "The steps that lead away from the sites in one direction."

    def __init__(self, text: str, alphabet: Alphabet, is_left: bool) -> None:
        self.groups = _build_step_groups(text, alphabet, is_left)
        self.steps = [step for group in self.groups for step in group.steps]
        self.next_gaps = [group.next_gaps for group in self.groups for _ in group.steps]
        self.lengths = np.array([sum(map(compute_term_length, step)) for step in self.steps], np.float32)

    def match_steps(self, gaps: Indices) -> NDArray[np.float32]:
        "A matrix of `gaps` by steps: 1 where the step can be taken."
        return np.hstack([group.matrix[group.codes[gaps]] for group in self.groups])

    def list_contexts(self, gaps: Indices, gains: NDArray[np.float32], min_gain: float) -> _Contexts:
        "The empty context, and the contexts of one or two steps that could yield `min_gain`."
        first, benefits, losses = self.match_steps(gaps), np.maximum(gains, 0), np.maximum(-gains, 0)
        is_useful = benefits @ first - self.lengths >= min_gain
        singles = np.flatnonzero(is_useful)
        paths = [(), *((step,) for step in singles.tolist())]
        columns = [np.ones((len(gaps), 1), np.float32), first[:, singles]]
        for group in self.groups:
            nears = np.array([step for step in singles if self.next_gaps[step] is group.next_gaps], np.intp)
            if group.next_gaps is None or not len(nears):
                continue
            near, far = first[:, nears], self.match_steps(group.next_gaps[gaps])
            benefit, loss = ((near.T * weights) @ far for weights in (benefits, losses))
            lengths = self.lengths[nears, None] + self.lengths
            avoids_loss = (losses @ near)[:, None] - loss > self.lengths
            scores = np.where(avoids_loss & (benefit - lengths >= min_gain), benefit - 0.4 * loss - lengths, -np.inf)
            best = np.argsort(-scores, axis=None, kind="stable")[:MAX_TWO_STEP_CONTEXTS]
            rows, fars = np.unravel_index(best[np.isfinite(scores.flat[best])], scores.shape)
            paths += zip(nears[rows].tolist(), fars.tolist(), strict=True)
            columns.append(near[:, rows] * far[:, fars])
        step_lengths = self.lengths.tolist()
        path_lengths = np.array([sum(step_lengths[step] for step in path) for path in paths], np.float32)
        return _Contexts(paths, path_lengths, np.hstack(columns))

    def extend_path(self, path: tuple[int, ...], gaps: Indices, gains: NDArray[np.float32]) -> tuple[float, int]:
        "The most that one more step adds to the net gain of the sites that match `path`, and that step."
        for step in path:
            if (next_gaps := self.next_gaps[step]) is None:
                return 0, 0
            gaps = next_gaps[gaps]
        improvements = gains @ self.match_steps(gaps) - self.lengths - gains.sum()
        return float(improvements.max()), int(improvements.argmax())

    def get_terms(self, path: tuple[int, ...]) -> Terms:
        "The terms of `path`, in order of distance from the site."
        return tuple(term for step in path for term in self.steps[step])


#| export
_STRESS_CONDITIONS = [("+primary",), ("-stress",), ("+stress",), ("-primary",), ("+secondary",)]


class Condition(NamedTuple):
    "Where a change should apply, and its estimated gain there less the condition's length."

    gain: float
    environment: Environment
    stress: Bundle


class ContextSearch:
    "Finds conditions for changes in one stage of a cascade."

    def __init__(self, text: str, alphabet: Alphabet) -> None:
        self._left, self._right = _Side(text, alphabet, is_left=True), _Side(text, alphabet, is_left=False)
        self._alphabet = alphabet
        self._codes = np.frombuffer(text.encode("utf-32-le"), np.uint32)
        self._next_vowels = _find_next(self._select(VOWEL, self._codes), is_left=False)

    def _select(self, term: Term, codes: NDArray[np.uint32]) -> NDArray[np.bool_]:
        return np.isin(codes, [ord(character) for character in self._alphabet.get_members(term)], kind="table")

    def _search(self, starts: Indices, ends: Indices, gains: NDArray[np.float32], min_gain: float) -> Condition:
        left, right = self._left.list_contexts(starts, gains, min_gain), self._right.list_contexts(ends, gains, min_gain)
        net_gains = (left.matches.T * gains) @ right.matches - left.lengths[:, None] - right.lengths
        row, column = np.unravel_index(net_gains.round(3).argmax(), net_gains.shape)
        left_path, right_path, gain = left.paths[row], right.paths[column], float(net_gains[row, column])
        inside = np.flatnonzero(left.matches[:, row] * right.matches[:, column])
        left_gain, left_step = self._left.extend_path(left_path, starts[inside], gains[inside])
        right_gain, right_step = self._right.extend_path(right_path, ends[inside], gains[inside])
        if left_gain > max(right_gain, 0):
            left_path, gain = (*left_path, left_step), gain + left_gain
        elif right_gain > 0:
            right_path, gain = (*right_path, right_step), gain + right_gain
        return Condition(gain, Environment(self._left.get_terms(left_path)[::-1], self._right.get_terms(right_path)), ())

    def find_condition(self, sites: Sites, min_gain: float = 0) -> Condition:
        "The best condition for `sites`. Contexts that cannot yield `min_gain` are not tried."
        is_relevant = sites.gains != 0
        starts, ends, gains = sites.starts[is_relevant], sites.ends[is_relevant], sites.gains[is_relevant].astype(np.float32)
        best = self._search(starts, ends, gains, min_gain)
        vowels = self._next_vowels[starts]
        if not len(vowels) or (vowels >= ends).any():
            return best
        masks = {stress: self._select(build_class(*stress), self._codes[vowels]) for stress in _STRESS_CONDITIONS}
        promise = {stress: np.maximum(gains, 0.25 * gains)[mask].sum() for stress, mask in masks.items() if not mask.all()}
        for stress in sorted(promise, key=lambda stress: -promise[stress])[:2]:
            mask, bound = masks[stress], max(best.gain + cascades.STRESS_LENGTH, min_gain)
            if np.maximum(gains[mask], 0).sum() > bound:
                gain, environment, _ = self._search(starts[mask], ends[mask], gains[mask], bound)
                if gain - cascades.STRESS_LENGTH > best.gain:
                    best = Condition(gain - cascades.STRESS_LENGTH, environment, stress)
        return best

