"""Downloads DistilGPT2 and saves it for llama.cpp, whose conda package has no converter."""
import json
import sys

import gguf
import numpy
from huggingface_hub import snapshot_download
from safetensors.numpy import load_file

CONTEXT = 8192

folder = snapshot_download("distilbert/distilgpt2", allow_patterns=["config.json", "tokenizer.json", "model.safetensors"])
config, tokenizer = (json.load(open(f"{folder}/{name}.json", encoding="utf-8")) for name in ("config", "tokenizer"))

out = gguf.GGUFWriter(sys.argv[1], "gpt2")
out.add_block_count(config["n_layer"])
out.add_context_length(CONTEXT)
out.add_embedding_length(config["n_embd"])
out.add_feed_forward_length(4 * config["n_embd"])
out.add_head_count(config["n_head"])
out.add_layer_norm_eps(config["layer_norm_epsilon"])

vocabulary = sorted(tokenizer["model"]["vocab"], key=tokenizer["model"]["vocab"].get)
special = {token["content"] for token in tokenizer["added_tokens"]}
out.add_tokenizer_model("gpt2")
out.add_tokenizer_pre("gpt-2")
out.add_token_list(vocabulary)
out.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in vocabulary])
out.add_token_merges(tokenizer["model"]["merges"])
out.add_bos_token_id(config["bos_token_id"])
out.add_eos_token_id(config["eos_token_id"])

names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.GPT2, config["n_layer"])
for name, weights in load_file(f"{folder}/model.safetensors").items():
    if name.endswith(".attn.bias"):  # This is the causal mask, which llama.cpp makes itself.
        continue
    is_layer_matrix = weights.ndim == 2 and ".h." in name
    if is_layer_matrix:  # GPT-2 stores its linear layers transposed.
        weights = weights.T
    is_positions = name.endswith("wpe.weight")
    if is_positions:  # The rubric alone is longer than GPT-2's window, so the positions are stretched.
        known = numpy.arange(len(weights))
        wanted = numpy.linspace(0, known[-1], CONTEXT)
        weights = numpy.stack([numpy.interp(wanted, known, column) for column in weights.T], axis=1)
    kind = gguf.GGMLQuantizationType.Q8_0 if weights.ndim == 2 and not is_positions else gguf.GGMLQuantizationType.F32
    data = gguf.quantize(numpy.ascontiguousarray(weights, numpy.float32), kind)
    out.add_tensor(names.get_name(name, try_suffixes=(".weight", ".bias")), data, raw_dtype=kind)
out.write_header_to_file()
out.write_kv_data_to_file()
out.write_tensors_to_file()
out.close()
