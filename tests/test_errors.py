import pytest

from lmsolve import InputError
from lmsolve.games import table
from lmsolve.guessers import registry
from lmsolve.priors import named
from lmsolve.sweeps.plan.makers import PriorMaker

FINDERS = {
    "game": table.find,
    "guesser": registry.find,
    "scorer": named.scorer,
    "prior": lambda name: PriorMaker(name).make(),
}


@pytest.mark.parametrize("what", FINDERS)
@pytest.mark.parametrize(
    ("code", "name", "message"),
    [
        ("1 / 0", "faulty:X", "cannot import the {} faulty:X: ZeroDivisionError"),
        ("raise SystemExit(2)", "faulty:X", "cannot import the {} faulty:X: SystemExit: 2"),
        ("", "json:X", "cannot import the {} json:X: AttributeError"),
        ("", "faulty.py:X", "name the module, not its file: faulty:X"),
    ],
)
def test_every_module_name_is_refused_alike(tmp_path, monkeypatch, what, code, name, message):
    (tmp_path / "faulty.py").write_text(code)
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(InputError, match=message.format(what)):
        FINDERS[what](name)
