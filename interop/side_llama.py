"""PyTorch's side of the race with a pretrained Llama, and that model's file for llama.cpp.

The step has our savings: joined projections, logits and a last MLP for the scored rows only, and no
gradient for what is frozen, which is kept in the precision that it is multiplied in.
"""

import json
import shutil
from itertools import chain
from pathlib import Path

import gguf
import torch
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional as F

import reference
from hardware import OPERANDS, mixed_precision, now
from side_torch import Plan
from workers import Answer, Side

LORA_FACTOR = 16  # on the rate of LoRA's second matrices, as in metatrain
JOINED = {
    "qkv": ["self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"],
    "mix": ["self_attn.o_proj"],
    "expand": ["mlp.gate_proj", "mlp.up_proj"],
    "contract": ["mlp.down_proj"],
}


class Llama:
    """A Llama with tied embeddings, trained whole or, given a rank, with LoRA on every layer."""

    def __init__(self, folder: Path, rank: int) -> None:
        self.config = json.loads((folder / "config.json").read_bytes())
        saved, self.rank = load_file(folder / "model.safetensors"), rank
        self.weights = {name: w for name, w in saved.items() if "_proj" not in name}
        self.layers = [f"model.layers.{i}." for i in range(self.config["num_hidden_layers"])]
        self.lora: dict[str, tuple[Tensor, Tensor]] = {}
        for layer in self.layers:
            for name, parts in JOINED.items():
                w = torch.cat([saved[f"{layer}{part}.weight"] for part in parts])
                self.weights[layer + name] = w
                if rank:
                    down = torch.randn(rank, w.shape[1]) / w.shape[1] ** 0.5
                    up = torch.zeros(len(w), rank)
                    self.lora[layer + name] = down.requires_grad_(), up.requires_grad_()
        for name, w in self.weights.items():
            kept = OPERANDS if rank and w.dim() == 2 else torch.float32
            self.weights[name] = w.to(kept).requires_grad_(not rank)

    def project(self, x: Tensor, name: str) -> Tensor:
        y = F.linear(x, self.weights[name])
        if not self.rank:
            return y
        down, up = self.lora[name]
        return torch.addmm(y, F.linear(x, down), up.T)

    def norm(self, x: Tensor, name: str) -> Tensor:
        gain = self.weights[name + ".weight"]
        return F.rms_norm(x, gain.shape, gain, self.config["rms_norm_eps"]).to(OPERANDS)

    def loss(self, tokens: Tensor, weights: Tensor) -> Tensor:
        heads, shared = self.config["num_attention_heads"], self.config["num_key_value_heads"]
        table, size = self.weights["model.embed_tokens.weight"], self.config["hidden_size"] // heads
        speeds = self.config["rope_theta"] ** -(torch.arange(0, size, 2) / size)
        angles = (torch.arange(len(tokens))[:, None, None] * speeds).repeat(1, 1, 2)
        signs = torch.tensor([-1, 1]).repeat_interleave(size // 2)
        cos, sin = angles.cos().to(OPERANDS), (signs * angles.sin()).to(OPERANDS)
        x, scored = F.embedding(tokens, table).float(), weights.nonzero()[:, 0]
        for layer in self.layers:
            qkv = self.project(self.norm(x, layer + "input_layernorm"), layer + "qkv")
            qk, v = torch.split(qkv.view(len(x), -1, size), [heads + shared, shared], dim=1)
            turned = torch.addcmul(qk * cos, qk.roll(size // 2, -1), sin)
            q, k, v = (
                part.transpose(0, 1)[None] for part in (*torch.split(turned, heads, dim=1), v)
            )
            heard = F.scaled_dot_product_attention(q, k, v, is_causal=True, enable_gqa=True)
            heard = heard[0].transpose(0, 1).flatten(1)
            if layer == self.layers[-1]:
                x, heard = x[scored - 1], heard[scored - 1]
            x = x + self.project(heard, layer + "mix")
            h = self.project(self.norm(x, layer + "post_attention_layernorm"), layer + "expand")
            gate, up = h.chunk(2, -1)
            x = x + self.project(F.silu(gate) * up, layer + "contract")
        logits = F.linear(self.norm(x, "model.norm"), table)
        losses = F.cross_entropy(logits, tokens[scored], reduction="none")
        return (losses * weights[scored]).sum() / weights.sum()


class Trainer(Side):
    def load(self, plan: str, model: str, rank: int) -> None:
        torch.set_flush_denormal(True)
        self.plan, self.network, self.done = Plan(plan), Llama(Path(model), rank), 0
        self.rows, s = json.loads(Path(plan).read_bytes())["rows"], self.plan.schedule
        downs, ups = ([pair[i] for pair in self.network.lora.values()] for i in (0, 1))
        whole = [w for w in self.network.weights.values() if w.requires_grad]
        self.optimizer = torch.optim.AdamW(
            [{"params": whole + downs}, {"params": ups}],
            betas=(s["Beta1"], s["Beta2"]),
            weight_decay=s["WeightDecay"],
            fused=True,
        )

    def step(self) -> Answer:
        row, rate = self.rows[self.done], self.plan.rate(self.done)
        tokens, weights = torch.tensor(row["Tokens"]), torch.tensor(row["Weights"]).float()
        started = now()
        with mixed_precision():
            loss = self.network.loss(tokens, weights)
        torch.autograd.backward(loss)
        clip = self.plan.schedule["Clip"]
        norm = reference.update(self.optimizer, rate, clip, last_factor=LORA_FACTOR)
        seconds, mean = now() - started, loss.item()
        self.done += 1
        return {"seconds": seconds, "losses": [mean, mean, 0], "norm": norm, "tokens": len(tokens)}

    def create(self, path: str, tokenizer: str) -> None:
        """Save a tiny Llama with random weights, in the hub's layout."""
        width, hidden, words = 64, 96, Tokenizer.from_file(tokenizer).get_vocab_size()
        config = {
            "model_type": "llama",
            "vocab_size": words,
            "hidden_size": width,
            "intermediate_size": hidden,
            "num_hidden_layers": 1,
            "num_attention_heads": 2,
            "num_key_value_heads": 1,
            "max_position_embeddings": 4096,
            "rms_norm_eps": 1e-5,
            "rope_theta": 1e4,
            "tie_word_embeddings": True,
            "bos_token_id": 0,
        }
        shapes = [(n, width) for n in (width, width // 2, width // 2, width, hidden, hidden)]
        parts = zip(chain(*JOINED.values()), [*shapes, (width, hidden)], strict=True)
        weights = {f"layers.0.{name}": torch.randn(shape) / 8 for name, shape in parts}
        weights["embed_tokens"] = torch.randn(words, width) / 8
        for name in ("norm", "layers.0.input_layernorm", "layers.0.post_attention_layernorm"):
            weights[name] = torch.ones(width)
        Path(path).mkdir()
        save_file({f"model.{n}.weight": w for n, w in weights.items()}, f"{path}/model.safetensors")
        Path(path, "config.json").write_text(json.dumps(config))
        shutil.copy(tokenizer, path)

    def convert(self, model: str, path: str) -> None:
        """Write the model in Q8_0, to be timed only: it has no tokenizer, nor permuted heads."""
        c = json.loads(Path(model, "config.json").read_bytes())
        writer, q8 = gguf.GGUFWriter(path, "llama"), gguf.GGMLQuantizationType.Q8_0
        writer.add_block_count(c["num_hidden_layers"])
        writer.add_context_length(c["max_position_embeddings"])
        writer.add_embedding_length(c["hidden_size"])
        writer.add_feed_forward_length(c["intermediate_size"])
        writer.add_head_count(c["num_attention_heads"])
        writer.add_head_count_kv(c["num_key_value_heads"])
        writer.add_layer_norm_rms_eps(c["rms_norm_eps"])
        writer.add_rope_freq_base(c["rope_theta"])
        writer.add_vocab_size(c["vocab_size"])
        writer.add_tokenizer_model("none")
        names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, c["num_hidden_layers"])
        for name, w in load_file(Path(model, "model.safetensors")).items():
            theirs, values = str(names.get_name(name, try_suffixes=[".weight"])), w.float().numpy()
            if w.dim() == 2:
                writer.add_tensor(theirs, gguf.quantize(values, q8), raw_dtype=q8)
            else:
                writer.add_tensor(theirs, values)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
        writer.close()


if __name__ == "__main__":
    torch.manual_seed(1)
    Trainer().serve()
