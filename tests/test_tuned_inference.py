"""The tuned CPU path is the one that runs, and the private torch operators that it needs are unchanged."""

import platform
import re
from pathlib import Path

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch import nn

import histling
from histling.change.model.attention import InputSequence
from histling.change.model.encoder import Encoder
from histling.change.model.packed_layers import pack_linear_layers
from histling.change.testing import build_miniature_model
from histling.common.devices import select_dtype

PRIVATE_SCHEMAS = {
    "_is_mkldnn_bf16_supported": "() -> bool _0",
    "_linear_pointwise": "(Tensor X, Tensor W, Tensor? B, str attr, Scalar?[] scalars, str? algorithm) -> Tensor Y",
    "_reorder_linear_weight": "(Tensor self, int? batch_size=None) -> Tensor Y",
}

# Decided without torch, so that a change in torch fails these tests and does not skip them.
x86_only = pytest.mark.skipif(platform.machine() not in ("x86_64", "AMD64"), reason="needs an x86-64 CPU")


def test_every_private_library_name_is_tested_here():
    source = "".join(path.read_text() for path in Path(histling.__file__).parent.rglob("*.py"))
    private_names = re.findall(r"\b(?:torch|transformers|nn)(?:\.\w+)*?(?:\.| import )(_[a-z]\w*)", source)
    assert set(private_names) == set(PRIVATE_SCHEMAS)


@x86_only
@pytest.mark.parametrize("name", PRIVATE_SCHEMAS)
def test_private_operator_keeps_its_schema(name):
    assert str(getattr(torch.ops.mkldnn, name).default._schema) == f"mkldnn::{name}{PRIVATE_SCHEMAS[name]}"


@x86_only
@given(
    row_count=st.integers(1, 600),
    input_size=st.integers(1, 70),
    output_size=st.integers(1, 70),
    has_bias=st.booleans(),
    has_gelu=st.booleans(),
)
def test_packed_layer_equals_the_public_layer(row_count, input_size, output_size, has_bias, has_gelu):
    torch.manual_seed(0)
    block, states = nn.Module(), torch.randn(2, row_count, input_size)
    block.dense = nn.Linear(input_size, output_size, has_bias)
    block.intermediate_act_fn = nn.GELU() if has_gelu else nn.Identity()
    with torch.inference_mode():
        expected = block.intermediate_act_fn(block.dense(states))
        pack_linear_layers(block, gelu=has_gelu)
        assert not isinstance(block.dense, nn.Linear)
        torch.testing.assert_close(block.intermediate_act_fn(block.dense(states)), expected)


@x86_only
def test_bert_runs_packed_layers_with_fused_gelu_and_a_pruned_last_layer(tmp_path):
    encoder = Encoder(build_miniature_model(tmp_path, max_steps=0), device="cpu")
    with torch.profiler.profile(
        activities=[torch.profiler.ProfilerActivity.CPU], record_shapes=True
    ) as profile:
        encoder.predict([InputSequence([2, 7, 8, 4, 9, 3], masks=[3])], k=5)
    events = profile.events()
    token_counts = [
        event.input_shapes[0][-2] for event in events if event.name == "mkldnn::_linear_pointwise"
    ]
    # Six products in layer 1, and query, key and value in layer 2. Then only the mask: three more, and the vocabulary.
    assert token_counts == [6] * 9 + [1] * 4
    assert [event.name for event in events].count("aten::gelu") == 1  # in the head


@x86_only
@pytest.mark.parametrize("has_bfloat16, expected", [(True, torch.bfloat16), (False, torch.float32)])
def test_auto_precision_follows_the_cpu(monkeypatch, has_bfloat16, expected):
    capabilities = torch.cpu.get_capabilities()
    assert "avx512_bf16" in capabilities
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {**capabilities, "avx512_bf16": has_bfloat16})
    assert select_dtype(torch.device("cpu")) == expected
