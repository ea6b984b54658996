"""Each architecture of masked language model gives transformers' own answers, or is refused."""

import pytest
import torch
import transformers

import histling as hl
from histling.change.adaptation import adapt
from histling.change.model.attention import InputSequence, Query
from histling.change.model.encoder import Encoder
from histling.change.model.passages import supports_custom_attention_mask
from histling.change.testing import build_miniature_corpus
from histling.common.errors import ModelError

CORPUS = build_miniature_corpus()
SIZES = {"hidden_size": 32, "num_hidden_layers": 3, "num_attention_heads": 2, "intermediate_size": 32}
SPECIAL_IDS = dict.fromkeys(
    ["pad_token_id", "bos_token_id", "eos_token_id", "cls_token_id", "sep_token_id"], 0
)
RELATIVE_ATTENTION = {
    "relative_attention": True,
    "position_biased_input": False,
    "pos_att_type": ["p2c", "c2p"],
}
BART_SIZES = {"decoder_layers": 1, "decoder_attention_heads": 2, "encoder_ffn_dim": 32, "decoder_ffn_dim": 32}

# The model type, its further options, and the method that the default becomes.
ARCHITECTURES = [
    ("roberta", {}, "default"),
    ("distilbert", {"hidden_dim": 32}, "default"),
    ("albert", {}, "default"),
    ("electra", {}, "default"),
    ("modernbert", {"local_attention": 4}, "default"),
    ("mobilebert", {"embedding_size": 16, "intra_bottleneck_size": 16, "initializer_range": 0.1}, "paper"),
    ("bart", BART_SIZES, "paper"),
    ("deberta-v2", RELATIVE_ATTENTION, "paper"),
    ("deberta-v2", {**RELATIVE_ATTENTION, "legacy": False, "conv_kernel_size": 3}, "paper"),
    ("convbert", {"embedding_size": 32}, "paper"),
]


@pytest.fixture
def save_network(model, tmp_path):
    """Saves a tiny network with random weights and the miniature tokenizer in `tmp_path`."""

    def save(model_type, **options):
        tokenizer = transformers.AutoTokenizer.from_pretrained(model)
        options = {"vocab_size": len(tokenizer), "initializer_range": 0.5, **SIZES, **SPECIAL_IDS, **options}
        torch.manual_seed(0)
        network = transformers.AutoModelForMaskedLM.from_config(
            transformers.AutoConfig.for_model(model_type, **options)
        )
        network.save_pretrained(tmp_path)
        tokenizer.save_pretrained(tmp_path)
        return tokenizer, network.eval()

    return save


def fit_plane(directory, **settings):
    return hl.ChangeDetector("en", directory, max_uses=8, n_background=0, cache=False, **settings).fit(
        CORPUS, ["plane"]
    )


@pytest.mark.parametrize("model_type, options, expected_method", ARCHITECTURES)
def test_an_architecture_agrees_with_transformers(
    save_network, tmp_path, model_type, options, expected_method
):
    tokenizer, network = save_network(model_type, **options)
    ids = tokenizer("the pilot flew the [MASK] over the airport .")["input_ids"]
    token_ids, _ = Encoder(tmp_path, precision="float32").predict([InputSequence(ids, [5])], k=5)
    assert token_ids.tolist() == [network(torch.tensor([ids])).logits[0, 5].topk(5).indices.tolist()]
    detector = fit_plane(tmp_path, precision="float32")
    assert detector.settings()["method"] == expected_method and detector.scores_.raw.notna().all()
    result = adapt(CORPUS, tmp_path / "adapted", tmp_path, max_steps=1, length=16, precision="float32")
    assert result.loss_after != result.loss_before


def test_the_fallback_to_the_papers_method_is_reported(save_network, tmp_path):
    save_network("deberta-v2", **RELATIVE_ATTENTION)
    default, paper = fit_plane(tmp_path), fit_plane(tmp_path, method="paper")
    assert default.settings() == paper.settings() and default.method == "default"
    assert default.scores_.equals(paper.scores_) and "paper's method was used" in default.notes_[-1]


def test_modernbert_keeps_its_sliding_window_with_query_tokens(save_network, tmp_path):
    tokenizer, network = save_network("modernbert", local_attention=32)
    ids = tokenizer(" ".join(CORPUS.texts[:8]))["input_ids"]
    query_span = range(len(ids), len(ids) + 1)
    sequence = InputSequence([*ids, ids[40]], [5], [query_span], [Query(query_span, range(40, 41))])
    _, [states] = Encoder(tmp_path, precision="float32").predict([sequence], k=1)
    layers = network(torch.tensor([ids]), output_hidden_states=True).hidden_states
    torch.testing.assert_close(states, torch.cat([layers[3][0, 5], layers[2][0, 40]]), atol=1e-3, rtol=1e-3)


def test_the_probe_notices_a_lost_sliding_window(save_network, tmp_path, monkeypatch):
    save_network("modernbert", local_attention=128)
    monkeypatch.setattr(
        "histling.change.model.networks.apply_sliding_window", lambda _, is_visible, __: is_visible
    )
    assert not supports_custom_attention_mask(Encoder(tmp_path, precision="float32"))


def test_a_model_that_cannot_run_is_refused(save_network, tmp_path):
    save_network("xmod")  # needs a language adapter to be selected
    with pytest.raises(ModelError, match="Cannot run the model"):
        fit_plane(tmp_path)
    with pytest.raises(ModelError, match="Cannot run the model"):
        adapt(CORPUS, tmp_path / "adapted", tmp_path, max_steps=1, length=16)
