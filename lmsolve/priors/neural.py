"""A causal language model from transformers as a scorer: the prompt, and how the model is found."""

import json
import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lmsolve.errors import InputError
from lmsolve.files import StrPath
from lmsolve.importing import extra

if TYPE_CHECKING:
    from lmsolve.priors.causal import CausalModel

DEFAULT = "HuggingFaceTB/SmolLM2-135M"
# Lower case, as the candidates are, does as well as sentence case and better than title case.
PROMPT = """Common English phrases, by category

Thing: a wooden clothes hanger
Phrase: worth a second try
Place: quiet fishing village
What Are You Doing?: baking fresh bread
Person: famous architect
Food & Drink: grilled salmon with lemon
{category}: """
NO_CATEGORY = "Phrase"
DTYPES = ("float32", "bfloat16", "float16")
# All that is downloaded: no code, and no pickled weights, which can hold code.
_FILES = ["*.json", "*.txt", "*.model", "model*.safetensors"]
_RESUMES = "an interrupted download resumes on the next run"


class NeuralScorer:
    """The log2 probability that a causal model continues a prompt with a text and a line break.

    name:   a hub name or a folder; the default is used only if it has been downloaded before
    prompt: what comes before each text, with `{category}` where the board's category goes
    device: as torch names it, such as "cuda"
    dtype:  "bfloat16" or "float16" is faster than "float32" on some devices, and blurs the scores
    """

    slow = True  # see Rescored

    def __init__(
        self,
        name: StrPath | None = None,
        prompt: str = PROMPT,
        device: str = "cpu",
        dtype: str = "float32",
    ) -> None:
        if dtype not in DTYPES:
            raise InputError(f"dtype is one of {', '.join(DTYPES)}, not {dtype!r}")
        self.name = DEFAULT if name is None else str(name)
        self.prompt, self.device, self.dtype = prompt, device, dtype
        self._may_download = name is not None
        if self.name and (folder := Path(self.name).expanduser()).is_dir():
            self.name = str(folder.absolute())  # for workers, which may start elsewhere
        self._model = self._open()

    def __repr__(self) -> str:
        return f"NeuralScorer({self.name!r})"

    def __getstate__(self) -> dict[str, Any]:
        """A pickle names the model, and holds none of its weights."""
        return {key: value for key, value in self.__dict__.items() if key != "_model"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        self._model = self._open()

    def __call__(self, texts: Iterable[str], category: str | None = None) -> list[float]:
        texts = [texts] if isinstance(texts, str) else texts
        prompt = self.prompt.replace("{category}", category or NO_CATEGORY)
        return self._model.scores(prompt, [f"{text}\n" for text in texts])

    def _open(self) -> "CausalModel":
        extra("torch", "neural")
        extra("transformers", "neural")
        folder = Path(self.name)
        if not (folder.is_absolute() and folder.is_dir()):
            folder = self._fetched()
        if not (weights := list(folder.glob("*.safetensors"))):
            raise InputError(f"{self.name} has no .safetensors weights, as save_pretrained writes")
        saved = max(file.stat().st_mtime_ns for file in weights)
        return _load(folder, saved, self.device, self.dtype)

    def _fetched(self) -> Path:
        """The model's folder in the hub's cache. A download that was interrupted is resumed."""
        with suppress(OSError, ValueError):
            folder = _snapshot(self.name, local=True)
            # A tokenizer loads without its settings, but may then begin texts with a wrong token.
            if not _missing(folder) and (folder / "tokenizer_config.json").exists():
                return folder
        if not self._may_download:
            raise InputError(f"to download the default model or finish doing so, name it: {self!r}")
        logging.getLogger("lmsolve").info("looking for %s on the Hugging Face hub", self.name)
        try:
            folder = _snapshot(self.name, local=False)
        except Exception as error:  # the hub's client has errors of many families
            raise InputError(
                f"{self.name} is no folder, and cannot be had whole from the hub: check the name "
                f"and the connection, as {_RESUMES} ({type(error).__name__})"
            ) from error
        if missing := _missing(folder):  # with no connection, the client gives what it has
            raise InputError(
                f"the download of {self.name} lacks {missing}: if the hub has that, check the "
                f"connection, as {_RESUMES}"
            )
        return folder


def _missing(folder: Path) -> str | None:
    """A file that a model needs, and that its folder lacks."""
    needed = ["config.json", "model.safetensors"]
    if (index := folder / "model.safetensors.index.json").exists():
        needed[1:] = sorted(set(json.loads(index.read_bytes())["weight_map"].values()))
    older_form = all((folder / name).exists() for name in ("vocab.json", "merges.txt"))
    if not older_form and not any(folder.glob("*.model")):
        needed.append("tokenizer.json")
    return next((name for name in needed if not (folder / name).exists()), None)


def _snapshot(name: str, local: bool) -> Path:
    from huggingface_hub import snapshot_download

    return Path(
        snapshot_download(
            name, local_files_only=local, allow_patterns=_FILES, ignore_patterns="*/*"
        )
    )


@lru_cache(maxsize=2)
def _load(folder: Path, saved: int, device: str, dtype: str) -> "CausalModel":
    """A process loads a model once, unless it has been `saved` anew."""
    from lmsolve.priors.causal import CausalModel

    try:
        with _quietly():
            return CausalModel(folder, device, dtype)
    except Exception as error:  # transformers, safetensors and torch share no family of errors
        cause = str(error).strip().partition("\n")[0]
        raise InputError(f"cannot load {folder} as a causal model on {device}: {cause}") from error


@contextmanager
def _quietly() -> Iterator[None]:
    """Without transformers' progress bars and reports."""
    from transformers.utils import logging as reports

    level, bars = reports.get_verbosity(), reports.is_progress_bar_enabled()
    reports.set_verbosity_error()
    reports.disable_progress_bar()
    try:
        yield
    finally:
        reports.set_verbosity(level)
        if bars:
            reports.enable_progress_bar()
