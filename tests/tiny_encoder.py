"""A base encoder that is small enough to train in seconds, and the same on every machine."""

import numpy as np
import torch
import transformers

# Its vocabulary spells both languages, and the shipped model has downloaded it already.
TOKENIZER = {
    "pretrained_model_name_or_path": "google-bert/bert-base-chinese",
    "revision": "8f23c25b06e129b6c986331a13d8d025a92cf0ea",
}


def write_tiny_encoder(folder, seed=0):
    tokenizer = transformers.AutoTokenizer.from_pretrained(**TOKENIZER)
    shape = {"hidden_size": 16, "num_hidden_layers": 10, "num_attention_heads": 2, "intermediate_size": 16}
    body = transformers.BertModel(transformers.BertConfig(vocab_size=len(tokenizer), **shape), add_pooling_layer=False)
    random = np.random.RandomState(seed)
    for name, weight in sorted(body.named_parameters()):
        if weight.ndim == 2:
            weight.data = torch.tensor(
                random.normal(0, 1 if "word" in name else 0.05, weight.shape), dtype=torch.float32
            )
    body.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)
