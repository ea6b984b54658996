#| export
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import NamedTuple

import numpy as np

from histling.proto.laws.cascades import Cascade, compute_change_length
from histling.proto.laws.changes import (
    Aligner,
    are_parallel,
    estimate_potentials,
    get_shape,
    score_replacements,
    score_sites,
)
from histling.proto.laws.contexts import Condition, ContextSearch
from histling.proto.laws.engine import CompiledLaw
from histling.proto.laws.model import Law, Replacement, build_law, get_replacements


#| export
MIN_WORDS = 2  # distinct protoforms that a law must improve
MAX_REPLACEMENTS = 60  # for which an environment is sought at one position
POSITION_COUNT = 4  # at which laws are proposed in one round, besides the end


class LawBuilder:
    "Builds laws for insertion at one position of a cascade."

    def __init__(self, cascade: Cascade, position: int, aligner: Aligner, caution: float) -> None:
        self.cascade, self.position, self.caution = cascade, position, caution
        self.suggestions = aligner.suggest_replacements(cascade, position)
        self._contexts = ContextSearch(cascade.get_stage(position), cascade.lexicon.alphabet)
        self._by_shape = defaultdict(list)
        for replacement in self.suggestions:
            self._by_shape[get_shape(replacement)].append(replacement)

    def find_condition(self, replacements: Sequence[Replacement], min_gain: float) -> Condition:
        "The best condition for making all `replacements`."
        sites = score_sites(self.cascade, self.position, replacements)
        cautious_sites = replace(sites, gains=np.minimum(sites.gains, self.caution * sites.gains))
        return self._contexts.find_condition(cautious_sites, min_gain)

    def complete_law(self, replacements: Sequence[Replacement], condition: Condition) -> Law:
        "The law of those `replacements`, and of any parallel ones, that pay under `condition`."
        _, environment, stress = condition
        others = self._by_shape[get_shape(replacements[0])]
        candidates = list(dict.fromkeys([*replacements, *(other for other in others if are_parallel(replacements[0], other))]))
        if len(candidates) == 1:
            return build_law(replacements, environment, stress)
        gains = score_replacements(self.cascade, self.position, candidates, environment, stress, self.caution)
        by_source: dict[tuple[str, ...], Replacement] = {}
        for replacement in sorted(gains, key=lambda replacement: -gains[replacement]):
            change = build_law([replacement], environment).changes[0]
            if gains[replacement] > compute_change_length(change) or not by_source:
                by_source.setdefault(replacement[0], replacement)
        return build_law(by_source.values(), environment, stress)

    def propose_laws(self, min_gain: float) -> Iterator[Law]:
        "A law for each promising replacement, if it could gain `min_gain`."
        # A sequence that becomes a sequence is often two changes, so those are tried only late in the search.
        frequent = {
            replacement: indices
            for replacement, indices in self.suggestions.items()
            if len(indices) >= max(MIN_WORDS, min_gain / 3) and (min_gain < 6 or min(map(len, replacement)) < 2)
        }
        potentials = estimate_potentials(self.cascade, self.position, frequent)
        for replacement in sorted(potentials, key=lambda key: -potentials[key])[:MAX_REPLACEMENTS]:
            if potentials[replacement] >= min_gain:
                condition = self.find_condition([replacement], min_gain)
                if condition.gain >= min_gain:
                    yield self.complete_law([replacement], condition)


#| export
class Proposal(NamedTuple):
    "A law to insert before the law at `position`."

    gain: float
    position: int
    law: CompiledLaw


@dataclass(frozen=True)
class Search:
    "The settings and caches that the edits share."

    aligner: Aligner
    random: Random
    caution: float = 1

    def compute_gain(self, old: Cascade, new: Cascade) -> float:
        "The fall in total cost from `old` to `new`, with each word's loss multiplied by `caution`."
        harm = float(np.maximum(new.word_costs - old.word_costs, 0).sum())
        return round(old.total_cost - new.total_cost - (self.caution - 1) * harm, 6)

    def refit_law(self, cascade: Cascade, position: int, replacements: Sequence[Replacement]) -> Cascade:
        "`cascade` with the best law for `replacements` inserted at `position`."
        builder = LawBuilder(cascade, position, self.aligner, self.caution)
        law = builder.complete_law(replacements, builder.find_condition(replacements, min_gain=1))
        return cascade.splice(position, position, [law])

    def choose_best(self, base: Cascade, options: Sequence[Cascade]) -> Cascade:
        "Of `base` and the `options` that improve enough of its words, the first with the highest gain."
        supported = [option for option in options if option.count_improved(base) >= MIN_WORDS]
        return max([base, *supported], key=lambda option: self.compute_gain(base, option))


def propose_additions(cascade: Cascade, search: Search, min_gain: float) -> list[Proposal]:
    "The new laws that gain more than `min_gain`, best first."
    size, proposals = len(cascade.laws), []
    positions = {int(size * (part + search.random.random()) / POSITION_COUNT) for part in range(POSITION_COUNT)}
    for position in sorted({*positions, size}, reverse=True):
        builder = LawBuilder(cascade, position, search.aligner, search.caution)
        for law in dict.fromkeys(builder.propose_laws(0.6 * (min_gain + 2))):
            compiled = CompiledLaw(law, cascade.lexicon.alphabet)
            gain = search.compute_gain(cascade, cascade.splice(position, position, [compiled]))
            if gain > min_gain:
                proposals.append(Proposal(gain, position, compiled))
    return sorted(proposals, key=lambda proposal: -proposal.gain)


def add_laws(cascade: Cascade, search: Search, min_gain: float) -> Cascade:
    "`cascade` with new laws that each gain more than `min_gain`."
    successors = [*cascade.laws, None]
    for gain, old_position, law in propose_additions(cascade, search, min_gain):
        position = cascade.find_position(successors[old_position])
        extended = cascade.splice(position, position, [law])
        is_supported = extended.count_improved(cascade) >= MIN_WORDS
        if is_supported and search.compute_gain(cascade, extended) > max(min_gain, 0.6 * gain):
            cascade = extended
    return cascade


#| export
def revise_laws(cascade: Cascade, search: Search, relocate: bool = False) -> Cascade:
    "`cascade` with each law refitted or dropped. With `relocate`, it is refitted at a random position."
    for law in cascade.laws:
        position, (replacements, _) = cascade.find_position(law), get_replacements(law.law)
        reduced, options = cascade.splice(position, position + 1, []), [cascade]
        if replacements:
            new_position = search.random.randint(0, len(reduced.laws)) if relocate else position
            options.append(search.refit_law(reduced, new_position, replacements))
        cascade = search.choose_best(reduced, options)
    return cascade


def drop_laws(cascade: Cascade, search: Search) -> Cascade:
    "`cascade` without any law that does not pay for its length, or that improves only one word."
    while True:
        size = len(cascade.laws)
        for law in cascade.laws:
            position = cascade.find_position(law)
            cascade = search.choose_best(cascade.splice(position, position + 1, []), [cascade])
        if len(cascade.laws) == size:
            return cascade


#| export
def _could_merge(first: Law, second: Law) -> bool:
    (replacements, _), (others, _) = get_replacements(first), get_replacements(second)
    if not replacements or not others or len(replacements[0][0]) != len(others[0][0]):
        return False
    if set(replacements) & set(others):
        return True
    is_parallel = any(are_parallel(replacement, other) for replacement in replacements for other in others)
    return is_parallel and first.environments == second.environments


def merge_laws(cascade: Cascade, search: Search) -> Cascade:
    "`cascade` with each law merged into a later one, where that pays."
    for law in cascade.laws:
        first = cascade.find_position(law)
        later = range(first + 1, len(cascade.laws))
        if partners := [index for index in later if _could_merge(law.law, cascade.laws[index].law)]:
            second = search.random.choice(partners)
            pooled = dict([*get_replacements(cascade.laws[second].law)[0], *get_replacements(law.law)[0]])
            reduced = cascade.splice(second, second + 1, []).splice(first, first + 1, [])
            options = [search.refit_law(reduced, index, [*pooled.items()]) for index in {first, second - 1}]
            cascade = search.choose_best(reduced, [cascade, *options])
    return cascade


def split_laws(cascade: Cascade, search: Search) -> Cascade:
    "`cascade` with the leading replacements of each law given laws of their own, where that pays."
    for law in cascade.laws:
        replacements, stress = get_replacements(law.law)
        for replacement in replacements[:3]:
            if others := tuple(other for other in replacements if other != replacement):
                position, environment = cascade.find_position(law), law.law.environments[0]
                reduced = cascade.splice(position, position + 1, [build_law(others, environment, stress)])
                separated = search.refit_law(reduced, position, [replacement])
                if search.choose_best(reduced, [cascade, separated]) is separated:
                    cascade, law, replacements = separated, reduced.laws[position], others
    return cascade

