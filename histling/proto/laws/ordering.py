#| export
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from histling.proto.laws.cascades import Cascade, Floats, Indices
from histling.proto.laws.classes import EDGE
from histling.proto.laws.engine import join_words, split_words


#| export
def _find_affected_words(cascade: Cascade, position: int) -> list[int]:
    "The indices of the words that the law at `position` would change at some stage."
    pattern, indices = cascade.laws[position].pattern, set()
    for stage in range(len(cascade.laws) + 1):
        text, index, offset = cascade.get_stage(stage), -1, 0
        for match in pattern.finditer(text):
            index, offset = index + text.count(EDGE, offset, match.start()), match.start()
            indices.add(index)
    return sorted(indices)


class PositionCosts(NamedTuple):
    "The costs of the words that one law affects, with the law at each position among the others."

    word_indices: list[int]
    costs: Floats  # positions by words


def compute_position_costs(cascade: Cascade, position: int) -> PositionCosts:
    "The costs with the law at `position` moved to each position in turn."
    indices = _find_affected_words(cascade, position)
    law, others = cascade.laws[position], cascade.laws[:position] + cascade.laws[position + 1 :]
    without = join_words([cascade.lexicon.protoforms[index] for index in indices])
    latest = law.apply(without)  # with the law at the current position
    pending, columns, rows = latest, list(range(len(indices))), [0] * len(indices)
    for row, other in enumerate(others, start=1):
        without, pending, law_first = other.apply(without), other.apply(pending), other.apply(latest)
        latest = law.apply(without)
        if latest != law_first:  # the two laws do not commute
            for column, (new, old) in enumerate(zip(split_words(latest), split_words(law_first), strict=True)):
                if new != old:
                    pending += new + EDGE
                    columns.append(column)
                    rows.append(row)
    costs = np.empty((len(cascade.laws), len(indices)))
    final_costs = cascade.lexicon.compute_costs(pending, [indices[column] for column in columns])
    for row, column, cost in zip(rows, columns, final_costs, strict=True):
        costs[row:, column] = cost
    return PositionCosts(indices, costs)


def move_law(cascade: Cascade, position: int, new_position: int) -> Cascade:
    "`cascade` with the law at `position` moved to `new_position`."
    return cascade.splice(position, position + 1, []).splice(new_position, new_position, [cascade.laws[position]])


def reorder_laws(cascade: Cascade) -> Cascade:
    "`cascade` after each law has moved to its best position."
    for law in cascade.laws:
        position = cascade.find_position(law)
        totals = compute_position_costs(cascade, position).costs.sum(axis=1)
        best = int(np.argmin(totals + 1e-6 * np.abs(np.arange(len(totals)) - position)))
        if best != position:
            cascade = min(cascade, move_law(cascade, position, best), key=lambda option: option.total_cost)
    return cascade
