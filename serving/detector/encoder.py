"""The sentence encoder with its heads, and the quantised changes that fine-tuning made to it."""

from collections import defaultdict
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

import numpy as np
import torch
import transformers

from cogdebias.core.errors import ServerError
from cogdebias.core.taxonomy import CATEGORIES
from cogdebias.core.text.script import han_count
from cogdebias.serving.detector import packed
from cogdebias.serving.detector.arrays import Array, Tokens

_DELTA_LEVELS = 15  # a weight's change is kept in 5 bits, with a scale for each row
_CHARACTER_IDS = 10_000_000  # above every token id
_BASE_SAMPLE = "base:sample"
_BATCH_TOKENS = {"cpu": 480, "cuda": 16_384}


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def has_fast_bf16(device: torch.device) -> bool:
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    offered = torch.cpu.get_capabilities()
    return bool(offered.get("avx512_bf16") or offered.get("amx_bf16"))


@cache
def _readers(device_type: str) -> ThreadPoolExecutor:
    """A batch to each core: threads that share one batch all wait whenever another process takes a core."""
    count = torch.get_num_threads() if device_type == "cpu" else 1
    return ThreadPoolExecutor(count, initializer=torch.set_num_threads, initargs=(1,))


def pretrained(kind: Any, name: str, **options: Any) -> Any:
    """Load from a folder, from the hub's local cache without asking the network, or else from the hub."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    for is_local in (True, False):
        try:
            loaded = kind.from_pretrained(name, local_files_only=is_local, **options)
            # Given a model's files without its tokenizer's, transformers makes up an empty tokenizer.
            if kind is transformers.AutoTokenizer and len(loaded) < 1000:
                raise ValueError("it has no tokenizer")
            return loaded
        except (OSError, ValueError) as error:
            cause = error
    raise ServerError(
        f"the base model '{name}' could not be loaded or downloaded ({str(cause).splitlines()[0]}). Check the "
        "connection to huggingface.co and run again, or set COGDEBIAS_BASE_MODEL to a folder that holds a copy"
    ) from cause


def _padded_length(length: int) -> int:
    """Always more than `length`: a batch with no padding at all would take another attention kernel."""
    step = 8 if length < 64 else 16
    return (length // step + 1) * step


def _rows(length: int, device: torch.device) -> int:
    return max(1, _BATCH_TOKENS[device.type] // _padded_length(length))


def _batches_by_length(lengths: list[int], device: torch.device) -> list[list[int]]:
    alike: dict[int, list[int]] = defaultdict(list)
    for index, length in enumerate(lengths):
        alike[_padded_length(length)].append(index)
    sized = ((indexes, _rows(lengths[indexes[0]], device)) for indexes in alike.values())
    return [indexes[at : at + rows] for indexes, rows in sized for at in range(0, len(indexes), rows)]


def _sample(weights: Mapping[str, torch.Tensor]) -> Array:
    """A few of the body's weights, which tell one base model from another."""
    first = next(weight for name, weight in weights.items() if name.startswith("body"))
    return first.detach().flatten()[:64].cpu().numpy().copy()


class Encoder(torch.nn.Module):
    """An embedding, a logit for each category, and a severity for each."""

    def __init__(self, base: str) -> None:
        super().__init__()
        self.body = pretrained(transformers.AutoModel, base, add_pooling_layer=False, dtype=torch.float32)
        self.body.embeddings.requires_grad_(False)  # most of the weights, and so left as they are
        self.head = torch.nn.Linear(self.body.config.hidden_size, 2 * len(CATEGORIES))
        torch.nn.init.zeros_(self.head.weight)
        self.head.bias.data = torch.tensor([-3.0] * len(CATEGORIES) + [2.0] * len(CATEGORIES))
        # Weighs the tokens, starting from their plain mean: a bias is often one clause of a long sentence.
        self.attention = torch.nn.Parameter(torch.zeros(self.body.config.hidden_size))
        special = pretrained(transformers.AutoTokenizer, base)
        self.tokenizer = special.backend_tokenizer
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        self._first, self._last, self._pad = special.cls_token_id, special.sep_token_id, special.pad_token_id
        self._spelling = cache(self._spell)
        torch.backends.cuda.enable_cudnn_sdp(False)  # it plans anew for every shape

    @property
    def device(self) -> torch.device:
        return self.head.weight.device

    def tokenize(self, texts: list[str]) -> list[Tokens]:
        return [encoded.ids for encoded in self.tokenizer.encode_batch_fast(texts, add_special_tokens=False)]

    def _spell(self, token: int) -> Tokens:
        piece = self.tokenizer.id_to_token(token)
        return [_CHARACTER_IDS + ord(char) for char in piece.lstrip("▁")] if han_count(piece) else [token]

    def spelt(self, tokens: list[Tokens]) -> list[Tokens]:
        """With Chinese words spelt out in characters, which make better n-grams than the tokenizer's words."""
        return [[unit for token in sentence for unit in self._spelling(token)] for sentence in tokens]

    def forward(self, tokens: list[Tokens], rows: int = 0) -> tuple[torch.Tensor, torch.Tensor]:
        """Embeddings and head outputs. The batch is filled up to `rows` with empty sentences."""
        filled = tokens + [[]] * (rows - len(tokens))
        ids = np.full((len(filled), _padded_length(max(map(len, tokens)) + 2)), self._pad)
        for row, sentence in zip(ids, filled, strict=True):
            row[: len(sentence) + 2] = [self._first, *sentence, self._last]
        lengths = torch.tensor([len(sentence) + 2 for sentence in filled], device=self.device)[:, None]
        mask = torch.arange(ids.shape[1], device=self.device) < lengths
        states = self.body(input_ids=torch.from_numpy(ids).to(self.device), attention_mask=mask).last_hidden_state
        embedding, outputs = self._pool(states, mask)
        return embedding[: len(tokens)], outputs[: len(tokens)]

    def _pool(self, states: torch.Tensor, mask: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        with torch.autocast(self.device.type, enabled=False):
            # No matrix products here: their rounding may depend on a row's place in the batch.
            shares = (states.float() * self.attention).sum(-1).masked_fill(~mask, -torch.inf).softmax(1)
            embedding = (states.float() * shares[..., None]).sum(1)
            return embedding, (embedding[:, None, :] * self.head.weight).sum(-1) + self.head.bias

    def for_inference(self) -> "Encoder":
        device = best_device()
        self.to(device).eval()
        if device.type == "cuda" or has_fast_bf16(device):
            self.body.to(torch.float16 if device.type == "cuda" else torch.bfloat16)
        return self

    def _read_packed(self, tokens: list[Tokens]) -> tuple[torch.Tensor, torch.Tensor]:
        sentences = packed.token_states(self.body, [[self._first, *each, self._last] for each in tokens])
        embeddings, outputs = zip(*(self._pool(states[None], torch.tensor(True)) for states in sentences), strict=True)
        return torch.cat(embeddings), torch.cat(outputs)

    def _read_padded(self, tokens: list[Tokens]) -> tuple[torch.Tensor, torch.Tensor]:
        return self.forward(tokens, _rows(len(tokens[0]) + 2, self.device))

    def read(self, tokens: list[Tokens]) -> tuple[Array, Array]:
        """Embeddings and head outputs. No neighbour changes the shapes that a sentence is read in, or its score."""
        lengths = [len(sentence) + 2 for sentence in tokens]
        if self.device.type == "cpu" and self.body.config.model_type in packed.ARCHITECTURES:
            batches, read = packed.packs(lengths), self._read_packed
        else:
            batches, read = _batches_by_length(lengths, self.device), self._read_padded
        embeddings = np.zeros((len(tokens), self.head.in_features), np.float32)
        outputs = np.zeros((len(tokens), self.head.out_features), np.float32)

        @torch.inference_mode()
        def read_batch(batch: list[int]) -> None:
            embedding, output = read([tokens[index] for index in batch])
            embeddings[batch], outputs[batch] = embedding.cpu().numpy(), output.cpu().numpy()

        list(_readers(self.device.type).map(read_batch, batches))
        return embeddings, outputs

    def trainable(self) -> dict[str, torch.nn.Parameter]:
        return {name: weight for name, weight in self.named_parameters() if weight.requires_grad}

    def changes_from(self, original: dict[str, torch.Tensor]) -> dict[str, Array]:
        changes = {_BASE_SAMPLE: _sample(original)}
        for name, weight in self.trainable().items():
            delta = (weight.detach().cpu() - original[name]).numpy()
            if delta.ndim == 2 and not name.startswith("head"):
                scale = np.maximum(np.abs(delta).max(axis=1, keepdims=True), 1e-12) / _DELTA_LEVELS
                changes[name], changes[name + ":scale"] = np.round(delta / scale).astype(np.int8), scale
            else:
                changes[name] = delta
        return changes

    @torch.no_grad()
    def apply_changes(self, changes: dict[str, Array]) -> "Encoder":
        # Other encoders have the same shapes, and would give plausible nonsense.
        if not np.allclose(changes[_BASE_SAMPLE], _sample(self.trainable()), atol=1e-3):
            raise ServerError("the base model is not the one this detector was trained on: check COGDEBIAS_BASE_MODEL")
        for name, weight in self.trainable().items():
            delta = changes[name].astype(np.float32) * changes.get(name + ":scale", np.float32(1))
            weight.add_(torch.from_numpy(delta).to(weight.device))
        return self
