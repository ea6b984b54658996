"""The notation of sound laws: what each construct does to a word, what is refused, and what reads back."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from histling.common.errors import InputError
from histling.proto.cognates import spell
from histling.proto.laws.classes import EDGE
from histling.proto.laws.contexts import get_natural_classes
from histling.proto.laws.engine import apply_laws
from histling.proto.laws.model import (
    ANY_CONSONANTS,
    VOWEL,
    WORD_EDGE,
    Environment,
    Sound,
    Term,
    build_law,
    format_law,
)
from histling.proto.laws.notation import Vocabulary, parse_law
from histling.proto.laws.rule_files import read_rules
from histling.proto.segments import split_segments


def derive_words(rules, words):
    forms = [split_segments(word) for word in words.split()]
    laws = read_rules(rules, ["North"], {segment for form in forms for segment in form})["North"]
    return " ".join(map(spell, apply_laws(laws, forms)))


@pytest.mark.parametrize(
    "rules, words, expected",
    [
        ("p t k > b d ɡ / V _ V", "papatak", "pabadak"),
        ("*p, *t -> b, d /V_V", "apata", "abada"),
        ("[p t] / [b d] / V _ V\n", "apata", "abada"),
        ("P = p t\nB = {b, d}\nP > B / V _ V", "apata", "abada"),
        ("Stop = p t\nFront = i e\nStop > s / _ Front", "pita", "sita"),
        ("F = i e\nG = F j\nk > s / _ G", "kja ka", "sja ka"),
        ("e ɛ > i", "peɛ", "pii"),
        ("a i > i a", "pati", "pita"),
        ("ɛ > j e", "pɛ", "pje"),
        ("kt ks > t͡ʃ ʃ", "okto aksa", "ot͡ʃo aʃa"),
        ("k kt > s t", "kakta", "sata"),
        ("[+stop -voice] > [+voice] / N _", "anta ampa ata", "anda amba ata"),
        ("[voiced stop] > [+fricative] / V _ V", "aba aɡa ba", "aβa aɣa ba"),
        ("C[+voice] > [-voice] / _ #", "bad baz", "bat bas"),
        ("V > Vː / _ $", "pasta patra", "pastaː paːtraː"),
        ("VN > Ṽ / _ {C,#}", "kanton ana", "kãtõ ana"),
        ("rV > Vr / C _", "pra ra", "par ra"),
        ("∅ > e / # _ s C", "sta sa asta", "esta sa asta"),
        ("0 > ə / C _ #", "pat pa", "patə pa"),
        ("∅ > b / m _ {r,l}", "amra", "ambra"),
        ("h > Ø", "haha", "aa"),
        ("V > ∅ / _ #", "a pata", " pat"),
        ("a > e / _ C₀ i", "pasti pai pasto", "pesti pei pasto"),
        ("a > e / i C* _", "ipsa opsa", "ipse opsa"),
        ("t > d / V _ (r) V", "atra ata atla", "adra ada atla"),
        ("a > o / _ {st,n}", "ast an as", "ost on as"),
        ("s > h / # _, _ #", "sasas", "hasah"),
        ("t > s / _ i ! s _", "ti sti", "si sti"),
        ("t > s unless # _", "tata", "tasa"),
        ("ˈa > e", "ˈpata paˈta", "pˈeta patˈe"),
        ("a > e", "pˈata", "pˈete"),
        ("V[-stress] > ə", "ˌpataˈtata", "pˌatətˈatə"),
        ("stress: penultimate\nˈo > ue", "porto", "puˈerto"),
        ("stress: penultimate if heavy, else antepenultimate\n", "amiːka anima arista tenebra rem",
         "amˈiːka ˈanima arˈista tˈenebra rˈem"),
        ("⁵⁵ > ³⁵ / # [+voice] … _", "ban⁵⁵ pan⁵⁵", "ban³⁵ pan⁵⁵"),
        ("g > k", "aɡa", "aka"),
        ("a: > o", "paːta", "pota"),
        ('"C" > t', "Capa", "tapa"),
        ("R > l", "aRa", "ala"),
        ("# a comment\n1. Apocope: a > ∅ / _ #  # late\n; another\nt > d // one more", "tata", "dad"),
        ("t > s / _ i  # before i", "tita", "sita"),
        ("a > e / _ #, _ i", "aia", "eie"),
        ("a > e / _  #", "ata", "ate"),
    ],
)  # fmt: skip
def test_law_changes_words(rules, words, expected):
    assert derive_words(rules, words) == expected


@pytest.mark.parametrize(
    "line, message",
    [
        ("p b", "one arrow"),
        ("p > b > v", "one arrow"),
        ("p >", "nothing after"),
        ("> b", "nothing before"),
        ("p > b / V V", "exactly one _"),
        ("p > b /", "exactly one _"),
        ("p > b / _ a _", "exactly one _"),
        ("p > b V _ V", "slash"),
        ("p > b # _", "slash"),
        ("p t k > b d", "3 before the arrow and 2 after"),
        ("p > b / _ {a,e", "Cannot read"),
        ("p > b / _ [+voise]", "Did you mean 'voice'"),
        ("n > [αvoice +nasal]", "Variables"),
        ("C₁C₁ > C₁", "List the sounds|Cannot read"),
        ("p > b / _ Q", "no class 'Q'"),
        ("t > s / _ i # before i", "beyond the edge"),
        ("p# > b", "belong in the environment"),
        ("h > ø", "Write ∅"),
        ("∅ > V", "counterpart"),
        ("stress: second", "no stress rule"),
        ("[Nroth]", "Did you mean 'North'"),
        ("a > e / _ " + "… " * 30, "at most 5"),
        ("a > e / _ " + "(p)" * 30, "combinations"),
        ("a > e / _ " + "{" * 900, "Cannot read"),
    ],
)
def test_malformed_law_is_refused_with_its_line(tmp_path, line, message):
    (path := tmp_path / "laws.txt").write_text(f"; first\ns > h\n\n{line}\n")
    with pytest.raises(InputError, match=rf"(?s)laws.txt, line 4: .*({message})"):
        read_rules(path, ["North"], {"a", "p"})


def test_class_letter_that_is_a_segment_is_refused_as_a_source():
    with pytest.raises(InputError, match="both a class and a segment"):
        derive_words("N > n", "aNa")


@pytest.mark.parametrize("encoding, newline", [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-8", "\r")])
def test_file_reads_alike_however_it_was_saved(tmp_path, encoding, newline):
    text = "[North]\nk > t͡ʃ / _ V[+front]\nh > ∅\n"
    (path := tmp_path / "laws.txt").write_text(text, encoding, newline=newline)
    assert read_rules(path, ["North"]) == read_rules(text, ["North"])


SEGMENTS = str.split("a i aː ã ai t s ts t͡s tʰ ʰ C N V R h₂ 0 ? ʔ ø ⁵⁵ 平 ! $ ᵐb m g ɡ")
forms = st.lists(st.sampled_from(SEGMENTS), max_size=3).map(tuple)
terms = st.sampled_from(
    [Term((Sound(segment),)) for segment in SEGMENTS]
    + [term for term in get_natural_classes() if term != WORD_EDGE]
    + [ANY_CONSONANTS]
)
sides = st.lists(terms, max_size=3).map(tuple)


@settings(derandomize=True, max_examples=400, deadline=None)
@given(
    st.lists(st.tuples(forms.filter(bool), forms), min_size=1, max_size=5).map(dict),
    sides,
    sides,
    st.sampled_from([(), ("+primary",), ("-stress",)]),
)
def test_printed_law_reads_back(replacements, left, right, stress):
    law = build_law(replacements.items(), Environment(left, right), stress)
    assert read_rules(format_law(law, SEGMENTS), ["North"], SEGMENTS)["North"] == [law]


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.text('pa VC>/_#{}[]()+-,!∅ˈː₀*$…"=:;', max_size=14))
def test_any_line_is_applied_or_refused(line):
    try:
        derive_words(f"{line}\n", "papa a")
    except InputError as error:
        assert "line 1" in str(error) or "holds no law" in str(error)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.lists(st.text("ptai", max_size=6), min_size=1, max_size=4),
    st.sampled_from(["", "a", "V", "#"]),
    st.sampled_from(["", "t", "V", "#"]),
    st.sampled_from(["", "s", "ia"]),
)
def test_engine_agrees_with_a_loop_over_segments(words, left, right, result):
    def matches(context, sound):
        return {"": True, "V": VOWEL.matches(sound), "#": sound == EDGE}.get(context, sound == context)

    expected = [
        "".join(
            result if sound in "ta" and matches(left, before) and matches(right, after) else sound
            for before, sound, after in zip(EDGE + word, word, word[1:] + EDGE, strict=False)
        )
        for word in words
    ]
    law = parse_law(f"t a > {result or '∅'} / {left} _ {right}", Vocabulary())
    assert list(map(spell, apply_laws([law], map(tuple, words)))) == expected
