"""Print the held-out accuracy of the sound-law search, and the time to apply a cascade.

    python benchmarks/laws.py                    # everything: about two minutes
    python benchmarks/laws.py french --show      # one row, with its laws

french     Latin to French (FLLex)
spanish    Latin to Spanish: the first 1,500 pairs of romance_phon
simulated  twenty families, each a daughter of ten laws and 300 words
apply      200 laws on 5,000 words
others     other families, 600 words of one daughter each, on which no setting was chosen

The held-out fifth is that of SoundLaws(seed=0). The settings were chosen on the other four fifths of French and
Spanish, and on simulated families with seeds from 100. `laws` counts the final cascade, which has seen all words.
"""

import argparse
import time
from dataclasses import replace
from random import Random
from unicodedata import normalize

import pandas as pd

from histling import SoundLaws, read_cognates
from histling.datasets import locate
from histling.proto.cognates import CognateSet, CognateTable
from histling.proto.laws.classes import get_features
from histling.proto.simulation import get_common_laws, simulate_family

OTHERS = [
    ("romance_phon", "Latin", "Portuguese"),
    ("romance_phon", "Latin", "Romanian"),
    ("sinitic", "Middle Chinese", "Guangzhou"),
    ("bai", "ProtoBai", "Jinxing"),
    ("purus", "ProtoPurus", "Yine"),
]


def select_language(table, language, max_count=None):
    "A table of the first `max_count` sets that have a protoform and a reflex in `language`."
    sets = [entry for entry in table.sets if entry.protoform and language in entry.reflexes][:max_count]
    sets = [replace(entry, reflexes={language: entry.reflexes[language]}) for entry in sets]
    return CognateTable(table.proto, (language,), tuple(sets))


def read_french():
    sets = []
    for number, line in enumerate(locate("fllex").read_text("utf-8").split("\n"), start=1):
        if pair := normalize("NFC", line.partition("$")[0].strip()):
            latin, french = (tuple(form.split()) for form in pair.split(",")[:2])
            sets.append(CognateSet(str(number), latin, {"French": french}))
    return CognateTable("Latin", ("French",), tuple(sets))


def read_daughter(dataset, proto, language, max_count):
    return select_language(read_cognates(locate(dataset), proto), language, max_count)


def measure_search(name, table, show):
    "The row for one daughter."
    wall_start, cpu_start = time.perf_counter(), time.process_time()
    model = SoundLaws().fit(table)
    times = {"seconds": time.perf_counter() - wall_start, "cpu_seconds": time.process_time() - cpu_start}
    if show:
        print(model.to_text())
    row = model.accuracy_.iloc[0]
    return {
        "family": name,
        "words": row["word_count"],
        "laws": row["law_count"],
        "exact": row["accuracy"],
        "baseline": row["baseline_accuracy"],
        "wrong_segments": row["edit_distance"],
    } | times


def measure_simulated(show):
    rows = []
    for seed in range(20):
        table = simulate_family(300, 2, n_laws=10, unknown=0, loss=0, borrowing=0, seed=seed).table
        rows.append(measure_search("", select_language(table, table.languages[0]), show))
    frame = pd.DataFrame(rows).drop(columns="family")
    print(
        f"Simulated: {(frame['exact'] >= 0.97).sum()} of {len(frame)} families reach 97%, "
        f"the lowest has {frame['exact'].min():.1%}, and the longest cascade {frame['laws'].max()} laws."
    )
    return {"family": "Simulated (mean of 20)", **frame.mean()}


def measure_application():
    table = select_language(simulate_family(5000, 2, unknown=0, loss=0).table, "Aldic")
    laws = Random(0).choices(get_common_laws(), k=200)
    get_features("a")  # loads PanPhon's table
    wall_start, cpu_start = time.perf_counter(), time.process_time()
    SoundLaws(rules="\n".join(map(str, laws))).fit(table).predict(table)
    print(
        f"Reading 200 laws, applying them to 5,000 words and scoring them: {time.perf_counter() - wall_start:.2f} s "
        f"({time.process_time() - cpu_start:.2f} s of CPU)."
    )


def main():
    names = ["french", "spanish", "simulated", "apply", "others"]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", choices=names)
    parser.add_argument("--show", action="store_true", help="print the laws")
    arguments, rows = parser.parse_args(), []
    parts, show = arguments.parts or names, arguments.show
    if "french" in parts:
        rows.append(measure_search("Latin to French", read_french(), show))
    if "spanish" in parts:
        rows.append(
            measure_search("Latin to Spanish", read_daughter("romance_phon", "Latin", "Spanish", 1500), show)
        )
    if "simulated" in parts:
        rows.append(measure_simulated(show))
    for dataset, proto, language in OTHERS if "others" in parts else []:
        rows.append(
            measure_search(f"{proto} to {language}", read_daughter(dataset, proto, language, 600), show)
        )
    if rows:
        print(pd.DataFrame(rows).round(3).to_string(index=False))
    if "apply" in parts:
        measure_application()


if __name__ == "__main__":
    main()
