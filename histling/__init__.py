"""Semantic change detection and protoform reconstruction for historical linguists"""

from histling.common.version import VERSION as __version__

# Lazy, so that `import histling` does not wait for torch.
lazy from histling.change.detector import ChangeDetector
lazy from histling.change.corpora.reader import inspect_corpus, read_corpus
lazy from histling.common.errors import HistlingError
lazy from histling.proto.tables.reader import read_cognates
lazy from histling.proto.reconstructor import Reconstructor
lazy from histling.proto.sound_laws import SoundLaws

__all__ = ["ChangeDetector", "HistlingError", "Reconstructor", "SoundLaws", "__version__", "inspect_corpus", "read_cognates", "read_corpus"]
