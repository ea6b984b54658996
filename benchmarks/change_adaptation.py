"""Continue multilingual BERT's training on the Latin corpus for a few steps, and store the held-out loss.

python benchmarks/change_adaptation.py
"""

import tempfile

from change_scores import store_results

import histling as hl
from histling.change.adaptation import adapt
from histling.datasets import locate

if __name__ == "__main__":
    budget = {"max_steps": 30, "batch_size": 8}
    with tempfile.TemporaryDirectory() as directory:
        result = adapt(hl.read_corpus(locate("latinise")), directory, language="la", **budget)
    print(result.to_string())
    store_results(
        "adaptation",
        **budget,
        loss_before=round(result.loss_before, 3),
        loss_after=round(result.loss_after, 3),
    )
