#| export
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple
from unicodedata import normalize

import regex

from histling.proto.cognates import Form
from histling.proto.laws.classes import Bundle, matches_bundle, split_stress
from histling.proto.segments import split_segments


#| export
class Sound(NamedTuple):
    "A segment, a natural class (`segment` is empty), or a segment with further features."

    segment: str = ""  # without a stress mark
    features: Bundle = ()

    def matches(self, segment: str) -> bool:
        "Whether `segment`, which may have a stress mark, is this sound."
        if self.segment and split_stress(segment)[1] != self.segment:
            return False
        return matches_bundle(segment, self.features) if self.features else True


class Term(NamedTuple):
    "One position in a word, which any of `sounds` may fill. Without sounds it is a syllable boundary."

    sounds: tuple[Sound, ...]
    is_repeated: bool = False  # zero or more times

    def matches(self, segment: str) -> bool:
        "Whether `segment` is one of `sounds`."
        return any(sound.matches(segment) for sound in self.sounds)


class Change(NamedTuple):
    "A sequence of sounds and what it becomes. An insertion has no `source`, and a deletion no `result`."

    source: tuple[Term, ...]
    result: tuple[Sound | int, ...]  # an integer is the index of a source term, whose segment is copied
    features: tuple[Bundle, ...] = ()  # if given, the features to set on each item of `result`


class Environment(NamedTuple):
    "What stands before and after the sounds that change, each side in reading order."

    left: tuple[Term, ...] = ()
    right: tuple[Term, ...] = ()
    focus: Bundle = ()  # the features that the last changing sound must have


#| export
@dataclass(frozen=True)
class Law:
    "A regular sound change."

    changes: tuple[Change, ...]
    environments: tuple[Environment, ...] = (Environment(),)
    exceptions: tuple[Environment, ...] = ()
    text: str = field(default="", compare=False)  # as written, if the law was parsed
    comment: str = field(default="", compare=False)

    def __str__(self) -> str:
        return format_law(self)


def build_class(*features: str) -> Term:
    "The term for the sounds with these signed features."
    return Term((Sound("", features),))


VOWEL, CONSONANT, WORD_EDGE = build_class("+vowel"), build_class("+consonant"), build_class("+edge")
ANY_CONSONANTS = CONSONANT._replace(is_repeated=True)
ANY_SEGMENTS = build_class("-edge")._replace(is_repeated=True)
SYLLABLE_BOUNDARY = Term(())
CLASS_LETTERS = {"V": ("+vowel",), "C": ("+consonant",), "N": ("+consonant", "+nasal")}


#| export
type Replacement = tuple[Form, Form]  # (source, result), without stress marks


def build_law(replacements: Iterable[Replacement], environment: Environment, stress: Bundle = ()) -> Law:
    "The law that makes `replacements` in `environment`, if the first vowel of the source has `stress`."
    changes = []
    for source, result in replacements:
        vowel_index = next((index for index, sound in enumerate(source) if VOWEL.matches(sound)), None)
        terms = (
            Term((Sound(sound, stress if index == vowel_index else ()),))
            for index, sound in enumerate(source)
        )
        changes.append(Change(tuple(terms), tuple(map(Sound, result))))
    return Law(tuple(changes), (environment,))


def get_replacements(law: Law) -> tuple[tuple[Replacement, ...], Bundle]:
    "The `replacements` and `stress` from which `build_law` makes `law`. Both are empty if there are none."
    sources = [[term.sounds[0] for term in change.source] for change in law.changes]
    results = [
        [item.segment if isinstance(item, Sound) else "" for item in change.result] for change in law.changes
    ]
    replacements = tuple(
        (tuple(sound.segment for sound in source), tuple(result))
        for source, result in zip(sources, results, strict=True)
    )
    stress = next((sound.features for source in sources for sound in source if sound.features), ())
    is_literal = all(all(source + result) for source, result in replacements)
    if is_literal and law == build_law(replacements, law.environments[0], stress):
        return replacements, stress
    return (), ()


#| export
def split_run(text: str, inventory: Collection[str]) -> Form:
    "Cut `text` into segments, preferring the longest that are in `inventory`."
    parts, segments = list(split_segments(text)), []
    while parts:
        sizes = range(min(len(parts), 8), 1, -1)
        size = next((size for size in sizes if normalize("NFC", "".join(parts[:size])) in inventory), 1)
        segments.append(normalize("NFC", "".join(parts[:size])))
        del parts[:size]
    return tuple(segments)


RESERVED_CHARACTERS = r"""\s\[\]{}()<>→⟶=/_#$.…,;!%"·∅Ø*+|ˈˌ₀\p{Pd}"""


def _format_segment(segment: str, inventory: Collection[str]) -> str:
    is_reserved = regex.search(rf"[{RESERVED_CHARACTERS}\p{{Lu}}]|^0$", segment)
    if is_reserved or split_run(segment, inventory) != (segment,):
        return '"' + segment.replace('"', '""') + '"'
    return segment


def _format_sound(sound: Sound, inventory: Collection[str]) -> str:
    name, features = "", sound.features
    if features == ("+edge",):
        return "#"
    if sound.segment:
        name = _format_segment(sound.segment, inventory)
    for letter, bundle in CLASS_LETTERS.items():
        is_prefix = features == bundle if letter == "N" else features[:1] == bundle
        if not sound.segment and is_prefix and letter not in inventory:
            name, remaining = letter, features[len(bundle) :]
    if name and not sound.segment:
        features = remaining
    if name and features in (("+primary",), ("+secondary",)):
        return ("ˈ" if features == ("+primary",) else "ˌ") + name
    return f"{name}[{' '.join(features)}]" if features else name


def format_term(term: Term, inventory: Collection[str] = ()) -> str:
    "The notation for `term`."
    if term in (SYLLABLE_BOUNDARY, ANY_SEGMENTS):
        return "…" if term.sounds else "$"
    sounds = [_format_sound(sound, inventory) for sound in term.sounds]
    text = sounds[0] if len(sounds) == 1 else "{" + ",".join(sounds) + "}"
    return text + "₀" if term.is_repeated else text


#| export
def _format_sequence(terms: Sequence[Term], inventory: Collection[str]) -> str:
    parts = [format_term(term, inventory) for term in terms]
    bare = [part.lstrip("ˈˌ").partition("[")[0] for part in parts]
    is_unambiguous = len(parts) < 2 or split_run("".join(bare), inventory) == tuple(bare)
    return ("" if is_unambiguous else "·").join(parts) or "∅"


def format_law(law: Law, inventory: Collection[str] = ()) -> str:
    "The line that reads back as `law`, for a table whose segments are `inventory`."
    if law.text:
        return law.text
    sources = [_format_sequence(change.source, inventory) for change in law.changes]
    results = [
        _format_sequence([Term((item,)) for item in change.result if isinstance(item, Sound)], inventory)
        for change in law.changes
    ]
    bundles = {regex.sub(r"^[^\[]*", "", source) for source in sources}
    if len(sources) > 1 and len(bundles) == 1 and regex.fullmatch(r"\[[^\]]*\]", bundle := bundles.pop()):
        sources = ["{" + ",".join(source.removesuffix(bundle) for source in sources) + "}" + bundle]
    line = f"{' '.join(sources)} > {results[0] if len(set(results)) == 1 else ' '.join(results)}"
    for separator, environments in [("/", law.environments), ("!", law.exceptions)]:
        conditions = [
            " ".join([*(format_term(term, inventory) for term in left), "_"])
            + "".join(f" {format_term(term, inventory)}" for term in right)
            for left, right, _ in environments
        ]
        if conditions not in ([], ["_"]):
            line += f" {separator} {', '.join(conditions)}"
    return line

