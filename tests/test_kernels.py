"""Compiling, as a user's environment can upset it."""

import os
import subprocess
import sys

SCRIPT = """
from lmsolve.kernels import kernel

@kernel
def double(x):
    return 2 * x

print(double(21))
"""

PLAY = """
import lmsolve

phrases = ["a cab", "a bad cab", "dab a cab", "a bad dab", "bad cad"] * 2
model = lmsolve.train(phrases, kind="phrases", letter_order=3, novelty=0.2)
guesser, board = lmsolve.EntropyGuesser(model), lmsolve.Board("_ __d ___", rejected=("a bad dab",))
print([round(x.hit, 9) for x in guesser.letters(board)], guesser.pick(board, 1, 1))
print([(text, round(p, 9)) for text, p in guesser.answers(board, 40)[:3]])
known = lmsolve.PlanningGuesser(lmsolve.train(["cat", "cot", "cut", "dog", "hat"], novelty=0))
print(round(known.win_rate(lmsolve.Board("___", lives=2)), 9))
print([match.cells for match in lmsolve.search(["cat", "xox"], ["cat"])])
"""


def run(path, **variables):
    command = [sys.executable, "-W", "error::RuntimeWarning", str(path)]
    done = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_a_damaged_cache_is_compiled_anew(tmp_path):
    (script := tmp_path / "script.py").write_text(SCRIPT)
    cache = tmp_path / "cache"
    assert run(script, NUMBA_CACHE_DIR=str(cache)) == "42\n"
    (index,), (code,) = cache.rglob("*.nbi"), cache.rglob("*.nbc")
    whole = code.read_bytes()
    zeroed = whole[:300] + bytes(512) + whole[812:]  # still a pickle, as a power cut may leave it
    for file, damage in (index, b""), (code, whole[:300]), (code, zeroed):
        file.write_bytes(damage)
        assert run(script, NUMBA_CACHE_DIR=str(cache)) == "42\n"
        assert file.read_bytes() != damage
    assert "data loaded" in run(script, NUMBA_CACHE_DIR=str(cache), NUMBA_DEBUG_CACHE="1")


def test_an_older_version_s_cache_is_compiled_anew(tmp_path):
    """Its index names the class of the kernel's argument, whose module is gone."""
    for name in "old", "new":
        (module := tmp_path / f"{name}.py").write_text(
            "from typing import NamedTuple\nclass Box(NamedTuple):\n    held: int\n"
        )
        (script := tmp_path / "script.py").write_text(
            f"from {name} import Box\nfrom lmsolve.kernels import kernel\n"
            "@kernel\ndef opened(box):\n    return box.held\nprint(opened(Box(42)))\n"
        )
        assert run(script, NUMBA_CACHE_DIR=str(tmp_path / "cache")) == "42\n"
        module.unlink()


def test_kernels_give_the_same_uncompiled(tmp_path, capsys):
    (script := tmp_path / "script.py").write_text(PLAY)
    exec(PLAY, {})
    assert run(script, NUMBA_DISABLE_JIT="1") == capsys.readouterr().out
