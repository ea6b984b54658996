"""Builders of small corpus files, shared by the tests of the corpus readers."""

from histling import read_corpus
from histling.change.corpora.files import SourceFile
from histling.change.corpora.formats.registry import read_file
from histling.change.uses.word_index import WordIndex

PERIODS = ["1790-1899", "1900-2026"]
TEI_NAMESPACE = "http://www.tei-c.org/ns/1.0"


def write_files(directory, files):
    for name, content in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return directory


def read_directory(directory, files, **options):
    return read_corpus(write_files(directory, files), **options)


def read_single_file(directory, name, content):
    """The texts of one file, and the tally of what was dropped."""
    file = SourceFile(write_files(directory, {name: content}) / name)
    return list(read_file(file)), file.tally


def build_tei(body="<p>A text.</p>", year=None, source="", header="", stand_off=""):
    source = f"<bibl><date>{year}</date></bibl>" if year else source
    return (
        f'<TEI xmlns="{TEI_NAMESPACE}" xmlns:xi="http://www.w3.org/2001/XInclude"><teiHeader><fileDesc>'
        f'<publicationStmt><date when="2021"/></publicationStmt><sourceDesc>{source}</sourceDesc></fileDesc>'
        f"{header}</teiHeader>{stand_off}<text>{body}</text></TEI>"
    )


def build_conllu_row(number, form, lemma, attributes="_"):
    return "\t".join([str(number), form, lemma, *"______", attributes]) + "\n"


def find_uses(corpus, word):
    """The uses of `word`, as they are written."""
    uses = WordIndex(corpus).sample([word], None).sort_values(["text", "start"])
    return [corpus.texts[use.text][use.start : use.end] for use in uses.itertuples()]
