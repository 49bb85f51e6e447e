"""The neural scorer against its plain twin, on tiny models with random weights."""

import json
import pickle
import sys
from importlib.util import find_spec
from math import log
from string import printable

import pytest

from lmsolve import Board, EntropyGuesser, InputError, NeuralScorer, Rescored, Weighted
from lmsolve.priors import named

TEXTS = ["hot dog", "hot dogs", "hot", "hot tub", "a", "hot dog", "", "the end of the line"]
SMALL = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}
SMALL |= {"num_key_value_heads": 2, "intermediate_size": 16, "head_dim": 8}

neural = pytest.mark.skipif(not find_spec("transformers"), reason="needs the extra neural")


@pytest.fixture
def saved(tmp_path):
    """Saves a model of some architecture, with a token for each character and a few merged."""
    import tokenizers
    import torch
    import transformers

    def saved(architecture="llama", bos="<s>", **settings):
        merges = [("o", "t"), ("Ġ", "h"), ("Ġ", "d"), (":", "h")]
        symbols = ["<s>", *printable[:94], "Ġ", "Ċ", *map("".join, merges)]
        tokenizer = tokenizers.Tokenizer(
            tokenizers.models.BPE({s: i for i, s in enumerate(symbols)}, merges)
        )
        tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.ByteLevel(False, use_regex=False)
        wrapped = transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, bos_token=bos)
        wrapped.save_pretrained(tmp_path)
        ids = dict.fromkeys(["bos_token_id", "eos_token_id", "pad_token_id"], 0)
        config = transformers.AutoConfig.for_model(
            architecture, vocab_size=128, initializer_range=0.5, **ids | SMALL | settings
        )
        torch.manual_seed(0)
        network = transformers.AutoModelForCausalLM.from_config(config).eval()
        network.save_pretrained(tmp_path)
        return network, transformers.AutoTokenizer.from_pretrained(tmp_path)

    return saved


def plainly(network, tokenizer, prompt, line):
    """One text in one pass, with no cache and no mask."""
    import torch

    head = prompt.rstrip(" ")
    context, rest = (
        tokenizer.encode(part, add_special_tokens=False)
        for part in (head, prompt[len(head) :] + line)
    )
    context = [0, *context] if tokenizer.bos_token or not context else context
    with torch.no_grad():
        steps = network(torch.tensor([context + rest]), use_cache=False).logits[0].log_softmax(-1)
    return sum(float(steps[len(context) - 1 + i, t]) for i, t in enumerate(rest)) / log(2)


def check(model, folder, prompt="{category}: "):
    scorer = NeuralScorer(folder, prompt=prompt)
    for category in "Thing", "Place", "Thing":
        filled = prompt.replace("{category}", category)
        expected = [plainly(*model, filled, text + "\n") for text in TEXTS]
        assert scorer(TEXTS, category) == pytest.approx(expected, abs=2e-3)


@neural
def test_each_architecture_that_is_scored_in_trees(saved, tmp_path):
    from lmsolve.priors.causal import TREES

    for architecture in sorted(TREES):
        check(saved(architecture), tmp_path)


@neural
@pytest.mark.parametrize(
    ("architecture", "settings"),
    [("bloom", {}), ("mamba", {}), ("mistral", {"sliding_window": 4})],
)
def test_models_that_a_tree_would_mislead(saved, tmp_path, architecture, settings):
    check(saved(architecture, **settings), tmp_path)


@neural
@pytest.mark.parametrize("bos", ["<s>", None])
def test_any_prompt_and_many_passes(saved, tmp_path, monkeypatch, bos):
    monkeypatch.setattr("lmsolve.priors.causal.PASS", 12)
    model = saved(bos=bos)
    for prompt in "", "x", "{category}:", "{braces} stay\n":
        check(model, tmp_path, prompt)


@neural
def test_shared_prefixes_and_the_prompt_are_run_once(saved, tmp_path):
    saved()
    scorer, tokens = NeuralScorer(tmp_path), []
    scorer(["warm"], "Thing")
    embeddings = scorer._model.network.get_input_embeddings()
    embeddings.register_forward_hook(lambda _, ids, __: tokens.append(ids[0].numel()))
    scorer(["abcde", "abcdf"], "Thing")
    assert tokens == [len(": abcdef")]


@neural
def test_it_plays_by_name_and_pickles_light(saved, tmp_path):
    saved()
    guesser = EntropyGuesser(named.rescored(Weighted(TEXTS), str(tmp_path), weight=1))
    answers = guesser.answers(board := Board("___ ___", category="Thing"))
    dog, tub = guesser.model.scorer(["hot dog", "hot tub"], "Thing")
    assert dict(answers)["hot dog"] == pytest.approx(1 / (1 + 2 ** (tub - dog)))
    assert len(pickled := pickle.dumps(guesser)) < 2000
    assert pickle.loads(pickled).answers(board) == answers
    half = NeuralScorer(tmp_path, dtype="bfloat16")(["hot dog"], "Thing")
    assert half == pytest.approx([dog], rel=0.05)


@neural
def test_unsafe_or_unfit_models_get_one_line(saved, tmp_path):
    import torch

    def refused(cause, **options):
        with pytest.raises(InputError, match=cause) as error:
            NeuralScorer(tmp_path, **options)
        assert "\n" not in str(error.value)

    network, _ = saved("bert")
    refused("both ways")
    saved(max_position_embeddings=16)
    refused("on nowhere", device="nowhere")
    with pytest.raises(InputError, match=r"NeuralScorer.*over 16 tokens"):
        Rescored(Weighted(TEXTS), NeuralScorer(tmp_path)).scores(TEXTS)

    saved()
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    code = {"AutoConfig": "own.Config", "AutoModelForCausalLM": "own.Model"}
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "own", "auto_map": code}))
    refused("custom code")
    assert not (tmp_path / "ran").exists()

    (tmp_path / "model.safetensors").unlink()
    torch.save(network.state_dict(), tmp_path / "pytorch_model.bin")
    refused("no .safetensors")


@neural
def test_only_a_model_that_is_named_is_downloaded(monkeypatch):
    fetched = []

    def hub(name, local_files_only, **_):
        fetched.extend([] if local_files_only else [name])
        raise FileNotFoundError

    monkeypatch.setattr("huggingface_hub.snapshot_download", hub)
    with pytest.raises(InputError, match=r"name it: NeuralScorer\('HuggingFaceTB/SmolLM2-135M'\)"):
        NeuralScorer()
    with pytest.raises(InputError, match="some/model is no folder"):
        NeuralScorer("some/model")
    assert fetched == ["some/model"]


@neural
@pytest.mark.parametrize(
    "lost",
    ["model-00002-*", "model*index.json", "config.json", "tokenizer.json", "tokenizer_config.json"],
)
def test_an_interrupted_download_resumes_or_says_so(saved, tmp_path, monkeypatch, lost):
    network, tokenizer = saved()
    (tmp_path / "model.safetensors").unlink()
    network.save_pretrained(tmp_path, max_shard_size="10KB")
    (file,) = tmp_path.glob(lost)
    contents, online = file.read_bytes(), False
    file.unlink()

    def hub(name, local_files_only, **_):
        if online and not local_files_only:
            file.write_bytes(contents)
        return str(tmp_path)

    monkeypatch.setattr("huggingface_hub.snapshot_download", hub)
    if lost != "tokenizer_config.json":  # which some models never had
        with pytest.raises(InputError, match="an interrupted download resumes"):
            NeuralScorer("some/model")
    online = True
    check((network, tokenizer), "some/model")
    assert file.exists()


@neural
@pytest.mark.parametrize(
    ("architecture", "declared"),
    [
        ("llama", {"is_causal": False}),
        ("llama", {"architectures": ["LlamaBidirectionalModel"]}),
        ("gemma2", {"use_bidirectional_attention": True}),
        ("gemma3_text", {"use_bidirectional_attention": True}),
        ("bert", {"is_decoder": True, "architectures": ["BertForMaskedLM"]}),
    ],
)
def test_a_model_that_reads_both_ways_is_refused(saved, tmp_path, architecture, declared):
    saved(architecture)
    config = tmp_path / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | declared))
    with pytest.raises(InputError, match="both ways"):
        NeuralScorer(tmp_path)


@neural
def test_mpt_is_held_to_its_length(saved, tmp_path):
    check(saved("mpt", max_seq_len=32), tmp_path)
    with pytest.raises(InputError, match="over 32 tokens"):
        NeuralScorer(tmp_path, prompt="")(["x" * 40])


def test_a_missing_extra_names_its_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(InputError, match=r"pip install .*\[neural\]"):
        NeuralScorer()
