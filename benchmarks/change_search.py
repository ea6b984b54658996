"""Time the command line on the State of the Union addresses, from an empty cache, and check the two-pass search.

    python benchmarks/change_search.py [--keep DIR]

Time is by the clock, so the machine should be quiet. The corpus is too small to need a first pass. The check forces one,
at 20 uses a period, and compares its top words with those of the full search.
"""

import argparse
import os
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from huggingface_hub.constants import HF_HOME

import histling as hl
from histling.change.scoring.methods import METHODS
from histling.datasets import locate

PERIODS = "1790-1860,1946-2026"
WORDS = "energy,intelligence,power,union,economy,security,year,water,peace,day"


def time_command(label, directory, *options):
    command = [Path(sys.executable).with_name("histling"), "change", locate("sotu"), "--periods", PERIODS]
    environment, started = (
        os.environ | {"HF_HOME": HF_HOME, "XDG_CACHE_HOME": str(directory)},
        time.perf_counter(),
    )
    subprocess.run([*command, *options, "--out", directory], env=environment, check=True, capture_output=True)
    print(f"{label}: {time.perf_counter() - started:.0f} s", flush=True)


def check_first_pass(cache):
    corpus = hl.read_corpus(locate("sotu"), periods=PERIODS)
    full = hl.ChangeDetector(cache=cache).fit(corpus)
    METHODS["default"] = replace(METHODS["default"], max_first_pass_uses=0)
    staged = hl.ChangeDetector(cache=cache).fit(corpus)
    full_count, staged_count = (
        sum(len(evidence.uses) for evidence in detector.evidence_.values()) for detector in (full, staged)
    )
    print(
        f"{len(full.scores_):,} words, {full_count:,} uses. Two passes read {staged_count / full_count:.0%} of them."
    )
    for count in (20, 50, 100):
        print(
            f"Of the leading {count}, they find {len({*full.scores_.word[:count]} & {*staged.scores_.word[:count]})}."
        )
    on_disk = sum(path.stat().st_size for path in cache.iterdir())
    print(f"The cache takes {on_disk / full_count:.0f} bytes a use.")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(
        "--keep", type=Path, help="a new directory in which to leave the reports and the caches"
    )
    with TemporaryDirectory() as temporary_directory:
        directory = parser.parse_args().keep or Path(temporary_directory)
        time_command("Ten words, scaled", directory / "ten", "--words", WORDS)
        time_command("The whole vocabulary", directory / "all")
        time_command("The whole vocabulary again, from the cache", directory / "all")
        check_first_pass(directory / "all/histling/readings")


if __name__ == "__main__":
    main()
