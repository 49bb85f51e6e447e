"""The README's table. Its figures are copied from docs/results.md, so the two cannot disagree."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from lmsolve import InputError

MARKED = re.compile(r"(?s)(?<=<!-- headline -->\n).*?(?=<!-- /headline -->)")
VALUE = re.compile(r"([\d,.]+)(%| ms)?")

BASELINES = ["frequency", "classroom", "dictionary", "window", "unigram"]


class Claim(NamedTuple):
    """A row: our `players` in a `column` of the page's first table under a `heading`.

    Beside them stands the `best` of the `rivals` that the table holds. If the table has the same
    figure on new secrets alone, that stands beside each.
    """

    label: str
    heading: str
    column: str
    best: Callable[..., Any]
    players: list[str]
    rivals: list[str] = BASELINES


LEARNT = (["adapted"], [*BASELINES, "adapted-unigram"])
CLAIMS = [
    Claim(
        "TV puzzles of 2020–21: wrong letters a game", "Whole puzzles", "misses", min, ["entropy"]
    ),
    Claim("The same, having learnt from earlier years", "Whole puzzles", "misses", min, *LEARNT),
    Claim("Their bonus rounds: won", "Bonus rounds", "wins", max, ["entropy"]),
    Claim("The same, having learnt from earlier years", "Bonus rounds", "wins", max, *LEARNT),
    Claim("Hangman on unseen words, six lives: won", "Unseen words", "wins", max, ["entropy"]),
    Claim(
        "Hangman on a known list: words lost", "A known list", "lost", min, ["planning", "entropy"]
    ),
    Claim(
        "Word search, 2000×2000 with 10,000 words",
        "With a list",
        "2000×2000, 10,000 words",
        min,
        ["lmsolve.search"],
        ["ahocorasick-rs"],
    ),
]


def column(page: str, heading: str, name: str) -> dict[str, re.Match[str]]:
    """Each player's figure, from the first table under a heading, if it has that column."""
    table = re.search(rf"(?ms)^#+ {heading}$.*?^(\|.*?)\n(?!\|)", page)
    lines = table[1].replace("`", "").splitlines() if table else []
    rows = [[cell.strip() for cell in line.split("|")[1:]] for line in lines]
    if not rows or name not in rows[0]:
        return {}
    found = ((row[0].split(",")[0], VALUE.match(row[rows[0].index(name)])) for row in rows[2:])
    return {player: value for player, value in found if value}


def line(claim: Claim, page: str) -> str:
    values = column(page, claim.heading, claim.column)
    if not values:
        raise InputError(f"the results page has no column {claim.column!r} under {claim.heading!r}")
    rivals = [name for name in claim.rivals if name in values]
    if not rivals or not values.keys() >= set(claim.players):
        raise InputError(f"the results page lacks a player under {claim.heading!r}")
    new = column(page, claim.heading, f"{claim.column} on new secrets")

    def shown(name: str, mark: str = "") -> str:
        beside = f", or {mark}{new[name][0]}{mark} on new ones" if new else ""
        return f"{mark}{values[name][0]}{mark}{beside} (`{name}`)"

    rival = claim.best(rivals, key=lambda name: float(values[name][1].replace(",", "")))
    ours = ", ".join(shown(name, "**") for name in claim.players)
    link = f"docs/results.md#{claim.heading.lower().replace(' ', '-')}"
    return f"| [{claim.label}]({link}) | {ours} | {shown(rival)} |\n"


def rewritten(readme: str, page: str) -> str:
    if not MARKED.search(readme):
        raise InputError("the README has no <!-- headline --> and <!-- /headline --> lines")
    head = "| Game | lmsolve | Strongest baseline |\n|---|---|---|\n"
    table = head + "".join(line(claim, page) for claim in CLAIMS)
    return MARKED.sub(lambda _: f"\n{table}\n", readme)
