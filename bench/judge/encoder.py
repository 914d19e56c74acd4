"""all-MiniLM-L6-v2 (sentence-transformers, Apache-2.0), as Xenova converted it to ONNX. Only training uses it."""

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

MODEL = "Xenova/all-MiniLM-L6-v2"
BATCH = 64
tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
tokenizer.enable_truncation(48)
tokenizer.enable_padding()


def vocabulary():
    return sorted(word for word in tokenizer.get_vocab() if word.isascii() and word.isalpha())


def encode(texts):
    session = onnxruntime.InferenceSession(hf_hub_download(MODEL, "onnx/model_quantized.onnx"))
    distinct, vectors = sorted(set(texts), key=lambda text: (len(text), text)), {}
    for start in range(0, len(distinct), BATCH):
        batch = distinct[start:start + BATCH]
        tokens = tokenizer.encode_batch(batch)
        ids, mask = np.array([one.ids for one in tokens]), np.array([one.attention_mask for one in tokens])
        states = session.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids})[0]
        vectors.update(zip(batch, unit((states * mask[..., None]).sum(1))))
    return np.array([vectors[text] for text in texts], "f4")


def reduced(words, dimensions):
    """Gives each word's vector along the directions in which words differ most."""
    vectors = encode(words)
    vectors -= vectors.mean(0)
    return unit(vectors @ np.linalg.eigh(vectors.T @ vectors)[1][:, -dimensions:])


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
