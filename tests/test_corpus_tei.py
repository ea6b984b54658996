"""TEI and TCP files give the work's date and the author's running text."""

import gzip
import re

import pandas as pd
import pytest
from corpus_fixtures import (
    PERIODS,
    TEI_NAMESPACE,
    build_tei,
    find_uses,
    read_directory,
    read_single_file,
    write_files,
)
from hypothesis import given
from hypothesis import strategies as st

from histling import read_corpus
from histling.common.errors import InputError

REPRINT = "<bibl><date>1971</date></bibl>"
DIGITAL = '<bibl type="digitalSource"><date>2015</date></bibl>'


def build_events(**years):
    events = "".join(f'<event type="{name}" when="{year}"/>' for name, year in years.items())
    return f"<standOff><listEvent>{events}</listEvent></standOff>"


@pytest.mark.parametrize(
    "parts, expected",
    [
        ({"source": f'{REPRINT}<bibl type="firstEdition"><date>1855</date></bibl>'}, "1855"),
        ({"source": f'<bibl type="digitalSource"><date>digital</date></bibl>{REPRINT}'}, "1971"),
        ({"source": DIGITAL}, ""),
        ({"source": "<bibl>Project Gutenberg, <date>2004</date></bibl>"}, ""),
        (
            {"source": '<biblFull><date>1968</date><date type="firstPublication">1759</date></biblFull>'},
            "1759",
        ),
        (
            {"source": DIGITAL, "stand_off": build_events(print=1603, premiere="1602-07-26", written=1600)},
            "1602",
        ),
        ({"source": REPRINT, "stand_off": build_events(print=1875, written=1837)}, "1837"),
        (
            {
                "source": '<bibl type="originalSource"><date>1971</date><date type="print" when="1772"/></bibl>'
            },
            "1772",
        ),
        (
            {
                "source": REPRINT,
                "header": "<xenoData><epHeader><publicationYear>1590</publicationYear></epHeader></xenoData>",
            },
            "1590",
        ),
        (
            {
                "source": REPRINT,
                "header": '<profileDesc><correspDesc><correspAction type="received"><date when="1794"/></correspAction>'
                '<correspAction type="sent"><date when="1793-12-30"/></correspAction></correspDesc></profileDesc>',
            },
            "1793",
        ),
        (
            {
                "source": "<msDesc><history><acquisition><date>1901</date></acquisition>"
                '<origin notBefore="1400" notAfter="1425"/></history></msDesc>'
            },
            "1400 to 1425",
        ),
        ({"source": "<msDesc><history><acquisition><date>1901</date></acquisition></history></msDesc>"}, ""),
        ({"source": '<bibl><date when-iso="1850-03-04">Monday</date></bibl>'}, "1850"),
        ({"source": '<bibl><date when-iso="1850/1855"/></bibl>'}, "1850 to 1855"),
        ({"source": '<bibl><date when="1911-12"/></bibl>'}, "1911"),
        ({"source": '<bibl><date when="-0044-03-15"/></bibl>'}, "-44"),
        ({"source": "<bibl><author>A. <date>1790</date></author><date>1850</date></bibl>"}, "1850"),
        ({"source": "<bibl><date>Printed in the yeare 1641 [i.e. 1642]</date></bibl>"}, "1642"),
        ({"source": '<bibl><date notBefore="1850">after 1850</date></bibl>'}, ""),
        (
            {
                "source": REPRINT,
                "header": "<profileDesc><creation><date>2003</date></creation></profileDesc>",
            },
            "1971",
        ),
        (
            {
                "source": REPRINT,
                "header": "<profileDesc><creation><date>1803</date></creation></profileDesc>",
            },
            "1803",
        ),
        (
            {
                "source": REPRINT,
                "header": '<profileDesc><settingDesc><date when="1066"/></settingDesc></profileDesc>',
            },
            "1971",
        ),
        (
            {
                "body": "<u>Order.</u>",
                "header": '<profileDesc><settingDesc><date when="2019"/></settingDesc></profileDesc>',
            },
            "2019",
        ),
    ],
)
def test_date_is_that_of_the_work(tmp_path, parts, expected):
    [text], _ = read_single_file(tmp_path, "a.xml", build_tei(**parts))
    assert text.date == expected


def test_summary_counts_the_dates_of_each_element(tmp_path):
    first_edition = '<bibl type="firstEdition"><date>{}</date></bibl>'.format
    files = {f"{name}.xml": build_tei(f"<p>{name}</p>", source=first_edition(1850)) for name in "ab"}
    summary = read_directory(tmp_path, files | {"c.xml": build_tei(year=1950)}, periods=PERIODS).summary()
    counts = [count for heading, count in summary.items() if heading.startswith("dates from TEI")]
    assert counts == ["2 documents", "1 document"]
    assert summary['dates from TEI bibl[@type="firstEdition"]'] == "2 documents"


@pytest.mark.parametrize(
    "body, expected",
    [
        ("<sp><speaker>Touch.</speaker><l>Good morrow</l></sp>", "Good morrow"),
        ('<p>Yes</p><back><div type="textual_notes"><p>A dot</p></div></back>', "Yes"),
        (
            '<front><titlePage>A Play</titlePage><div type="title_page"><p>Printed</p></div></front><p>Yes</p>',
            "Yes",
        ),
        ("<u><seg>Yes</seg><kinesic><desc>Applause</desc></kinesic><seg>indeed</seg></u>", "Yes\nindeed"),
        ("the <choice>\n<orig>loue</orig>\n<reg>love</reg>\n</choice>s", "the loves"),
        ('a <app><rdg wit="#A">horse</rdg><wit>A</wit><rdg>mare</rdg></app> here', "a horse here"),
        (
            "a <app><rdg>pike</rdg><rdgGrp><lem>sword</lem><rdg>spear</rdg></rdgGrp></app> here",
            "a sword here",
        ),
        ("h<subst>\n<del>a</del>\n<add>o</add>\n</subst>rse", "horse"),
        ('one<space quantity="3"/>two', "one two"),
        ('<w join="right">can</w>\n<w>not</w>\n<pc join="left">.</pc>', "cannot."),
        ('<w>At</w><hi><w>last</w></hi><pc>,</pc><w part="I">te</w> <w part="F">a</w>', "At last, tea"),
        (
            "<closer><salute>Yours</salute><signed><forename>John</forename><surname>Doe</surname></signed></closer>",
            "Yours\nJohn Doe",
        ),
        ("<persName>Luther</persName>s <hi>W</hi>erk<ref target='#n1'>1</ref>", "Luthers Werk"),
        ('consti<g ref="char:EOLhyphen"/>\n<pb/>tution, consti∣tution', "constitution, constitution"),
        (
            'the mar<gap extent="1 letter">\n<desc>•</desc>\n</gap>king <gap extent="2 letters"/>king',
            "the […] […]",
        ),
        ('the king<gap extent="2 words"/>is', "the king […] is"),
    ],
)
def test_running_text(tmp_path, body, expected):
    [text], _ = read_single_file(tmp_path, "a.xml", build_tei(body))
    assert text.text == expected


def test_omitted_elements_are_counted_with_their_line(tmp_path):
    body = "<sp>\n<speaker>A.</speaker><p>Yes<note>So.</note></p></sp><sp>\n<speaker>B.</speaker></sp>"
    _, tally = read_single_file(tmp_path, "a.xml", build_tei(body))
    assert tally.counts == {"left out, speakers' labels and cast lists": 2, "left out, notes": 1}
    assert tally.examples["left out, notes"] == "a.xml, line 2"


@given(
    st.lists(
        st.tuples(st.text("abcé", min_size=1, max_size=5), st.sampled_from(["", " ", "\n", "<lb/>"])),
        min_size=1,
    )
)
def test_every_lemma_points_to_its_word(tmp_path_factory, tokens):
    body = "".join(f'<w lemma="{form.upper()}">{form}</w>{separator}' for form, separator in tokens * 30)
    texts, _ = read_single_file(tmp_path_factory.getbasetemp(), "lemmas.xml", build_tei(body))
    forms = [
        *(text.text[start:end] for start, end in zip(text.spans[::2], text.spans[1::2], strict=True))
        for text in texts
    ]
    assert forms == [form for form, _ in tokens * 30] == " ".join(text.text for text in texts).split()
    assert " ".join(text.lemmas for text in texts).split() == [form.upper() for form in forms]


def test_lemmas_find_old_spellings(tmp_path):
    files = {
        "a.xml": build_tei(
            '<p><w lemma="the">The</w> <w lemma="love">loue</w><pc>.</pc> Untagged love.</p>', 1850
        ),
        "b.xml": build_tei('<w lemma="love|loving">loving</w>', 1950),
    }
    assert find_uses(read_directory(tmp_path, files, periods=PERIODS), "love") == ["loue", "love", "loving"]
    mixed = read_directory(tmp_path, {"c.xml": build_tei(year=1951)}, periods=PERIODS)
    assert mixed.lemmas is None and mixed.summary()["lemmas not used, as some texts have none"] == "1 (c.xml)"


def test_tcp_xml(tmp_path):
    content = """<!DOCTYPE ETS SYSTEM "eebo2prf.xml.dtd"><ETS><HEADER><FILEDESC><TITLESTMT><TITLE>Credit</TITLE></TITLESTMT>
    <PUBLICATIONSTMT><DATE>2003</DATE></PUBLICATIONSTMT><SOURCEDESC><BIBLFULL><DATE>1710.</DATE></BIBLFULL></SOURCEDESC>
    </FILEDESC></HEADER><EEBO><IDG><STC>123</STC></IDG><TEXT><BODY><DIV1 TYPE="title page"><P>London</P></DIV1>
    <P>Pub∣lic credit&mdash;was<NOTE>x</NOTE> l<GAP DESC="illegible" EXTENT="1 letter"/>w</P></BODY></TEXT></EEBO></ETS>"""
    [text], _ = read_single_file(tmp_path, "a.xml", content)
    assert (text.text, text.date, text.source) == ("Public credit—was […]", "1710", "Credit (a.xml)")


def test_included_text_is_read_once(tmp_path):
    files = {
        "a.xml": build_tei(
            '<p>One</p><xi:include href="parts/b.xml"/><p><xi:include href="c.txt" parse="text"/>.</p>', 1850
        ),
        "parts/b.xml": f'<div xmlns="{TEI_NAMESPACE}"><p>Two</p></div>',
        "c.txt": "Three",
        "d.xml": build_tei(year=1950),
        "corpus.xml": '<teiCorpus xmlns:xi="http://www.w3.org/2001/XInclude"><xi:include href="a.xml"/>'
        '<xi:include href="d.xml"/></teiCorpus>',
    }
    for source in [write_files(tmp_path, files), tmp_path / "corpus.xml"]:
        corpus = read_corpus(source, periods=PERIODS)
        assert corpus.texts == ["One\nTwo\nThree.", "A text."]
        assert corpus.sources.source.tolist() == ["a.xml", "d.xml"]
        assert "left out, texts with no date" not in corpus.summary()


@pytest.mark.parametrize(
    "href, message",
    [("../other.xml", "cannot include"), ("missing.xml", "cannot include"), ("a.xml", "100 times")],
)
def test_invalid_inclusion_is_refused(tmp_path, href, message):
    write_files(tmp_path, {"other.xml": "<p>Outside</p>"})
    with pytest.raises(InputError, match=message):
        read_single_file(tmp_path / "corpus", "a.xml", build_tei(f'<xi:include href="{href}"/>'))


def test_huge_text_node_deep_nesting_and_many_page_breaks(tmp_path):
    body = f"<p>{'word ' * 2_200_000}</p>{'<pb/> ' * 50_000}{'<hi>' * 1500}end{'</hi>' * 1500}"
    [text], _ = read_single_file(tmp_path, "a.xml", build_tei(body))
    assert len(text.text) == 11_000_003 and text.text.endswith("word\nend")


def test_entity_expansion_is_bounded(tmp_path):
    entities = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(7))
    with pytest.raises(InputError, match="not XML that can be read"):
        read_single_file(
            tmp_path, "a.xml", f'<!DOCTYPE TEI [<!ENTITY e0 "word ">{entities}]><TEI><text>&e7;</text></TEI>'
        )


def test_single_file_period_is_cited_without_a_false_line(tmp_path):
    files = {"a.xml": build_tei("\n" * 8 + "<p>One</p>\n<p>Two</p>", 1850), "b.xml": build_tei(year=1950)}
    assert read_directory(tmp_path, files, periods=PERIODS).sources.source.tolist() == ["a.xml", "b.xml"]


def get_years_by_file(corpus):
    names = corpus.sources.source.str.extract(r"([\w-]+)\.xml\.gz", expand=False)
    return dict(zip(names, corpus.sources.year, strict=True))


def test_eltec_headers_agree_with_its_metadata_table(data, tmp_path):
    wild = data / "change/wild"
    table = pd.read_csv(wild / "eltec-eng/ELTeC-eng_metadata.tsv", sep="\t", index_col="filename")
    paths = sorted((wild / "eltec-eng").glob("*.gz"))
    expected = {
        name: table["first-edition"][name] for name in (path.name.partition(".")[0] for path in paths)
    }
    assert get_years_by_file(read_corpus(paths, every=50)) == expected
    with_table = read_corpus(wild / "eltec-eng", every=50)
    assert get_years_by_file(with_table) == expected
    assert with_table.summary()["dates from the metadata column first-edition"] == "7 documents"


def test_published_collections_get_their_publishers_dates(data):
    wild = data / "change/wild"
    corpus = read_corpus(
        [wild / name for name in ["gerdracor", "dibiphil", "eebo-tcp", "eltec-eng-level2"]], every=100
    )
    years = {re.split("[-_]", name)[0]: year for name, year in get_years_by_file(corpus).items()}
    assert years == {
        **{"buechner": 1836, "gerstenberg": 1768, "lessing": 1772, "schnitzler": 1903},
        **{"Hamann": 1759, "Kant": 1793, "Nietzsche": 1889},
        **{"A00011": 1640, "ENG18872": 1887},
    }


def test_published_lemmas_are_all_found(data, tmp_path):
    path = data / "change/wild/eltec-eng-level2/ENG18872_Lyall.xml.gz"
    body = gzip.decompress(path.read_bytes()).decode().partition("<body>")[2]
    other = write_files(tmp_path, {"b.xml": build_tei('<w lemma="a">a</w>', 1950)})
    expected = re.findall(r'lemma="(?:\w+\|)?think[|"][^>]*>([^<]+)', body)
    assert len(expected) > 20 and find_uses(read_corpus(path, other, periods=PERIODS), "think") == expected


@pytest.mark.parametrize(
    "source, expected",
    [
        (f'<bibl type="firstEdition">London: Smith, 1871</bibl>{REPRINT}', "1871"),
        ('<bibl type="firstEdition"><title>1814</title>, <idno>1500</idno>, Paris 1871</bibl>', "1871"),
        (
            '<origin><origDate notBefore-custom="0101" notAfter-custom="0200" datingMethod="#julian"/></origin>',
            "101 to 200",
        ),
        ('<origin><origDate when-custom="1325" datingMethod="#hijri"/></origin>', ""),
    ],
)
def test_date_in_a_citation_or_a_julian_attribute(tmp_path, source, expected):
    [text], _ = read_single_file(tmp_path, "a.xml", build_tei(source=source))
    assert text.date == expected


def test_formula_is_not_running_text(tmp_path):
    body = r'<p>Let <formula notation="TeX">\frac{power}{2}</formula> be given.</p>'
    [text], tally = read_single_file(tmp_path, "a.xml", build_tei(body))
    assert text.text == "Let be given." and tally.counts["left out, formulas"] == 1
