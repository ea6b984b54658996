#| export
from collections.abc import Collection, Iterable
from functools import cache, lru_cache
from unicodedata import normalize

from histling.proto.cognates import WORD_BREAK
from histling.proto.comparative.features import get_feature_vector, load_feature_table, split_panphon_segments
from histling.proto.segments import sound_class


#| export
_PANPHON_NAMES = {
    **{"syl": "syllabic", "son": "sonorant", "cons": "consonantal", "cont": "continuant", "lat": "lateral"},
    **{"nas": "nasal", "strid": "strident", "voi": "voice", "sg": "aspirated", "cg": "glottalized"},
    **{"ant": "anterior", "cor": "coronal", "distr": "distributed", "lab": "labial", "hi": "high"},
    **{"lo": "low", "back": "back", "round": "round", "tense": "tense", "long": "long", "delrel": "delrel"},
}
_LETTERS_BY_FEATURE = {
    "liquid": "lɫɭʎʟɺrɾɹɻɽʀʁ",
    "rhotic": "rɾɹɻɽʀʁ",
    "glide": "jwɥɰ",
    "front": "iyɪʏeøɛœæjɥ",
    "central": "ɨʉɘɵəɜɞɐa",
    "palatal": "cɟɲçʝʎjɥɕʑʃʒ",
    "velar": "kɡŋxɣɰ",
    "uvular": "qɢɴχʁʀ",
    "glottal": "ʔhɦ",
    "sibilant": "szʃʒʂʐɕʑ",
}
STRESS_FEATURES = {"": set(), "ˈ": {"stress", "primary"}, "ˌ": {"stress", "secondary"}}
FEATURES = frozenset(
    [*_PANPHON_NAMES.values(), *_LETTERS_BY_FEATURE, "stress", "primary", "secondary", "edge"]
    + ["vowel", "consonant", "tone", "stop", "fricative", "affricate", "obstruent", "mid", "dorsal"]
)
EDGE = "\n"  # the segment before and after every word


#| export
def split_stress(segment: str) -> tuple[str, str]:
    "The stress mark of `segment` (empty if it has none), and the segment without it."
    return (segment[0], segment[1:]) if segment[0] in "ˈˌ" and len(segment) > 1 else ("", segment)


def _get_phonetic_features(sound: str) -> set[str]:
    text = normalize("NFD", sound)
    parts = split_panphon_segments(text)[0]
    is_affricate = len(parts) == 2 and parts[0][0] in "td" and parts[1][0] in _LETTERS_BY_FEATURE["sibilant"]
    if is_affricate:  # written without a tie bar
        parts = split_panphon_segments("\u0361".join(parts))[0]
    vector = get_feature_vector(parts[0]) if parts else None
    if vector is None:
        return set()
    names = [name for name, value in zip(load_feature_table()[0], vector, strict=True) if value > 0]
    features = {_PANPHON_NAMES[name] for name in names if name in _PANPHON_NAMES}
    letters = set(normalize("NFC", parts[0])) | set(parts[0].replace("c\u0327", ""))
    features |= {name for name, members in _LETTERS_BY_FEATURE.items() if letters & set(members)}
    for name, marks in {"long": "ː:\u0304", "nasal": "\u0303", "glide": "\u032f"}.items():
        if any(mark in text for mark in marks) and not (name == "glide" and len(parts) > 1):
            features.add(name)
    return features - {"back"} if "central" in features else features


def _get_manner_features(features: set[str]) -> set[str]:
    if "glottal" in features:  # PanPhon counts these as sonorants
        return {"obstruent", "fricative" if "continuant" in features else "stop"}
    if not features or features & {"sonorant", "liquid", "glide"}:
        return set()
    if "continuant" in features:
        return {"obstruent", "fricative"}
    return {"obstruent", "affricate" if "delrel" in features else "stop"}


@lru_cache(maxsize=100_000)
def get_features(segment: str) -> frozenset[str]:
    "The features that `segment` has."
    if segment in (EDGE, WORD_BREAK):
        return frozenset({"edge"})
    mark, sound = split_stress(segment)
    if sound_class(sound) == "tone":
        return frozenset({"tone"})
    features = _get_phonetic_features(sound)
    if sound_class(sound) == "vowel" and "glide" not in features:
        features |= {"vowel"} if features & {"high", "low"} or not features else {"vowel", "mid"}
    else:
        features |= {"consonant", *_get_manner_features(features)}
        features |= {"dorsal"} if features & {"velar", "uvular"} else set()
    if "obstruent" in features:
        features.discard("sonorant")
    return frozenset(features | STRESS_FEATURES[mark])


#| export
type Bundle = tuple[str, ...]  # signed feature names, such as ("+stop", "-voice")


@lru_cache(maxsize=1_000_000)
def matches_bundle(segment: str, bundle: Bundle) -> bool:
    "Whether `segment` has every `+` feature of `bundle` and no `-` feature."
    features = get_features(segment)
    if features & {"edge", "tone"} and not any(name[1:] in ("edge", "tone") for name in bundle):
        return False
    return all((name[1:] in features) == (name[0] == "+") for name in bundle)


#| export
_LETTERS = [
    "p",
    "b",
    "t",
    "d",
    "k",
    "ɡ",
    "q",
    "ɢ",
    "ʔ",
    "c",
    "ɟ",
    "ʈ",
    "ɖ",
    "m",
    "n",
    "ŋ",
    "ɲ",
    "ɳ",
    "ɴ",
    "ɸ",
    "β",
    "f",
    "v",
    "θ",
    "ð",
    "s",
    "z",
    "ʃ",
    "ʒ",
    "ɕ",
    "ʑ",
    "ʂ",
    "ʐ",
    "ç",
    "ʝ",
    "x",
    "ɣ",
    "χ",
    "ʁ",
    "h",
    "ɦ",
    "t͡s",
    "d͡z",
    "t͡ʃ",
    "d͡ʒ",
    "t͡ɕ",
    "d͡ʑ",
    "l",
    "ʎ",
    "ɬ",
    "r",
    "ɾ",
    "j",
    "w",
    "ɥ",
    "i",
    "e",
    "ɛ",
    "æ",
    "a",
    "ɑ",
    "ɔ",
    "o",
    "u",
    "y",
    "ø",
    "œ",
    "ə",
    "ɨ",
    "ɯ",
    "ɤ",
    "ʌ",
    "ɪ",
    "ʊ",
    "ʏ",
    "ɒ",
    "ɐ",
    "ʉ",
]
_DIACRITICS = {"long": "ː:\u0304", "aspirated": "ʰʱ", "nasal": "\u0303"}  # the first is written


@cache
def _split_letter(sound: str) -> tuple[str, str]:
    "The base letter of `sound`, and its diacritics."
    text = normalize("NFD", sound).replace("c\u0327", "ç")
    size = 3 if text[1:2] == "\u0361" else 1
    return text[:size], text[size:]


def get_sort_key(sound: str) -> tuple[int, str]:
    "A key that sorts segments roughly as the IPA chart does."
    letter, marks = _split_letter(sound)
    return (_LETTERS.index(letter) if letter in _LETTERS else len(_LETTERS), letter + marks)


def change_features(sound: str, bundle: Bundle, inventory: Collection[str] = ()) -> str:
    "The segment nearest to `sound` that matches `bundle`, or `sound` if there is none. Stress is ignored."
    bundle = tuple(name for name in bundle if name[1:] not in ("stress", "primary", "secondary"))
    if matches_bundle(sound, bundle):
        return sound
    letter, marks = _split_letter(sound)
    for name in bundle:
        diacritics = _DIACRITICS.get(name[1:], "")
        if diacritics and (name != "+nasal" or "vowel" in get_features(sound)):
            marks = "".join(mark for mark in marks if mark not in diacritics)
            if name[0] == "+":
                marks = diacritics[0] + marks if name == "+nasal" else marks + diacritics[0]
    marked = normalize("NFC", letter + marks)
    options = [marked, *(normalize("NFC", other + marks) for other in _LETTERS)]

    def get_distance(option: str) -> float:
        distance = len(get_features(option) ^ get_features(marked))
        return distance - 2.5 if option in inventory and option != marked else distance

    if matches_bundle(marked, bundle):
        return marked
    return min(
        (option for option in options if matches_bundle(option, bundle)), key=get_distance, default=sound
    )


#| export
def attach_stress(form: Iterable[str]) -> tuple[str, ...]:
    "The sounds of `form`, with each stress mark on the vowel that follows it."
    sounds, pending_mark = [], ""
    for segment in form:
        mark, sound = (segment, "") if segment in ("ˈ", "ˌ") else split_stress(segment)
        pending_mark = mark or pending_mark
        if sound and "vowel" in get_features(sound):
            sounds.append(pending_mark + sound)
            pending_mark = ""
        elif sound and sound not in "-‐‑–=+.":
            sounds.append(sound)
    return tuple(sounds)

