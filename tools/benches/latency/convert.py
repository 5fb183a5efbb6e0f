"""Converts OpenAI's Whisper checkpoint for faster-whisper, in int8: convert.py SOURCE TARGET.

CTranslate2's own converter fills in the same specification, but needs PyTorch to read the weights.
"""

import json
import shutil
import sys
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec

Weights = dict[str, Any]


def read_weights(file: Path) -> Weights:
    with file.open("rb") as stream:
        index = json.loads(stream.read(int.from_bytes(stream.read(8), "little")))
        data = np.fromfile(stream, np.uint8)
    index.pop("__metadata__", None)
    return {
        name.removeprefix("model."): data[slice(*tensor["data_offsets"])].view(np.float32).reshape(tensor["shape"])
        for name, tensor in index.items()
    }


def linear(spec: Any, weights: Weights, *names: str) -> None:
    """Several names are stacked into one layer. Whisper's keys have no bias."""
    matrices = [weights[f"{name}.weight"] for name in names]
    biases = [weights.get(f"{n}.bias", np.zeros(len(m), np.float32)) for n, m in zip(names, matrices, strict=True)]
    spec.weight, spec.bias = np.concatenate(matrices), np.concatenate(biases)


def norm(spec: Any, weights: Weights, name: str) -> None:
    spec.gamma, spec.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]


def attention(spec: Any, weights: Weights, name: str, *stacks: str) -> None:
    for layer, stack in zip(spec.linear, (*stacks, "out"), strict=True):
        linear(layer, weights, *(f"{name}.{part}_proj" for part in stack.split()))
    norm(spec.layer_norm, weights, f"{name}_layer_norm")


def half(spec: Any, weights: Weights, name: str) -> None:
    """The encoder or the decoder."""
    spec.position_encodings.encodings = weights[f"{name}.embed_positions.weight"]
    norm(spec.layer_norm, weights, f"{name}.layer_norm")
    for number, layer in enumerate(spec.layer):
        prefix = f"{name}.layers.{number}"
        attention(layer.self_attention, weights, f"{prefix}.self_attn", "q k v")
        if name == "decoder":
            attention(layer.attention, weights, f"{prefix}.encoder_attn", "q", "k v")
        linear(layer.ffn.linear_0, weights, f"{prefix}.fc1")
        linear(layer.ffn.linear_1, weights, f"{prefix}.fc2")
        norm(layer.ffn.layer_norm, weights, f"{prefix}.final_layer_norm")


def main(source: Path, target: Path) -> None:
    config, generation, tokenizer = (
        json.loads((source / f"{name}.json").read_text()) for name in ("config", "generation_config", "tokenizer")
    )
    weights = read_weights(source / "model.safetensors")
    spec = WhisperSpec(*(config[f"{a}_{b}"] for a in ("encoder", "decoder") for b in ("layers", "attention_heads")))
    half(spec.encoder, weights, "encoder")
    half(spec.decoder, weights, "decoder")
    linear(spec.encoder.conv1, weights, "encoder.conv1")
    linear(spec.encoder.conv2, weights, "encoder.conv2")
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = weights["decoder.embed_tokens.weight"]

    ids = tokenizer["model"]["vocab"] | {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    spec.register_vocabulary(sorted(ids, key=ids.get))
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.alignment_heads = generation["alignment_heads"]
    spec.config.lang_ids = sorted(generation["lang_to_id"].values())

    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(target))
    shutil.copy(source / "tokenizer.json", target)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
