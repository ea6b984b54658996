"""Plain texts, Word files, and the formats with a token on each line are read as their publishers define them."""

import gzip
from io import BytesIO

import docx
import pytest
from corpus_fixtures import PERIODS, build_conllu_row, find_uses, read_directory, read_single_file
from docx.enum.text import WD_BREAK
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from histling.change.corpora.files import SourceFile
from histling.change.corpora.formats.conllu import read_conllu
from histling.common.errors import InputError


@pytest.mark.parametrize(
    "header, footer",
    [
        (
            "*** START OF THE PROJECT GUTENBERG EBOOK EMMA ***",
            "*** END OF THE PROJECT GUTENBERG EBOOK EMMA ***",
        ),
        (
            "***START OF THIS PROJECT GUTENBERG EBOOK A LONG\nTITLE***\n\nProduced by A\nand B",
            "End of Project Gutenberg's Emma",
        ),
        (
            "*END*THE SMALL PRINT! FOR PUBLIC DOMAIN ETEXTS*Ver.04.29.93*END*",
            "End of the Project Gutenberg Etext of Emma",
        ),
    ],
)
def test_gutenberg_frame_is_left_out(tmp_path, header, footer):
    content = f"The Project Gutenberg eBook [eBook #1342]\n\n{header}\n\nShe was rich.\n\n{footer}\nElectronic licence."
    files = {"1815/pg1342.txt": content, "1950/a.txt": "A text."}
    corpus = read_directory(tmp_path, files, periods=PERIODS)
    line_number = content.split("\n").index("She was rich.") + 1
    assert corpus.texts[0] == "She was rich." and len(corpus.texts) == 2
    assert corpus.sources.loc[0, ["source", "year"]].tolist() == [
        f"1815/pg1342.txt, line {line_number}",
        1815,
    ]
    assert corpus.tally.counts["left out, Project Gutenberg's headers and licences"] == 1


def test_tcp_marks_in_plain_text_and_tables(tmp_path):
    text = "the consti∣tution and consti¦\ntution mar•king the king"
    corpus = read_directory(
        tmp_path, {"1850.txt": text, "a.csv": f'year,text\n1950,"{text}"'}, periods=PERIODS
    )
    assert len(find_uses(corpus, "constitution")) == 4 and find_uses(corpus, "king") == ["king", "king"]


def test_word_file_is_read_as_shown(tmp_path):
    document = docx.Document()
    paragraph = document.add_paragraph("The pow")
    paragraph.add_run("er\nof ").bold = True
    for tag, text_tag, text in [("del", "delText", "water"), ("ins", "t", "steam")]:
        paragraph._p.append(
            parse_xml(f"<w:{tag} {nsdecls('w')}><w:r><w:{text_tag}>{text}</w:{text_tag}></w:r></w:{tag}>")
        )
    paragraph.add_run(" secret").font.hidden = True
    document.add_comment(paragraph.runs[0], "A remark")
    document.add_table(rows=1, cols=1).cell(0, 0).text = "A cell"
    document.save(content := BytesIO())
    files = {"early/a.docx": content.getvalue(), "early/~$a.docx": b"\0", "late/b.txt": "A text."}
    corpus = read_directory(tmp_path, files)
    assert corpus.periods == ("early", "late") and corpus.texts[0] == "The power\nof steam\nA cell"
    assert corpus.tally.counts == {
        "left out, comments": 1,
        "left out, tracked deletions": 1,
        "left out, hidden or struck-out text": 1,
    }
    with pytest.raises(InputError, match="a.docx"):
        read_single_file(
            tmp_path, "a.docx", content.getvalue().replace(b"word/document.xml", b"word/document.xmm")
        )


KORP = """<!-- #vrt positional-attributes: ref word pos lemma/ spaces -->
<text id="t1" datefrom="18500304" dateto="18510101">
<sentence>
1\tHundar\tNN\t|hund|\t_
2\t&amp;\tKN\t|\t_
3\tkatter\tNN\t|katt|katt och råtta:3|\tSpaceAfter=No
4\t.\tMAD\t|\t_
</sentence>
</text>"""
PARLAMINT = """<speech id="u1" date="2019-03-04" speaker_party="Green">
<p>
<s>
Planes\tPlanes\tplane\tNOUN
<name type="LOC">
flew\tflew\tfly\tVERB
</name>
abych\taby|bych\taby|být\tSCONJ
</s>
<note type="kinesic">
/Applause/\t_\t_\t_
</note>
</p>
</speech>"""
SKETCH_ENGINE = """<doc year='1850'>
Planes\tNNS\tplane-n\tplanes
flew\tVVD\tfly-v\tflew
<g/>
,\t,\t,-x\t,
x-rays\tNNS\tx-ray-n\tx-rays
</doc>"""


@pytest.mark.parametrize(
    "content, expected",
    [
        (KORP, ("Hundar & katter.", "hund & katt .", "1850 to 1851")),
        (
            "<!-- #vrt positional-attributes: ref word -->\n<text>\n1\tKoira\n2\thaukkuu",
            ("Koira haukkuu", None, ""),
        ),
        (
            '<text datefrom="18500304">\nHundar\tNN\t|hund|\t|hund..nn.1|\nskäller\tVB\t|skälla|\t|skälla..vb.1|',
            ("Hundar skäller", "hund skälla", "1850"),
        ),
        (PARLAMINT, ("Planes flew abych", "plane fly aby být", "2019-03-04")),
        (SKETCH_ENGINE, ("Planes flew, x-rays", "plane fly , x-ray", "1850")),
        ('<text from="2019-03-04" to="2019-03-05">\n<speech>\nYes\n</speech>', ("Yes", None, "2019")),
    ],
)
def test_vertical_dialects(tmp_path, content, expected):
    [text], _ = read_single_file(tmp_path, "a.vrt", content)
    assert (text.text, text.lemmas, text.date) == expected


@pytest.mark.parametrize("name", ["text", "doc", "speech", "letter"])
def test_vertical_documents_and_their_attributes(tmp_path, name):
    documents = [(1850, "Red"), (1851, "Blue"), (1852, "Red"), (1950, "Red")]
    content = "".join(
        f'<{name} date="{year}" party="{party}">\n<s>\nOne{year}\n</s>\n<s>\nTwo{year}\n</s>\n</{name}>\n'
        for year, party in documents
    )
    corpus = read_directory(tmp_path, {"a.vert": content}, periods=PERIODS, where="party=red")
    assert corpus.sources.year.tolist() == [1850, 1850, 1852, 1852, 1950, 1950]
    assert corpus.sizes.documents.tolist() == [2, 1]


def test_vertical_text_length_is_bounded_without_sentences(tmp_path):
    texts, _ = read_single_file(tmp_path, "a.vrt", "<text>\n" + "planes\tplane\n" * 1000)
    assert [text.text.count("planes") for text in texts] == [400, 400, 200]
    assert [text.source for text in texts] == ["a.vrt, line 2", "a.vrt, line 402", "a.vrt, line 802"]
    assert len({text.document for text in texts}) == 1


def test_coha_with_lemmas(tmp_path):
    rows = "<p>\t<p>\tnull\nPlanes\tplane\tnn2\ndo\tdo\tvd0\nn't\tn't\txx\n@\t\0\tii\n@\t@\tii\nfly\tfly\tvvi\nq!\tq!\tq!\n"
    files = {
        "fic_1846_1999.txt": f"@@1999\t\t\n{rows}",
        "mag_1946_12.txt": "12\t1\t@@12\t\tfo\n12\t2\tplane\tplane\tnn1\n",
        "sources.csv": "textID,title\n1999,A novel\n12,A magazine",
    }
    corpus = read_directory(tmp_path, files, periods=PERIODS)
    assert corpus.texts == ["Planes don't", "fly", "plane"] and find_uses(corpus, "plane") == [
        "Planes",
        "plane",
    ]
    assert corpus.sources.year.tolist() == [1846, 1846, 1946] and corpus.sizes.documents.tolist() == [1, 1]
    assert corpus.metadata.title.tolist() == ["A novel", "A novel", "A magazine"]


def test_conllu_space_after_is_matched_exactly(tmp_path):
    rows = [
        (1, "to", "to", "CorrectSpaceAfter=No"),
        (2, "day", "day", "Gloss=x|SpaceAfter=No"),
        (3, ".", "."),
    ]
    [text], _ = read_single_file(tmp_path, "a.conllu", "".join(build_conllu_row(*row) for row in rows))
    assert text.text == "to day."


def test_undated_conllu_document_inherits_no_date(tmp_path):
    headers = ["# newdoc\n# year = 1850\n", "# newdoc\n", "# year = 1950\n# newdoc\n", "", "# newdoc\n"]
    content = "".join(
        f"{header}{build_conllu_row(1, f'w{index}', 'w')}\n" for index, header in enumerate(headers)
    )
    corpus = read_directory(tmp_path, {"a.conllu": content}, periods=PERIODS)
    assert corpus.texts == ["w0", "w2", "w3"] and corpus.tally.counts["left out, texts with no date"] == 2


@pytest.mark.parametrize("name", ["de_gsd", "la_perseus"])
def test_treebank_sentences_equal_their_text_comments(data, name):
    path = data / f"change/ud/{name}-ud-test.conllu.gz"
    lines = gzip.decompress(path.read_bytes()).decode().split("\n")
    expected = [line.removeprefix("# text = ") for line in lines if line.startswith("# text = ")]
    assert [text.text for text in read_conllu(SourceFile(path))] == expected


@pytest.mark.parametrize("name", ["uses.csv", "uses.tsv"])
def test_word_usage_graph_tables(tmp_path, name):
    table = "date\tgrouping\tidentifier\tcontext\tindexes_target_token\n"
    table += "1836\t1\ta\tTwo planes\t4:10\n1990\t2\tb\tA plane\t2:7\n"
    assert find_uses(read_directory(tmp_path, {f"data/plane_nn/{name}": table}), "plane") == [
        "planes",
        "plane",
    ]


def test_word_breaks_separate_words_and_invisible_text_is_counted(tmp_path):
    document, content = docx.Document(), BytesIO()
    paragraph = document.add_paragraph()
    paragraph.add_run("one").add_break(WD_BREAK.PAGE)
    paragraph.add_run("two").add_break(WD_BREAK.COLUMN)
    paragraph.add_run("struck ").font.strike = True
    paragraph.add_run("hidden ").font.hidden = True
    paragraph.add_run("three").font.strike = False
    document.save(content)
    [text], tally = read_single_file(tmp_path, "a.docx", content.getvalue())
    assert text.text == "one\ntwo\nthree"
    assert tally.counts["left out, hidden or struck-out text"] == 2


def test_vertical_lemma_column_is_preferred_to_a_copy_of_the_words(tmp_path):
    rows = ["Se Se él", "reanuda reanuda reanudar", "la la el", "sesión sesión sesión"]
    [text], _ = read_single_file(tmp_path, "a.vert", "\n".join(rows).replace(" ", "\t"))
    assert text.lemmas == "él reanudar el sesión"


@pytest.mark.parametrize("name", ["pubyear", "publication_year", "dateCreated"])
def test_every_format_knows_the_usual_date_names(tmp_path, name):
    files = {
        "a.csv": f"{name},text\n1850,plane",
        "a.vert": f'<doc {name}="1850">\nplane',
        "a.conllu": f"# meta::{name} = 1850\n" + build_conllu_row(1, "plane", "plane"),
    }
    for file_name, content in files.items():
        [text], _ = read_single_file(tmp_path, file_name, content)
        assert text.date == "1850", file_name


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_spreadsheet_saved_as_txt_is_a_table(tmp_path, encoding):
    content = "Year\tText\tAuthor\r\n1850\tA café.\tAnn\r\n1950\tA plane.\tBen\r\n".encode(encoding)
    texts, tally = read_single_file(tmp_path, "a.txt", content)
    assert [(text.date, text.text) for text in texts] == [("1850", "A café."), ("1950", "A plane.")]
    assert set(tally.counts.values()) <= {1}
