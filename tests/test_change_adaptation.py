"""`adapt` destroys no file that it did not write."""

import shutil

import pytest
from safetensors import SafetensorError

from histling.change.adaptation import adapt
from histling.change.testing import build_miniature_corpus
from histling.common.errors import InputError

CORPUS = build_miniature_corpus()


def read_files(directory):
    return {path.name: path.read_bytes() for path in directory.glob("[!.]*")}


def adapt_briefly(output_directory, model, seed=0):
    adapt(CORPUS, output_directory, model, max_steps=1, length=16, seed=seed)


def test_foreign_and_edited_files_are_kept_and_a_rerun_adds_none(model, tmp_path):
    for name in ["tokenizer.json", "model.safetensors", "1850.txt"]:
        (tmp_path / name).write_text(f"the user's {name}")
    contents = set(read_files(tmp_path).values())
    adapt_briefly(tmp_path, model)
    names = read_files(tmp_path).keys()
    adapt_briefly(tmp_path, model, seed=1)
    assert read_files(tmp_path).keys() == names
    (tmp_path / "adaptation.json").write_text("edited")
    adapt_briefly(tmp_path, model)
    assert contents | {b"edited"} <= set(read_files(tmp_path).values())


@pytest.mark.parametrize("name", ["config.json", "unfinished.safetensors"])
def test_a_foreign_config_or_checkpoint_is_refused(model, tmp_path, name):
    (tmp_path / name).write_text("the user's")
    with pytest.raises(InputError, match=name):
        adapt_briefly(tmp_path, model)
    assert read_files(tmp_path) == {name: b"the user's"}


def test_the_source_model_is_not_replaced_under_another_spelling(model, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    adapt_briefly(tmp_path / "first", model)
    expected = read_files(tmp_path / "first")
    with pytest.raises(InputError, match="is an input"):
        adapt_briefly(tmp_path / "first", "~/first")
    assert read_files(tmp_path / "first") == expected


def test_a_full_disk_leaves_the_earlier_model_whole(model, tmp_path, monkeypatch):
    def fail_to_save(network, directory):
        shutil.copy(model / "tokenizer.json", directory / "config.json")
        raise SafetensorError("No space left on device")

    adapt_briefly(tmp_path, model)
    expected = read_files(tmp_path)
    monkeypatch.setattr("transformers.BertForMaskedLM.save_pretrained", fail_to_save)
    with pytest.raises(InputError, match="No space left"):
        adapt_briefly(tmp_path, model, seed=1)
    assert read_files(tmp_path) == expected
