#| export
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np

from histling.common.alignment import GAP, Alignment, align_pairs, align_sequences
from histling.proto.cognates import Form
from histling.proto.comparative.features import build_similarity_costs
from histling.proto.laws.cascades import Cascade, Floats, Indices, Lexicon, remove_stress
from histling.proto.laws.classes import EDGE, Bundle, get_features
from histling.proto.laws.engine import CompiledLaw, split_words
from histling.proto.laws.model import Environment, Replacement, build_law


#| export
def _list_replacements(columns: Alignment) -> set[tuple[str, str]]:
    replacements = {(upper, lower) for upper, lower in columns if upper != lower}
    for first, second in pairwise(columns):
        source, result = first[0] + second[0], first[1] + second[1]
        is_degemination = first[0] == second[0] and len(result) == 1
        if is_degemination or (result and first[0] != first[1] and second[0] != second[1]):
            replacements.add((source, result))
    return replacements


@lru_cache(maxsize=100_000)
def is_plausible(replacement: Replacement) -> bool:
    "Whether `replacement` avoids turning a vowel into a true consonant, or the reverse."
    before, after = ({*get_features(sound) for sound in form} for form in replacement)
    if not before or not after or ("vowel" in before) == ("vowel" in after):
        return True
    vowel, other = (before, after) if "vowel" in before else (after, before)
    if max(map(len, replacement)) > 1 and before & after & {"consonant"}:
        return True
    return bool(other & {"glide", "lateral"} or (other & {"palatal", "velar", "labial"} and "high" in vowel))


class Aligner:
    "Aligns the encoded words of a lexicon, and caches the replacements that each alignment suggests."

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self._cache: dict[tuple[str, str], set[tuple[str, str]]] = {}
        sounds = sorted(lexicon.alphabet.inventory)
        characters = [GAP, *(lexicon.alphabet.characters[sound] for sound in sounds)]
        matrix = build_similarity_costs([GAP, *sounds], [GAP, *sounds])
        self._costs = {
            upper: dict(zip(characters, row, strict=True)) for upper, row in zip(characters, matrix.tolist(), strict=True)
        }

    def suggest_replacements(self, cascade: Cascade, position: int) -> dict[Replacement, list[int]]:
        "The replacements that wrong words need at `position`, each with the indices of those words."
        words = split_words(self.lexicon.strip_stress(cascade.get_stage(position)))
        suggestions = defaultdict(list)
        for index in np.flatnonzero(cascade.word_costs).tolist():
            pair = words[index], self.lexicon.reflexes[index]
            if pair not in self._cache:
                self._cache[pair] = _list_replacements(align_sequences(*pair, self._costs))
            for replacement in self._cache[pair]:
                suggestions[replacement].append(index)
        decode = self.lexicon.alphabet.decode
        decoded = {(decode(source), decode(result)): suggestions[source, result] for source, result in sorted(suggestions)}
        return {replacement: indices for replacement, indices in decoded.items() if is_plausible(replacement)}


#| export
MAX_SITES = 1000  # of one replacement; of more, a sample is scored


@dataclass(frozen=True)
class Sites:
    "Spans of a stage's text, and the gain from a replacement at each."

    starts: Indices
    ends: Indices
    gains: Floats


def find_spans(law: CompiledLaw, text: str) -> list[tuple[int, int]]:
    "The start and end of each match of `law` in `text`."
    return [match.span() for match in law.pattern.finditer(text)]


def compute_gains(cascade: Cascade, position: int, edits: Sequence[tuple[int, int, str]]) -> Floats:
    "The fall in cost from each (start, end, new characters) of `edits`, made alone in the stage at `position`."
    text = cascade.get_stage(position)
    edges = np.flatnonzero(np.frombuffer(text.encode("utf-32-le"), np.uint32) == ord(EDGE))
    indices = np.searchsorted(edges, [start for start, _, _ in edits]) - 1
    bounds = zip((edges[indices] + 1).tolist(), edges[indices + 1].tolist(), strict=True)
    words = [
        text[word_start:start] + new + text[end:word_end]
        for (start, end, new), (word_start, word_end) in zip(edits, bounds, strict=True)
    ]
    return cascade.word_costs[indices] - cascade.compute_final_costs(words, indices.tolist(), position)


@lru_cache(maxsize=10_000)
def compile_replacement(replacement: Replacement, lexicon: Lexicon) -> CompiledLaw:
    "The law that makes `replacement` everywhere."
    return CompiledLaw(build_law([replacement], Environment()), lexicon.alphabet)


def score_sites(cascade: Cascade, position: int, replacements: Iterable[Replacement]) -> Sites:
    "The sites of all `replacements` in the stage at `position`."
    text, edits = cascade.get_stage(position), []
    for replacement in replacements:
        law = compile_replacement(replacement, cascade.lexicon)
        edits += [(start, end, law[text[start:end]]) for start, end in find_spans(law, text)]
    weight = 1.0
    if len(edits) > MAX_SITES:
        weight = len(edits) / MAX_SITES
        sample = np.random.default_rng(position).choice(len(edits), MAX_SITES, replace=False)
        edits = [edits[index] for index in sample]
    starts, ends = (np.array([edit[side] for edit in edits], dtype=np.intp) for side in (0, 1))
    return Sites(starts, ends, weight * compute_gains(cascade, position, edits))


#| export
def estimate_potentials(
    cascade: Cascade, position: int, suggestions: dict[Replacement, list[int]], max_words: int = 12
) -> dict[Replacement, float]:
    "For each replacement, what the words that suggest it could gain, judged on `max_words` of them."
    stage_words = split_words(cascade.get_stage(position))
    words, indices, groups, weights = [], [], [], []
    for number, (replacement, word_indices) in enumerate(suggestions.items()):
        law = compile_replacement(replacement, cascade.lexicon)
        sample = word_indices[:: -(-len(word_indices) // max_words)]
        for index in sample:
            word = stage_words[index]
            for start, end in find_spans(law, f"{EDGE}{word}{EDGE}"):
                words.append(word[: start - 1] + law[word[start - 1 : end - 1]] + word[end - 1 :])
                indices.append(index)
                groups.append(number)
                weights.append(len(word_indices) / len(sample))
    gains = cascade.word_costs[indices] - cascade.compute_final_costs(words, indices, position)
    best_gains: dict[tuple[int, int], float] = {}
    for key, gain in zip(zip(groups, indices, strict=True), (gains * weights).tolist(), strict=True):
        best_gains[key] = max(gain, best_gains.get(key, 0))
    potentials = [0.0] * len(suggestions)
    for (number, _), gain in best_gains.items():
        potentials[number] += gain
    return dict(zip(suggestions, potentials, strict=True))


#| export
_DIRECTION_FEATURES = frozenset(
    "vowel voice nasal long aspirated stop fricative affricate liquid glide high mid low front back round tense".split()
)


@lru_cache(maxsize=100_000)
def _describe_replacement(replacement: Replacement) -> tuple[tuple[str, ...], frozenset[str]]:
    "The major class of each sound of the source, and the features that the replacement adds and removes."
    source, result = replacement
    shape = tuple(min(get_features(sound) & {"vowel", "consonant", "tone"}, default="") for sound in source)
    before, after = ({*get_features(sound) for sound in form} & _DIRECTION_FEATURES for form in replacement)
    if len(source) == 2 and source[0] == source[1] and len(result) == 1:
        return shape, frozenset({"-geminate"})
    if not source or not result:
        return shape, frozenset()
    return shape, frozenset([*(f"+{name}" for name in after - before), *(f"-{name}" for name in before - after)])


@lru_cache(maxsize=100_000)
def get_shape(replacement: Replacement) -> tuple[tuple[str, ...], int]:
    "What parallel replacements have in common: the major classes of the source, and the result's length."
    return _describe_replacement(replacement)[0], len(replacement[1])


def are_parallel(first: Replacement, second: Replacement) -> bool:
    "Whether one law may make both replacements."
    (first_shape, first_moves), (second_shape, second_moves) = map(_describe_replacement, (first, second))
    if first[0] == second[0] or first_shape != second_shape or len(first[1]) != len(second[1]):
        return False
    is_geminate = "-geminate" in first_moves & second_moves
    if len(first[0]) > 1 and not is_geminate and all(a != b for a, b in zip(first[0], second[0], strict=True)):
        return False
    if first[1] == second[1]:
        return True
    is_exchange = first == second[::-1]
    return is_exchange or 2 * len(first_moves & second_moves) >= len(first_moves | second_moves) > 0


#| export
def score_replacements(
    cascade: Cascade, position: int, replacements: Sequence[Replacement], environment: Environment, stress: Bundle, caution: float = 1
) -> dict[Replacement, float]:
    "The gain from each of `replacements` at all its sites in `environment`."
    text, alphabet = cascade.get_stage(position), cascade.lexicon.alphabet
    sources = dict.fromkeys(source for source, _ in replacements)
    finder = CompiledLaw(build_law([(source, ()) for source in sources], environment, stress), alphabet)
    spans_by_source = defaultdict(list)
    unstressed = cascade.lexicon.strip_stress
    for start, end in find_spans(finder, text):
        spans_by_source[unstressed(text[start:end])].append((start, end))
    edits, numbers, weights = [], [], []
    for number, replacement in enumerate(replacements):
        spans = spans_by_source[alphabet.encode(replacement[0])]
        law, sample = compile_replacement(replacement, cascade.lexicon), spans[:: 1 + len(spans) // 60]
        edits += [(start, end, law[text[start:end]]) for start, end in sample]
        numbers += [number] * len(sample)
        weights += [len(spans) / max(len(sample), 1)] * len(sample)
    gains = compute_gains(cascade, position, edits) * weights
    gains = np.minimum(gains, caution * gains)
    groups = np.array(numbers, dtype=np.intp)
    totals, support = (np.bincount(groups, values, len(replacements)) for values in (gains, gains > 0))
    # A sequence that mends one word is a patch, while a single sound may follow its class on the evidence of one.
    is_patch = [len({*source}) > 1 or len(result) > 1 for source, result in replacements] & (support < 2)
    totals[is_patch] = 0
    return dict(zip(replacements, totals.tolist(), strict=True))


#| export
def predict_baseline(pairs: Sequence[tuple[Form, Form]], protoforms: Iterable[Form]) -> list[Form]:
    "Each of `protoforms`, with each sound replaced by its commonest reflex in `pairs`."
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    unstressed = [(remove_stress(protoform), remove_stress(reflex)) for protoform, reflex in pairs]
    for columns in align_pairs(unstressed, build_similarity_costs):
        for sound, reflex in columns:
            counts[sound][reflex] += 1
    reflexes = {sound: count.most_common(1)[0][0] for sound, count in counts.items()}
    return [
        tuple(reflex for sound in remove_stress(protoform) if (reflex := reflexes.get(sound, sound)) != GAP)
        for protoform in protoforms
    ]

