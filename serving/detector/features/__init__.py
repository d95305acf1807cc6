"""Feature groups for the trees. To add one, put a module here that defines `Group`, and name it in a recipe."""

import importlib
import pkgutil
from dataclasses import dataclass

import numpy as np

from cogdebias.core.errors import CogDeBiasError
from cogdebias.serving.detector.arrays import Array, Tokens


@dataclass
class Batch:
    texts: list[str]  # in canonical form
    tokens: list[Tokens]
    embeddings: Array
    logits: Array  # sentences × categories × the encoder and the first stage's models


class FeatureGroup:
    """Whatever `fit` learns goes into `state`, which is saved with the model."""

    def __init__(self, state: dict[str, Array] | None = None) -> None:
        self.state = state or {}

    def fit(self, tokens: list[Tokens], labels: Array) -> None:
        """Groups that learn nothing leave this out."""

    def transform(self, batch: Batch) -> Array:
        raise NotImplementedError


def feature_group(name: str, state: dict[str, Array] | None = None) -> FeatureGroup:
    known = [module.name for module in pkgutil.iter_modules(__path__)]
    if name not in known:
        raise CogDeBiasError(f"there is no feature group '{name}': choose from {', '.join(known)}")
    group: FeatureGroup = importlib.import_module(f"{__name__}.{name}").Group(state)
    return group


def transform_all(groups: dict[str, FeatureGroup], batch: Batch) -> dict[str, Array]:
    return {name: np.asarray(group.transform(batch), np.float32) for name, group in groups.items()}
