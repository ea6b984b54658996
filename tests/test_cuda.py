"""On an NVIDIA GPU, both jobs agree with the CPU. Without one, these tests are skipped."""

import pandas as pd
import pytest
import torch

import histling as hl
from histling.change.adaptation import adapt
from histling.change.testing import build_miniature_corpus, build_miniature_model
from histling.proto.metrics import score
from histling.proto.simulation import simulate_family

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs an NVIDIA GPU")


@pytest.mark.parametrize("method", ["default", "paper"])
@pytest.mark.parametrize("precision, tolerance", [("float32", 0.005), ("bfloat16", 0.05), ("float16", 0.05)])
def test_raw_scores_agree_with_the_cpu(trained_model, method, precision, tolerance):
    def get_raw_scores(**settings):
        detector = hl.ChangeDetector(
            model=trained_model, method=method, n_background=0, cache=False, **settings
        )
        return (
            detector.fit(build_miniature_corpus(), ["plane", "graft", "pilot"]).scores_.set_index("word").raw
        )

    expected = get_raw_scores(device="cpu", precision="float32")
    actual = get_raw_scores(device="cuda", precision=precision)
    assert actual.to_dict() == pytest.approx(expected.to_dict(), abs=tolerance)
    assert actual.index[-1] == "pilot"


@pytest.mark.parametrize("precision", ["float32", "bfloat16", "float16"])
def test_adaptation_lowers_the_loss(tmp_path, precision):
    untrained = build_miniature_model(tmp_path / "untrained", max_steps=0)
    settings = {"max_steps": 100, "length": 12, "learning_rate": 0.01, "precision": precision}
    result = adapt(build_miniature_corpus(), tmp_path / "adapted", untrained, device="cuda", **settings)
    assert result.loss_after < 0.8 * result.loss_before


@pytest.mark.parametrize("method, effort", [("default", 0.25), ("paper", 0.05), ("rnn", 0.05)])
def test_a_model_trained_on_the_gpu_predicts_the_same_on_the_cpu(tmp_path, method, effort):
    family = simulate_family()
    reconstructor = hl.Reconstructor(method, effort, device="cuda").fit(family.table)
    reconstructor.save(tmp_path / "saved")
    reconstructor.to_html(family.table, tmp_path / "report.html")
    columns = ["id", "segments", "confidence"]
    predictions = reconstructor.predict(family.table)[columns]
    expected = hl.Reconstructor.load(tmp_path / "saved", "cpu").predict(family.table)[columns]
    pd.testing.assert_frame_equal(predictions, expected, atol=0.01)
    if method == "default":
        protoforms = [family.protoforms[set_id] for set_id in predictions.id]
        assert score(protoforms, list(predictions.segments.str.split()))["accuracy"] > 0.5
