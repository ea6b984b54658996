"""A recipe that trains in a fraction of a second, for tests that need networks and no accuracy."""

from dataclasses import replace

from histling.proto.neural.recipes import build_default_recipe
from histling.proto.search import override_settings

TINY_RECIPE = override_settings(
    replace(build_default_recipe(30), n_members=2), {"n_epochs": 1, "n_batches": 4, "width": 16}
)
