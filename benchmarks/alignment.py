"""How many lemma links are right on four treebanks, and how many content words keep one.

Run: python benchmarks/alignment.py
"""

import random
from collections import Counter, defaultdict
from typing import NamedTuple

import pandas as pd

from histling.change.corpora.files import SourceFile
from histling.change.corpora.formats.conllu import read_conllu
from histling.change.corpora.spelling import WORD, fold_word
from histling.change.uses.lemma_alignment import align_lemmas, filter_plausible_forms
from histling.common.inputs import read_text
from histling.datasets import locate

CONTENT_TAGS = {"NOUN", "PROPN", "VERB", "ADJ", "ADV"}


class GoldLink(NamedTuple):
    lemma: str
    start: int
    end: int
    is_content: bool


class PredictedLink(NamedTuple):
    lemma: str
    form: str
    is_correct: bool
    is_content: bool


def read_gold_links(path):
    """Each sentence as written, with its links."""
    rows = (line.split("\t") for line in read_text(path).split("\n"))
    tags = (cells[3] for cells in rows if cells[0].isdigit())
    for sentence in read_conllu(SourceFile(path)):
        columns = zip(sentence.lemmas.split(" "), sentence.spans[::2], sentence.spans[1::2], strict=True)
        links = [GoldLink(lemma, start, end, next(tags) in CONTENT_TAGS) for lemma, start, end in columns]
        yield sentence.text, [link for link in links if WORD.search(link.lemma)]


def corrupt_sentence(text, links, rate, rng):
    """Drop words from either side, and split and merge lemmas, each at a quarter of `rate`."""
    corrupted = []
    for link in links:
        edit = rng.choice(["drop lemma", "drop word", "split", "merge"]) if rng.random() < rate else None
        if edit == "drop lemma":
            continue
        if edit == "drop word":
            text = text[: link.start] + " " * (link.end - link.start) + text[link.end :]
        if edit == "split" and len(link.lemma) > 3:
            middle = len(link.lemma) // 2
            corrupted.append(link._replace(lemma=link.lemma[:middle]))
            corrupted.append(link._replace(lemma=link.lemma[middle:], is_content=False))
        elif edit == "merge" and corrupted:
            previous = corrupted.pop()
            is_content = previous.is_content or link.is_content
            corrupted.append(GoldLink(previous.lemma + link.lemma, previous.start, link.end, is_content))
        else:
            corrupted.append(link)
    return text, corrupted


def predict_links(text, gold_links):
    """The link that the alignment gives each lemma, if any."""
    alignment, offset = align_lemmas(text, " ".join(link.lemma for link in gold_links)), 0
    for gold in gold_links:
        spans = [span for (start, _), span in alignment.items() if offset <= start < offset + len(gold.lemma)]
        if spans:
            (start, _), (_, end) = spans[0], spans[-1]
            is_correct = start < gold.end and gold.start < end
            yield PredictedLink(
                fold_word(gold.lemma), fold_word(text[start:end]), is_correct, gold.is_content
            )
        offset += len(gold.lemma) + 1


def measure_links(path, rate, seed=0):
    rng, predicted, content_count = random.Random(seed), [], 0
    for sentence in read_gold_links(path):
        text, links = corrupt_sentence(*sentence, rate, rng)
        # A dropped word cannot be found.
        links = [
            link if text[link.start : link.end].strip() else link._replace(is_content=False) for link in links
        ]
        content_count += sum(link.is_content for link in links)
        predicted += predict_links(text, links)
    form_counts = defaultdict(Counter)
    for link in predicted:
        form_counts[link.lemma][link.form] += 1
    plausible_forms = {lemma: filter_plausible_forms(lemma, counts) for lemma, counts in form_counts.items()}
    kept = [link for link in predicted if link.form in plausible_forms[link.lemma]]

    def compute_recall(links):
        return sum(link.is_correct and link.is_content for link in links) / content_count

    return {
        "links kept": len(kept),
        "right": sum(link.is_correct for link in kept) / len(kept),
        "content words kept": compute_recall(kept),
        "content words before the filters": compute_recall(predicted),
    }


if __name__ == "__main__":
    paths = sorted(locate("ud").glob("*.conllu*"))
    rows = {
        (path.name.partition("-")[0], rate): measure_links(path, rate) for path in paths for rate in (0, 0.1)
    }
    print(pd.DataFrame(rows).T.rename_axis(["treebank", "damaged"]).round(4).to_string())
