"""A corpus reads the same in every format, and however the file was saved."""

import bz2
import gzip
import lzma
import os
import sys
import unicodedata
from xml.sax.saxutils import escape

import pandas as pd
import pytest
from corpus_fixtures import read_directory, write_files
from hypothesis import given
from hypothesis import strategies as st

from histling import read_corpus
from histling.change.uses.word_index import WordIndex
from histling.common.errors import InputError
from histling.common.tables import parse_table

PERIODS = ["1790-1860", "1946-2026"]
SPEECHES = pd.DataFrame(
    {
        "year": [1793, 1860, 1946, 1979],
        "text": [
            'The powers, "at war"; no power',
            "nan",
            "Electric power\nis naïve & new",
            "=Solar power <b>",
        ],
    }
)


def get_rows(corpus):
    return sorted(zip(corpus.sources.period, corpus.sources.year, corpus.texts, strict=True))


EXPECTED = [(PERIODS[year > 1900], year, text) for year, text in SPEECHES.itertuples(index=False)]


@pytest.mark.parametrize("separator", [",", ";", "\t", "|"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("title", ["", "Speeches, as collected\r\n\r\n"])
def test_delimited_text(tmp_path, separator, encoding, title):
    body = SPEECHES.rename(columns=lambda name: f" {name.upper()} ").to_csv(
        sep=separator, index=False, lineterminator="\r\n"
    )
    title = title if separator != "," else title.replace(",", "")
    (tmp_path / "s.csv").write_bytes(f"{title}{body}{separator}\r\n".encode(encoding))
    assert get_rows(read_corpus(tmp_path / "s.csv", periods=PERIODS)) == EXPECTED


def test_workbook_json_lines_and_frame(tmp_path):
    dated = SPEECHES.assign(year=["3 December 1793", "c. 1860", pd.Timestamp("1946-01-21"), 1979.0])
    dated.to_excel(tmp_path / "s.xlsx", index=False, startrow=2, startcol=1)
    SPEECHES.to_json(tmp_path / "s.jsonl.gz", orient="records", lines=True)
    for source in [tmp_path / "s.xlsx", tmp_path / "s.jsonl.gz", dated, SPEECHES.set_index("year")]:
        assert get_rows(read_corpus(source, periods=PERIODS)) == EXPECTED


@pytest.mark.parametrize(
    "extension, compress",
    [(".txt", bytes), (".TXT.gz", gzip.compress), (".txt.bz2", bz2.compress), (".txt.xz", lzma.compress)],
)
def test_directory_of_texts(tmp_path, extension, compress):
    for year, text in SPEECHES.itertuples(index=False):
        (tmp_path / f"speech_{year}{extension}").write_bytes(compress(text.encode()))
    (tmp_path / ".hidden_1800.txt").write_text("hidden")
    (tmp_path / "README.txt").write_text("Collected in 1990.")
    assert get_rows(read_corpus(tmp_path, periods=PERIODS)) == EXPECTED


@pytest.mark.parametrize("namespace", ["", ' xmlns="http://www.tei-c.org/ns/1.0"'])
def test_tei(tmp_path, namespace):
    works = [
        f"<TEI><teiHeader><sourceDesc><date>{year}</date></sourceDesc></teiHeader>"
        f"<text><p>{escape(text).replace('\n', '<lb/>')}</p></text></TEI>"
        for year, text in SPEECHES.itertuples(index=False)
    ]
    (tmp_path / "s.xml").write_text(f"<teiCorpus{namespace}>{''.join(works)}</teiCorpus>", "utf-8")
    assert get_rows(read_corpus(tmp_path / "s.xml", periods=PERIODS)) == EXPECTED


def test_formats_with_lemmas_find_the_same_uses(tmp_path):
    sentences = {
        1800: "Two/two planes/plane meet/meet ./.",
        1990: "Planes/plane fly/fly ,/, a/a plane/plane lands/land",
    }
    conllu, vertical = [], []
    for number, (year, sentence) in enumerate(sentences.items(), 1):
        pairs = [word.split("/") for word in sentence.split()]
        conllu += [
            f"# year = {year}",
            *("\t".join([str(index), *pair, *"_" * 7]) for index, pair in enumerate(pairs, 1)),
            "",
        ]
        vertical += [f'<text year="{year}">', *(f"{form}\tX\t{lemma}" for form, lemma in pairs), "</text>"]
        for part, words in {
            "token": [form for form, _ in pairs],
            "lemma": [lemma for _, lemma in pairs if lemma.isalpha()],
        }.items():
            (directory := tmp_path / "semeval" / f"corpus{number}" / part).mkdir(parents=True)
            (directory / "c.txt").write_text(
                " ".join(words).replace("plane ", "plane_nn " if part == "lemma" else "plane ")
            )
    (tmp_path / "s.conllu").write_text("\n".join(conllu))
    (tmp_path / "s.vrt").write_text("\n".join(vertical))
    plain = pd.DataFrame(
        {"year": list(sentences), "text": ["Two planes meet .", "Planes fly , a plane lands"]}
    )
    for corpus in [
        read_corpus(tmp_path / "s.conllu", periods=PERIODS),
        read_corpus(tmp_path / "s.vrt", periods=PERIODS),
        read_corpus(tmp_path / "semeval"),
        read_corpus(plain, periods=PERIODS, lemmatise="en"),
    ]:
        uses = WordIndex(corpus).sample(["plane_nn"], None)
        assert sorted(uses[["text", "start", "end"]].to_numpy().tolist()) == [
            [0, 4, 10],
            [1, 0, 6],
            [1, 15, 20],
        ]
    assert WordIndex(read_corpus(tmp_path / "semeval", keep_tags=True)).count("plane_nn").tolist() == [1, 2]
    for period in (tmp_path / "semeval").glob("corpus*/token/c.txt"):
        period.unlink()
    assert read_corpus(tmp_path / "semeval").texts == ["two plane meet", "plane fly a plane land"]


def test_unicode_form_does_not_hide_a_word():
    decomposed = SPEECHES.assign(text=[unicodedata.normalize("NFD", text) for text in SPEECHES.text])
    assert WordIndex(read_corpus(decomposed, periods=PERIODS)).count("NAÏVE").tolist() == [0, 1]


@given(
    st.lists(st.text('ab ,;"\n', min_size=1).map("x{}".format), min_size=1, max_size=6),
    st.sampled_from(",;\t"),
)
def test_written_tables_read_back(texts, separator):
    written = pd.DataFrame({"year": "1850", "text": texts}).to_csv(
        sep=separator, index=False, lineterminator="\n"
    )
    assert parse_table(written, "table").text.tolist() == texts


@pytest.mark.parametrize(
    "name, word_count, use_counts", [("dwug_en", 46, [4507, 4600]), ("dwug_de", 50, [4125, 5000])]
)
def test_word_usage_graphs(data, name, word_count, use_counts):
    corpus = read_corpus(data / "change/wug" / name)
    assert len(corpus.targets) == word_count
    assert WordIndex(corpus).counts.sum().tolist() == use_counts


def test_every_text_of_a_directory_is_read(tmp_path):
    names = [
        "texts/License of the Press 1852.txt",
        "texts/Mr. Smith 1953",
        "elsewhere/1979.txt",
        "texts/README.md",
    ]
    write_files(tmp_path, {name: name for name in names})
    (tmp_path / "texts/linked").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "texts/loop").symlink_to(tmp_path / "texts")
    assert read_corpus(tmp_path / "texts", periods=PERIODS).texts == names[:3]


@pytest.mark.parametrize("title", ["Collected 2020, by me", "Exported on,2024-01-05"])
def test_a_title_as_wide_as_the_table(title, tmp_path):
    write_files(tmp_path, {"a.csv": f"{title}\n{SPEECHES.to_csv(index=False)}"})
    assert read_corpus(tmp_path / "a.csv", periods=PERIODS).texts == SPEECHES.text.tolist()


def test_data_frame_with_bytes_arrays_and_an_index():
    cells = ["Tür".encode(), pd.array(["a", "plane"]).to_numpy(), "b", "c"]
    table = SPEECHES.assign(text=cells).set_index("year", drop=False)
    assert read_corpus(table, periods=PERIODS).texts == ["Tür", "a plane", "b", "c"]
    for invalid in [{"early": ["a"]}, SPEECHES.text, "A whole speech. " * 500]:
        with pytest.raises(InputError):
            read_corpus(invalid)


def test_words_with_full_stops_and_hyphens():
    texts = ["the U.S. army", "a well-\nknown, well-known, wellknown man", "a", "b"]
    index = WordIndex(read_corpus(SPEECHES.assign(text=texts), periods=PERIODS))
    assert index.count("U.S.").tolist() == [1, 0] and index.count("well-known").tolist() == [2, 0]


def test_files_without_texts_are_skipped_and_named(tmp_path):
    files = {
        "1800.txt": "a",
        "1950.txt": "b",
        "empty.csv": "",
        "blank.txt": " ",
        "binary.txt": bytes(range(256)),
        "mets.xml": "<mets/>",
        "broken.xml": "<html><p></html>",
        "prices.csv": "item,price\nink,3",
        "scan.pdf": "%PDF",
    }
    corpus = read_directory(tmp_path, files, periods=PERIODS)
    assert corpus.texts == ["a", "b"]
    assert sorted(", ".join(corpus.tally.examples.values()).split(", ")) == sorted([*files][2:])
    with pytest.raises(InputError, match="damaged.xml is not XML that can be read"):
        read_directory(tmp_path, {"damaged.xml": "<TEI><text>"}, periods=PERIODS)


@pytest.mark.parametrize("periods", [None, "early,middle,late", "1790-1860,1870-1900,1946-2026"])
def test_period_of_unreadable_files_is_refused(tmp_path, periods):
    files = {"early/1800.txt": "a", "middle/1880.pdf": "%PDF", "late/1950.txt": "b", "images/a.png": "PNG"}
    with pytest.raises(
        InputError, match=r"period (middle|1870-1900).*\.pdf files, which cannot be read \(middle/1880.pdf"
    ):
        read_directory(tmp_path, files, periods=periods)
    assert read_corpus(tmp_path, periods="early,late").periods == ("early", "late")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse names that are not Unicode")
def test_latin_1_file_names(tmp_path):
    names = [os.fsdecode(name.encode("latin-1")) for name in ["früh/Müller.txt", "spät/Weiß.txt"]]
    corpus = read_directory(tmp_path, {name: f"Text {index}" for index, name in enumerate(names)})
    assert corpus.periods == ("früh", "spät")
    assert corpus.sources.source.tolist() == ["früh/Müller.txt, line 1", "spät/Weiß.txt, line 1"]
