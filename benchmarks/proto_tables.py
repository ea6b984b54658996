"""The cognate tables that the benchmarks share, and a cache of results."""

import json
from functools import cache

from histling import read_cognates
from histling.common.cache import compute_digest, get_cache_directory
from histling.common.outputs import write_atomically
from histling.common.version import VERSION
from histling.datasets import locate
from histling.proto.ensemble.folds import get_split_indices, get_training_sets
from histling.proto.neural.recipes import build_default_recipe

LARGE = {
    "sinitic": "Middle Chinese",
    "romance_phon": "Latin",
    "romance_orth": "Latin",
    "wikihan": "Middle Chinese",
}
# The eight best-attested descendants of each. The dictionary also cites outside languages, and with its 38 sparse
# columns one fold of CorPaR had not ended after five minutes.
CHUUKIC = "woleaian chuukese puluwatese saipancarolinian puloannan satawalese mortlockese saipancaroliniant"
MICRONESIAN = "chuukese woleaian puluwatese saipancarolinian kosraean pohnpeian marshallese gilbertese"
SMALL = {
    "bai": ("bai", "ProtoBai", ""),
    "purus": ("purus", "ProtoPurus", ""),
    "micronesian": ("mcd", "protomicronesian", MICRONESIAN),
    "chuukic": ("mcd", "protochuukic", CHUUKIC),
    "romance_200": ("romance_phon", "Latin", ""),
}
OTHER = {"panoan": "Proto-Panoan", "takanan": "ProtoTakana"}


@cache
def read_known(name):
    "The sets that have a protoform. `romance_200` is the first 200 training rows."
    dataset, proto, languages = SMALL.get(name) or (name, (LARGE | OTHER)[name], "")
    table = get_training_sets(read_cognates(locate(dataset), proto, languages=languages.split()))
    return table.take(get_split_indices(table, "train")[:200]) if name == "romance_200" else table


def compute_cached(function, *arguments):
    "A function's result, kept in the cache directory for as long as the default recipe stays the same."
    name = compute_digest(VERSION, build_default_recipe(200), function.__name__, arguments)
    if not (path := get_cache_directory() / "runs" / f"{function.__name__}-{name}.json").exists():
        result = function(*arguments)
        with write_atomically(path) as temporary_path:
            temporary_path.write_text(json.dumps(result), "utf-8")
    return json.loads(path.read_text("utf-8"))
