"""What the encoder and the first stage said of every category, and how far they disagree."""

import numpy as np

from cogdebias.serving.detector.arrays import Array
from cogdebias.serving.detector.features import Batch, FeatureGroup


class Group(FeatureGroup):
    def transform(self, batch: Batch) -> Array:
        return np.hstack([batch.logits.reshape(len(batch.logits), -1), np.ptp(batch.logits, axis=-1)])
