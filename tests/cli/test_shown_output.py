"""What the docs show of `guess` and `fill` is what they print."""

import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
SHOWN = re.compile(r"^\$ lmsolve ((?:guess|fill) .*)\n((?:(?!\$|```).*\n)+)", re.M)


@pytest.mark.parametrize(
    ("line", "output"),
    [found for page in PAGES for found in SHOWN.findall(page.read_text("utf-8"))],
)
def test_the_output_is_real(command, line, output):
    status, out, _ = command(*shlex.split(line))
    assert (status, out.strip()) == (0, output.strip())
