"""Scoring many continuations of one prompt with a causal model. This file alone imports torch.

The plain way is a padded batch, in which each row repeats the prompt. The fast way runs the prompt
once, and lays the continuations out as one prefix tree: each node is a token that attends to the
prompt and its own ancestors, so a prefix that many candidates share is worked out once.
"""

import re
from collections.abc import Iterator
from copy import deepcopy
from inspect import signature
from math import log
from pathlib import Path
from threading import Lock
from typing import Any

import torch
from cachetools import LRUCache
from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer

from lmsolve.errors import InputError

Tokens = tuple[int, ...]

# Architectures that place a token by its position id and the mask alone, and are tested to. Any
# other, such as one with ALiBi or a recurrent state, is scored the plain way.
TREES = {"gemma", "gemma2", "gemma3_text", "gpt2", "gpt_neox", "llama", "mistral", "olmo2", "phi"}
TREES |= {"phi3", "qwen2", "qwen3", "smollm3"}
PASS = 512  # tokens in one pass, each of which gets a row as long as the vocabulary
CACHED_PROMPTS = 64  # one for each category
# What architectures call the most tokens that they read. MPT has the second, Whisper the third.
_LENGTHS = ("max_position_embeddings", "max_seq_len", "max_target_positions")
_BIDIRECTIONAL = re.compile("MaskedLM|Bidirectional|Bi(Model|For)")  # in an architecture's name
_BOTH_WAYS = "it reads a text both ways, so it gives it no probability"


class CausalModel:
    """A model and its tokenizer, from safetensors and with none of the folder's own code."""

    def __init__(self, folder: Path, device: str, dtype: str) -> None:
        safely: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}
        config = AutoConfig.from_pretrained(folder, **safely)
        if _declared_bidirectional(config):
            raise InputError(_BOTH_WAYS)
        self.device, self.dtype = torch.device(device), getattr(torch, dtype)
        self.tokenizer = AutoTokenizer.from_pretrained(folder, **safely)
        # On a CPU, torch's fused attention can be 50 times slower in 16 bits than plain attention.
        plain = self.device.type == "cpu" and dtype != "float32"
        self.network, report = AutoModelForCausalLM.from_pretrained(
            folder,
            use_safetensors=True,
            dtype=self.dtype,
            attn_implementation="eager" if plain else None,
            output_loading_info=True,
            **safely,
        )
        if report["missing_keys"]:
            raise InputError(f"it has no weights for {min(report['missing_keys'])}")
        if not self._tokens(["a"])[0]:
            raise InputError("it has no tokenizer; save one beside it")
        self.network.to(self.device)
        if self.device.type == "cpu" and dtype == "float32":
            for layer in self.network.modules():
                if isinstance(layer, torch.nn.Linear):  # few rows multiply faster by this layout
                    layer.weight.data = layer.weight.data.T.contiguous().T
        lengths = (getattr(config.get_text_config(), name, None) for name in _LENGTHS)
        self.longest = next((length for length in lengths if length and length > 0), 2**30)
        # A tree's mask takes the place of the model's own, and knows nothing of windows.
        window = getattr(config, "sliding_window", None) or self.longest
        self._longest_in_tree = window - 1 if config.model_type in TREES else 0
        self._prompts: LRUCache[Tokens, Any] = LRUCache(CACHED_PROMPTS)
        renamed = "cache" in signature(self.network.forward).parameters  # in later transformers
        self._cache = "cache" if renamed else "past_key_values"
        self._lock = Lock()  # a tokenizer serves one thread at a time
        if self._looks_ahead():
            raise InputError(_BOTH_WAYS)

    def scores(self, prompt: str, texts: list[str]) -> list[float]:
        """The log2 probability of each text after the prompt."""
        if not texts:
            return []
        with self._lock, torch.inference_mode():
            context, rows = self.tokenised(prompt, texts)
            if (longest := len(context) + max(map(len, rows))) > self.longest:
                raise InputError(f"with the prompt, a text has over {self.longest} tokens")
            score = self._in_trees if longest <= self._longest_in_tree else self._padded
            found = dict(score(context, sorted(set(rows))))
        return [found[row] / log(2) for row in rows]

    def tokenised(self, prompt: str, texts: list[str]) -> tuple[Tokens, list[Tokens]]:
        """The prompt's tokens and each text's. A space between them belongs to the text."""
        head = prompt.rstrip(" ")
        texts = [prompt[len(head) :] + text for text in texts]
        context, *wholes = self._tokens([head, *(head + text for text in texts)])
        rows = [
            whole[len(context) :] if whole[: len(context)] == context else self._tokens([text])[0]
            for whole, text in zip(wholes, texts, strict=True)
        ]
        start = self.tokenizer.bos_token_id
        if start is None and not context:  # the first token must follow something
            start = self.tokenizer.eos_token_id or 0
        return context if start is None else (start, *context), rows

    def _tokens(self, texts: list[str]) -> list[Tokens]:
        return list(map(tuple, self.tokenizer(texts, add_special_tokens=False)["input_ids"]))

    def _padded(self, context: Tokens, rows: list[Tokens]) -> Iterator[tuple[Tokens, float]]:
        """The plain way. Padding comes last, where a causal model cannot be swayed by it."""
        width = max(map(len, rows))
        step = max(PASS // (len(context) + width), 1)
        for batch in (rows[i : i + step] for i in range(0, len(rows), step)):
            ids = self._tensor([context + row + (0,) * (width - len(row)) for row in batch])
            logits = self._logits(ids)[:, len(context) - 1 : -1]
            steps = logits.float().log_softmax(-1).gather(2, ids[:, len(context) :, None])
            for row, scores in zip(batch, steps[..., 0].tolist(), strict=True):
                yield row, sum(scores[: len(row)])

    def _in_trees(self, context: Tokens, rows: list[Tokens]) -> Iterator[tuple[Tokens, float]]:
        """The fast way. Rows come sorted, so those that share a prefix fall in the same tree."""
        batch: list[Tokens] = []
        nodes: dict[Tokens, int] = {}  # each prefix that a token follows, and its place in the pass
        for row in rows:
            if batch and len(nodes) + len(row) > PASS:
                yield from self._tree(context, batch, nodes)
                batch, nodes = [], {}
            batch.append(row)
            for length in range(max(len(row), 1)):
                nodes.setdefault(row[:length], len(nodes))
        yield from self._tree(context, batch, nodes)

    def _tree(
        self, context: Tokens, rows: list[Tokens], nodes: dict[Tokens, int]
    ) -> Iterator[tuple[Tokens, float]]:
        """One pass. The root is the prompt's last token, and the rest of it is in the cache."""
        past = len(context) - 1
        paths = [(i, nodes[node[:n]]) for node, i in nodes.items() for n in range(len(node) + 1)]
        node, ancestor = self._tensor(paths).T
        mask = torch.zeros(len(nodes), past + len(nodes), dtype=self.dtype, device=self.device)
        mask[:, past:] = torch.finfo(self.dtype).min
        mask[node, past + ancestor] = 0
        logits = self.network(
            self._tensor([[(node or context)[-1] for node in nodes]]),
            attention_mask=mask[None, None],
            position_ids=self._tensor([[past + len(node) for node in nodes]]),
            **{self._cache: deepcopy(self._read(context[:-1]))},
        ).logits[0]
        arcs = [(nodes[row[:n]], token) for row in rows for n, token in enumerate(row)]
        node, token = self._tensor(arcs).reshape(-1, 2).T
        steps = iter(logits.float().log_softmax(-1)[node, token].tolist())
        return ((row, sum(next(steps) for _ in row)) for row in rows)

    def _read(self, tokens: Tokens) -> Any:
        """The keys and values of a prompt, which needs no output layer."""
        if not tokens:
            return None
        if tokens not in self._prompts:
            read = self.network.base_model(self._tensor([tokens]), use_cache=True)
            self._prompts[tokens] = read[self._cache]
        return self._prompts[tokens]

    def _looks_ahead(self) -> bool:
        """Whether a later token sways an earlier one, whatever the model's settings say."""
        with torch.inference_mode():
            one, other = (self._logits(self._tensor([[1, 2, last]]))[0, :2] for last in (3, 4))
        return not torch.allclose(one, other, atol=1e-5 if self.dtype == torch.float32 else 0.1)

    def _logits(self, ids: Any) -> Any:
        return self.network(ids, attention_mask=torch.ones_like(ids), use_cache=False).logits

    def _tensor(self, rows: Any) -> Any:
        return torch.tensor(rows, dtype=torch.long, device=self.device)


def _declared_bidirectional(config: Any) -> bool:
    """Such weights can be run one way, and would then give scores that they never learnt."""
    settings = config.to_dict() | config.get_text_config().to_dict()
    return (
        settings.get("is_causal") is False
        or settings.get("use_bidirectional_attention") in (True, "all")
        or config.is_encoder_decoder
        or any(map(_BIDIRECTIONAL.search, config.architectures or ()))
    )
