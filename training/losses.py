"""What the networks learn: labels, severities, patterns and spans, and a supervised contrastive loss."""

import numpy as np
import torch
from torch.nn import functional

from cogdebias.serving.detector.head import CATEGORY_OF_PATTERN, LOGITS, PATTERN_LOGITS, SEVERITIES, Pooled
from cogdebias.training.lessons import Lesson
from cogdebias.training.recipe import Recipe

_SEVERITY_WEIGHT, _PATTERN_WEIGHT, _SPAN_WEIGHT = 0.1, 0.5, 1.5


def contrastive_loss(embeddings: torch.Tensor, labels: torch.Tensor, temperature: float) -> torch.Tensor:
    """A sentence's positives share a label with it. Plain sentences are positives of each other only."""
    classes = torch.cat([labels, ~labels.any(1, keepdim=True)], 1).float()
    is_self = torch.eye(len(labels), dtype=torch.bool, device=labels.device)
    is_positive = (classes @ classes.T > 0) & ~is_self
    unit = functional.normalize(embeddings, dim=1)
    log_share = (unit @ unit.T / temperature).masked_fill(is_self, -1e4).log_softmax(1)
    per_anchor: torch.Tensor = -(log_share * is_positive).sum(1) / is_positive.sum(1).clamp(min=1)
    return per_anchor.sum() / is_positive.any(1).sum().clamp(min=1)


def _pattern_loss(logits: torch.Tensor, patterns: torch.Tensor) -> torch.Tensor:
    """A choice among the labelled category's own patterns."""
    rows, categories = torch.nonzero(patterns >= 0, as_tuple=True)
    is_other = torch.tensor(CATEGORY_OF_PATTERN, device=logits.device) != categories[:, None]
    choices = logits[rows].masked_fill(is_other, -1e4)
    return functional.cross_entropy(choices, patterns[rows, categories].long(), reduction="sum") / len(logits)


def _span_loss(marks: torch.Tensor, lessons: list[Lesson]) -> torch.Tensor:
    enclosed = np.concatenate([np.pad(lesson.marks, ((1, 1), (0, 0))) for lesson in lessons])
    wanted = torch.from_numpy(enclosed).to(marks)
    errors = functional.binary_cross_entropy_with_logits(marks, wanted.nan_to_num(), reduction="none")
    return (errors * ~wanted.isnan()).sum(1).mean()


def loss_of(pooled: Pooled, lessons: list[Lesson], recipe: Recipe) -> torch.Tensor:
    outputs = pooled.outputs
    targets, severities, patterns = (
        torch.from_numpy(np.array(column)).to(outputs)
        for column in zip(*((each.targets, each.severities, each.patterns) for each in lessons), strict=True)
    )
    labelling = functional.binary_cross_entropy_with_logits(outputs[:, LOGITS], targets, reduction="none")
    grading = (outputs[:, SEVERITIES] - severities).square() * (severities > 0)
    parts = [
        labelling.sum(1).mean(),
        _SEVERITY_WEIGHT * grading.sum(1).mean(),
        _PATTERN_WEIGHT * _pattern_loss(outputs[:, PATTERN_LOGITS], patterns),
        _SPAN_WEIGHT * _span_loss(pooled.marks, lessons),
        recipe.contrastive_weight * contrastive_loss(pooled.embeddings, targets >= 0.5, recipe.temperature),
    ]
    return torch.stack(parts).sum()
