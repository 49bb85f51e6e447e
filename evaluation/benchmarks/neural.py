"""Phrases a second: `NeuralScorer` against one padded batch through transformers.

    pip install ".[neural]"
    python evaluation/benchmarks/neural.py [MODEL [DEVICE]]

The phrases are real candidates: the English model's 40 likeliest answers to boards that show
R S T L N E C D M A. Every way is given one board at a time, and is timed in turn on that board.
"""

import random
import sys
import time
from collections import Counter
from copy import deepcopy
from inspect import signature
from math import log
from pathlib import Path

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

import lmsolve
from lmsolve.priors.neural import DEFAULT

PHRASES = Path(__file__).parents[2] / "corpora/phrases.txt"
BOARDS = 5
CATEGORY = "Thing"


def candidates():
    guesser = lmsolve.EntropyGuesser(lmsolve.load())
    for secret in random.Random(0).sample(PHRASES.read_text("utf-8").splitlines(), BOARDS):
        board = lmsolve.Board.hide(secret)
        for letter in "rstlnecdma":
            board = board.after(letter, secret)
        yield [answer.text for answer in guesser.answers(board, 40)]


def padded(network, tokenizer, prompt, share):
    """Makes the usual scorer, with a row for each text. If `share`, the prompt is run once."""
    context = [tokenizer.bos_token_id, *tokenizer.encode(prompt, add_special_tokens=False)]
    keyword = "cache" if "cache" in signature(network.forward).parameters else "past_key_values"
    skipped = len(context) - 1 if share else 0
    if share:
        ids = torch.tensor([context[:-1]], device=network.device)
        _, cache = network(ids, use_cache=True).to_tuple()

    def score(texts):
        rows = tokenizer([f" {text}\n" for text in texts], add_special_tokens=False)["input_ids"]
        width, past = max(map(len, rows)), None
        batch = [context[skipped:] + row + [0] * (width - len(row)) for row in rows]
        ids = torch.tensor(batch, device=network.device)
        if share:
            (past := deepcopy(cache)).batch_repeat_interleave(len(rows))
        logits = network(ids[:, :-1], logits_to_keep=width, **{keyword: past}).logits
        steps = logits.log_softmax(-1).gather(2, ids[:, -width:, None])[..., 0].tolist()
        return [sum(scores[: len(row)]) / log(2) for row, scores in zip(rows, steps, strict=True)]

    return score


@torch.inference_mode()
def main(name=DEFAULT, device="cpu"):
    ours, half = (
        lmsolve.NeuralScorer(name, device=device, dtype=t) for t in ("float32", "bfloat16")
    )
    network = AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32).to(device)
    prompt = ours.prompt.replace("{category}", CATEGORY).rstrip(" ")
    peer = network, AutoTokenizer.from_pretrained(name), prompt
    ways = {
        "one padded batch": padded(*peer, share=False),
        "the same, with the prompt's cache shared": padded(*peer, share=True),
        "`NeuralScorer`": lambda texts: ours(texts, CATEGORY),
        "`NeuralScorer` in bfloat16": lambda texts: half(texts, CATEGORY),
    }
    clock = time.process_time if device == "cpu" else time.perf_counter
    seconds, errors, count = Counter(), Counter(), 0
    for score in ways.values():
        score(["warm up"])
    for texts in candidates():
        count, expected = count + len(texts), None
        for way, score in ways.items():
            start, scores = clock(), score(texts)
            seconds[way] += clock() - start
            expected = expected or scores
            errors[way] = max(
                errors[way], *(abs(a - b) for a, b in zip(scores, expected, strict=True))
            )
    print(f"{count} phrases, {name} on {device}")
    print(
        "| way | phrases a second | times as fast | largest difference in bits |\n|---|---|---|---|"
    )
    for way, spent in seconds.items():
        ratio = seconds["one padded batch"] / spent
        print(f"| {way} | {count / spent:.1f} | {ratio:.1f} | {errors[way]:.5f} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
