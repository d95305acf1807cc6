"""Fine-tune the encoder with BCE plus a supervised contrastive loss, resuming from a checkpoint."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from cogdebias.core.progress import note, progress
from cogdebias.core.taxonomy import CATEGORIES
from cogdebias.serving.detector.arrays import Array, Tokens
from cogdebias.serving.detector.encoder import Encoder, best_device, has_fast_bf16
from cogdebias.training.dataset import TAUGHT, Examples
from cogdebias.training.recipe import Recipe

_SECONDS_BETWEEN_CHECKPOINTS = 180
_SEVERITY_WEIGHT = 0.1
_HEAD_PACE = 15  # the heads start from nothing, and at the encoder's learning rate they stay underfitted
_MAX_TOKENS = 190
# Beside a teacher's many rows, each labelled row is seen this often in an epoch.
_LABELLED_REPEATS = 2


def contrastive_loss(embeddings: torch.Tensor, labels: torch.Tensor, temperature: float) -> torch.Tensor:
    """A sentence's positives share a label with it. Unlabelled sentences are positives of each other only."""
    classes = torch.cat([labels, ~labels.any(1, keepdim=True)], 1).float()
    is_self = torch.eye(len(labels), dtype=torch.bool, device=labels.device)
    is_positive = (classes @ classes.T > 0) & ~is_self
    unit = functional.normalize(embeddings, dim=1)
    log_share = (unit @ unit.T / temperature).masked_fill(is_self, -1e4).log_softmax(1)
    per_anchor: torch.Tensor = -(log_share * is_positive).sum(1) / is_positive.sum(1).clamp(min=1)
    return per_anchor.sum() / is_positive.any(1).sum().clamp(min=1)


def _loss(
    embeddings: torch.Tensor,
    outputs: torch.Tensor,
    targets: torch.Tensor,
    severities: torch.Tensor,
    recipe: Recipe,
) -> torch.Tensor:
    logits, guessed = outputs.split(len(CATEGORIES), dim=1)  # type: ignore[no-untyped-call]
    loss = functional.binary_cross_entropy_with_logits(logits, targets, reduction="none").sum(1).mean()
    loss = loss + _SEVERITY_WEIGHT * ((guessed - severities).square() * (severities > 0)).sum(1).mean()
    contrast = contrastive_loss(embeddings, targets >= 0.5, recipe.temperature)
    return torch.add(loss, recipe.contrastive_weight * contrast)


def _epochs(tokens: list[Tokens], examples: Examples, recipe: Recipe) -> list[list[Array]]:
    """Each epoch's batches, of roughly like length so that little is padding."""
    random = np.random.default_rng(recipe.seed)
    is_taught = examples.stratum == TAUGHT
    rows = np.repeat(np.arange(len(tokens)), np.where(is_taught | ~is_taught.any(), 1, _LABELLED_REPEATS))
    lengths = np.array([len(sentence) for sentence in tokens])[rows]
    blur = 60 if best_device().type == "cuda" else 10
    epochs = []
    for _ in range(recipe.epochs):
        ordered = rows[np.argsort(lengths + blur * random.random(len(rows)))]
        batches = np.array_split(ordered, -(-len(rows) // recipe.batch_size))
        epochs.append([batches[index] for index in random.permutation(len(batches))])
    return epochs


def _weights(encoder: Encoder) -> dict[str, torch.Tensor]:
    return {name: weight.detach().cpu().clone() for name, weight in encoder.trainable().items()}


def finetune(
    examples: Examples,
    tokens: list[Tokens],
    recipe: Recipe,
    encoder: Encoder,
    checkpoint: Path,
    start_from: dict[str, Array] | None = None,
    validate: Callable[[Encoder], float] | None = None,
) -> dict[str, Array]:
    """Train a base encoder, and return the quantised changes. With `validate`, those of its best epoch."""
    torch.manual_seed(recipe.seed)
    device, original = best_device(), _weights(encoder)
    encoder.eval()  # its parts are loaded in that mode; training switches all of them over
    (encoder.apply_changes(start_from) if start_from else encoder).to(device)
    epochs = _epochs(tokens, examples, recipe)
    batches = [batch for epoch in epochs for batch in epoch][: recipe.max_steps]
    weights = encoder.trainable()
    body, heads = (
        [each for name, each in weights.items() if name.startswith("body") == kind] for kind in (True, False)
    )
    groups = [{"params": body, "pace": 1}, {"params": heads, "pace": _HEAD_PACE}]
    optimiser = torch.optim.AdamW(groups, weight_decay=0.01, fused=True)
    state: dict[str, Any] = {"step": 0, "best_f1": -1.0, "best": None}
    if checkpoint.exists():
        state = torch.load(checkpoint, map_location="cpu", weights_only=True)
        encoder.load_state_dict(state.pop("weights"), strict=False)
        optimiser.load_state_dict(state.pop("optimiser"))
        note(f"Resuming from step {state['step']:,}")
    targets, severities = (torch.tensor(each, dtype=torch.float32) for each in (examples.targets, examples.severities))
    saved_at = time.monotonic()
    with progress("Fine-tuning, steps", len(batches) - state["step"]) as advance:
        for step, batch in enumerate(batches[state["step"] :], state["step"] + 1):
            if not encoder.training:
                encoder.train()
            with torch.autocast(device.type, torch.bfloat16, enabled=has_fast_bf16(device)):
                embeddings, outputs = encoder([tokens[row][:_MAX_TOKENS] for row in batch])
            loss = _loss(embeddings, outputs, targets[batch].to(device), severities[batch].to(device), recipe)
            (loss / recipe.accumulate).backward()  # type: ignore[no-untyped-call]
            is_update = step % recipe.accumulate == 0 or step == len(batches)
            if is_update:
                share = step / (len(batches) + 1)  # a tenth warms up, and the rest decays
                for group in optimiser.param_groups:
                    group["lr"] = group["pace"] * recipe.learning_rate * min(share / 0.1, (1 - share) / 0.9)
                torch.nn.utils.clip_grad_norm_(weights.values(), 1.0)
                optimiser.step()
                optimiser.zero_grad()
            if validate and step % len(epochs[0]) == 0 and (f1 := validate(encoder.eval())) > state["best_f1"]:
                state |= {"best_f1": f1, "best": _weights(encoder)}
            if is_update and time.monotonic() - saved_at > _SECONDS_BETWEEN_CHECKPOINTS:
                draft = checkpoint.with_suffix(".draft")
                torch.save(
                    state | {"step": step, "weights": _weights(encoder), "optimiser": optimiser.state_dict()},
                    draft,
                )
                draft.replace(checkpoint)
                saved_at = time.monotonic()
            advance(1)
    if state["best"]:
        encoder.load_state_dict(state["best"], strict=False)
    return encoder.changes_from(original)
