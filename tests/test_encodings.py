"""Decoding and decompression of input files."""

import gzip
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from histling.common import inputs
from histling.common.errors import InputError
from histling.common.inputs import NoTextError, decode_text, read_lines, read_text
from histling.common.tables import read_table
from histling.common.tally import Tally

TURKISH = "Türkiye Büyük Millet Meclisi ışık ve doğa için şöyle karar aldı."


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1254", TURKISH),
        ("cp1250", "Příliš žluťoučký kůň úpěl ďábelské ódy na nádraží."),
        ("mac-roman", "Le cœur a ses raisons que la raison ne connaît point, disait-il à l'été."),
        ("cp1251", "Все счастливые семьи похожи друг на друга."),
        ("gb18030", "人民生活水平不断提高，经济发展。"),
        ("cp1252", "ID,Gloss,Latin,French,Spanish\n1,head,testa,tête,cabeza\n2,year,annum,an,año\n"),
        ("cp1252", "year;text\n1850;The nation’s peace cost £5.\n"),
        ("cp1252", "The minister of the United States at Bogotá has been instructed to report."),
        ("mac-roman", "He said, “the nation’s peace—and ours.”"),
        ("cp1252", "„Die Stadt ist groß“, sagte er müde über die Straße."),
    ],
)
def test_code_pages_give_the_right_letters(encoding, text):
    tally = Tally()
    assert decode_text(text.encode(encoding), "a.txt", tally) == text
    assert tally.examples == {f"Files whose encoding was detected as {encoding}": "a.txt"}


def test_code_page_is_detected_after_a_long_ascii_prefix():
    text = "The committee met again and adjourned.\n" * 10_000 + TURKISH
    assert decode_text(text.encode("cp1254"), "a.txt") == text


def test_all_blocks_have_one_encoding(tmp_path, monkeypatch):
    text = f"year\n{TURKISH}\n" + "ı\n" * 20
    (tmp_path / "a.txt").write_bytes(text.encode("cp1254"))
    monkeypatch.setattr(inputs, "BLOCK_SIZE", 2)
    assert "".join(read_lines(tmp_path / "a.txt")) == text


@given(
    st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff")),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]),
)
def test_unicode_round_trips(text, encoding):
    assert decode_text(f"year\r\n{text}".encode(encoding), "a.txt") == f"year\n{text}"


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
def test_utf_16_spans_blocks(encoding, tmp_path, monkeypatch):
    text = "year\ttext\n" + "1850\tlaŋi\n" * 20
    (tmp_path / "a.txt").write_bytes(text.encode(encoding))
    monkeypatch.setattr(inputs, "BLOCK_SIZE", 51)
    assert read_text(tmp_path / "a.txt") == text


@pytest.mark.parametrize("block_size", [4, 1000])
@pytest.mark.parametrize("line_end", [b"\n", b"\r\n", b"\r"])
@pytest.mark.parametrize(
    "lines",
    [
        [b"year", "Die Straße ist groß.".encode(), b"Er ging \xfcber sie."],
        [b"form", "laŋi iʔa".encode(), b"caf\xe9"],
    ],
)
def test_mixed_encodings_are_refused_with_the_line(lines, line_end, block_size, tmp_path, monkeypatch):
    (tmp_path / "a.txt").write_bytes(line_end.join(lines))
    monkeypatch.setattr(inputs, "BLOCK_SIZE", block_size)
    with pytest.raises(InputError, match=r"a\.txt, line 3: "):
        read_text(tmp_path / "a.txt")


@pytest.mark.parametrize(
    "content", [bytes(100), random.Random(0).randbytes(5000), b"%PDF-1.4\n%\xe2\xe3\xcf\xd3\n1 0 obj\n"]
)
def test_binary_content_is_not_text(content):
    with pytest.raises(NoTextError, match="is not a text file"):
        decode_text(content, "a.txt")


def test_stray_nul_is_removed_and_counted(tmp_path):
    (tmp_path / "a.tsv").write_text("year\ttext\n1850\tPeace\0\n")
    tally = Tally()
    assert read_table(tmp_path / "a.tsv", tally=tally).text.tolist() == ["Peace"]
    assert tally.counts == {"Removed NUL characters": 1}


def test_empty_file_is_empty_text():
    assert decode_text(b"", "a.txt") == ""


@pytest.mark.parametrize(
    ("name", "text"), [("a.tsv.gz", 'year\ttext\n1850\t"Peace"\n'), ("a.jsonl.gz", '{"text": "Peace"}\n')]
)
def test_compressed_table_is_unpacked_once(name, text, tmp_path, monkeypatch):
    (tmp_path / name).write_bytes(gzip.compress(text.encode()))
    blocks, read = [], gzip.GzipFile.read

    def record_read(file, size):
        blocks.append(read(file, size))
        return blocks[-1]

    monkeypatch.setattr(gzip.GzipFile, "read", record_read)
    assert read_table(tmp_path / name).text.tolist() == ["Peace"]
    assert b"".join(blocks) == text.encode()


def test_file_past_the_limit_yields_no_line(tmp_path, monkeypatch):
    (tmp_path / "a.txt.gz").write_bytes(gzip.compress(b"Peace\n" * 1000))
    monkeypatch.setattr(inputs, "MAX_BYTES", 5000)
    monkeypatch.setattr(inputs, "BLOCK_SIZE", 100)
    with pytest.raises(InputError, match="holds more than"):
        next(read_lines(tmp_path / "a.txt.gz"))


@pytest.mark.parametrize("line", ["Größe", "the nation’s"])
def test_utf_8_line_in_a_windows_file_is_refused(line):
    content = "Die Straße ist schön.\nMüller kam früh, und sagte „Gruß“.\n".encode("cp1252")
    assert decode_text(content, "a.txt").endswith("„Gruß“.\n")
    with pytest.raises(InputError, match="line 3: .* is not in cp1252"):
        decode_text(content + line.encode(), "a.txt")
