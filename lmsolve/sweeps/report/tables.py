"""What is said of the players: tables and notes to read, and records to compute with."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

from lmsolve.display import percent, shorten
from lmsolve.errors import InputError
from lmsolve.sweeps.report.figures import HEADINGS, MODEL_FIGURES, figure
from lmsolve.sweeps.report.markup import Cell, Number, TextTable
from lmsolve.sweeps.report.stats import Estimate
from lmsolve.sweeps.report.summary import PlayerSummary

Players = Sequence[PlayerSummary]

LOPSIDED = 0.75  # an interval with one arm below this share of the other is given by its ends
PLAYERS_ACROSS = 6
_CHIEF = ("illegal", "regret", "prompt_tokens", "reply_tokens", *MODEL_FIGURES)


def cell(name: str, estimate: Estimate | None, sign: str = "") -> Cell:
    """A figure and its interval, to the two digits that the interval warrants."""
    if estimate is None:
        return ""
    scale, unit = (100, "%") if figure(name).rate else (1, "")
    scaled = estimate.mapped(lambda x: scale * x)
    value, low, high = scaled.value, scaled.low, scaled.high
    if low is None or high is None or high - low < 1e-9:  # nothing shows how far it may vary
        return Number(f"{value:{sign}z.{0 if unit else 2}f}{unit}")
    short, long = sorted((value - low, high - value))
    places = min(_places(long), 3)
    # ± must not suggest a count below nought, or a share above the whole.
    passes = not sign and (value - long < 0 <= low or (unit and value + long > scale))
    if passes or short < LOPSIDED * long:
        interval = f"[{_rounded(low, places)}, {_rounded(high, places)}]"
    else:
        interval = f"±{_rounded(long, places)}"
    return Number(_rounded(value, places, sign) + unit, interval)


def _cell_of(each: PlayerSummary, name: str, found: dict[str, Estimate], sign: str = "") -> Cell:
    """A cell, marked as a ceiling if it holds the worst case of failed games."""
    shown = cell(name, found.get(name), sign)
    if isinstance(shown, Number) and name in each.ceilings:
        return shown._replace(value=f"≤{shown.value}")
    return shown


def _places(x: float) -> int:
    """The decimal places that leave two digits: negative from 100 up."""
    return 1 - math.floor(math.log10(abs(x))) if x else 0


def _rounded(x: float, places: int, sign: str = "") -> str:
    if places >= 0:
        return f"{x:{sign}z.{places}f}"
    return f"{x:{sign}.1e}" if abs(x) >= 1e7 else f"{round(x, max(places, _places(x))):{sign}z.0f}"


def measured(players: Players) -> list[str]:
    """Every figure that any player has, with a game's own after ours."""
    found = dict.fromkeys(name for each in players for name in each.figures)
    return [name for name in HEADINGS if name in found] + [n for n in found if n not in HEADINGS]


def headline(players: Players) -> list[str]:
    """The two figures that matter most: a game's own, if it has one, goes before misses."""
    if _unlimited(players):
        return ["misses", "wins_3_lives"]
    own = [name for name in measured(players) if name == "shown" or name not in HEADINGS]
    return ["wins", *[f for f in own if all(f in p.figures for p in players)], "misses"][:2]


def chief(players: Players) -> list[str]:
    """The few figures for a printed page: the headline, then the judge's and the model's."""
    return headline(players) + [name for name in measured(players) if name in _CHIEF]


def informative(players: Players) -> list[str]:
    """The chief figures, then the rest. Wins say nothing if no game was or could be lost."""
    certain = _unlimited(players) and all(each.figures["wins"].value == 1 for each in players)
    idle = ("wins", "guesses_in_wins") if certain else ()
    return list(dict.fromkeys([*chief(players), *(f for f in measured(players) if f not in idle)]))


def _unlimited(players: Players) -> bool:
    return all("wins_3_lives" in each.figures for each in players)


def kinds(players: Players) -> list[str]:
    """The names of the tables that `table` and `records` can make."""
    breakdowns = dict.fromkeys(by for each in players for by in each.breakdowns)
    return ["figures", *["differences"] * any(each.baseline for each in players), *breakdowns]


def check_among(names: Iterable[str], known: Collection[str], what: str) -> list[str]:
    """The names as a list, unless these results lack one. A lone name needs no list around it."""
    names = [names] if isinstance(names, str) else list(names)
    for name in names:
        if name not in known:
            offered = shorten(", ".join(known), 400)
            raise InputError(f"these results have no {what} {name!r}; they have {offered}")
    return names


def _lines(
    players: Players, kind: str
) -> Iterator[tuple[PlayerSummary, dict[str, Any], dict[str, Estimate]]]:
    """Each line of a table: whose it is, what else it says, and its estimates."""
    check_among([kind], kinds(players), "table")
    for each in players:
        if kind == "figures":
            yield each, {}, each.figures
        elif kind != "differences":
            for group, found in each.groups(kind).items():
                yield each, {kind: group, "secrets": found["wins"].n}, found
        elif each.baseline:
            yield each, {"baseline": each.baseline}, each.differences


def table(players: Players, kind: str, names: Iterable[str], apart: bool = False) -> TextTable:
    """Figures to read. With `apart`, each swept setting has a column in place of players' names."""
    lines = list(_lines(players, kind))
    names = [name for name in names if any(name in found for _, _, found in lines)]
    settings = swept(players) if apart else []
    rivals = {about.get("baseline") for _, about, _ in lines}
    rows = []
    for each, about, found in lines:
        labels = [(key, each.settings.get(key, "")) for key in settings]
        if not settings:
            labels = [("player", each.player)]
        elif any(other.guesser != each.guesser for other in players):
            labels = [("guesser", each.guesser), *labels]
        labels += [(k, v) for k, v in about.items() if k != "baseline" or len(rivals) > 1]
        columns: list[tuple[str, Cell]] = [(key, str(value)) for key, value in labels]
        for name in names:
            heading = figure(name).heading
            if kind == "differences":
                columns += [(heading, _cell_of(each, name, found, "+")), ("p", _p(found.get(name)))]
            else:
                columns += [(heading, _cell_of(each, name, found))]
        if any(other.failed for other in players):
            columns += [("games failed", Number(f"{each.failed:,}"))]
        rows.append([shown for _, shown in columns])
    against = rivals.pop() if len(rivals) == 1 else "the baseline"
    title = {
        "figures": "Figures, with 95% intervals",
        "differences": f"Difference from {against}, paired on the same secrets",
    }.get(kind, f"Figures by {kind}")
    return TextTable(title, [heading for heading, _ in columns], rows, len(labels))


def swept(players: Players) -> list[str]:
    """The settings that were swept."""
    return list(dict.fromkeys(key for each in players for key in each.settings))


def overview(players: Players) -> list[TextTable]:
    """Every figure, and the differences in the two that matter most."""
    columns = {"figures": informative(players), "differences": headline(players)}
    return [table(players, kind, columns[kind]) for kind in kinds(players) if kind in columns]


def _p(gap: Estimate | None) -> Cell:
    if gap is None or gap.p is None:
        return ""
    return Number("<0.001" if gap.p < 0.001 else f"{gap.p:.3f}")


def records(players: Players, kind: str, names: Iterable[str]) -> list[dict[str, Any]]:
    """Figures to compute with: unrounded, and with each end of an interval in its own field."""
    lines, found = list(_lines(players, kind)), []
    names = [name for name in names if any(name in estimates for _, _, estimates in lines)]
    ends = ["low", "high", *["p"] * (kind == "differences")]
    settings = swept(players)
    for each, about, estimates in lines:
        who = {"player": each.player, "guesser": each.guesser}
        facts = about | {"games": each.games, "failed": each.failed}
        for name in names:
            facts[name] = getattr(estimates.get(name), "value", None)
            facts |= {f"{name}_{end}": getattr(estimates.get(name), end, None) for end in ends}
        chosen = {k + "_setting" * (k in who | facts): each.settings.get(k) for k in settings}
        found.append(who | chosen | facts)
    return found


def across(players: Players, by: str, name: str) -> TextTable:
    """One figure for each player and group of secrets. A few players head the columns."""
    groups = list(dict.fromkeys(group for each in players for group in each.groups(by)))
    found = [[each.groups(by).get(group, {}) for group in groups] for each in players]
    sizes = (sorted({f["wins"].n for f in column if f}) for column in zip(*found, strict=True))
    lines: list[list[Cell]] = [
        [by, *groups],
        ["secrets", *("–".join(f"{n:,}" for n in dict.fromkeys((s[0], s[-1]))) for s in sizes)],
        *(
            [each.player, *(_cell_of(each, name, estimates) for estimates in line)]
            for each, line in zip(players, found, strict=True)
        ),
    ]
    if len(players) <= PLAYERS_ACROSS:
        lines = [list(line) for line in zip(*lines, strict=True)]
    heading = figure(name).heading
    return TextTable(f"{heading[0].upper()}{heading[1:]} by {by}", [*map(str, lines[0])], lines[1:])


def hardest(each: PlayerSummary, count: int) -> TextTable:
    rows: list[list[Cell]] = [
        [s["secret"], Number(f"{s['wins']:.0%}"), Number(f"{s['misses']:.2f}")]
        for s in each.difficulty[:count]
    ]
    title = f"Hardest for {each.player}, over {each.games // each.figures['wins'].n} repeats"
    return TextTable(title, ["secret", "wins", "misses"], rows)


def moves(game: dict[str, Any]) -> TextTable:
    """One of a player's worst games, move by move."""

    def chance(p: float | None) -> Cell:
        return "" if p is None else Number(percent(p))

    rows: list[list[Cell]] = [
        [
            move["board"],
            move["guess"] + " ✗" * (not move["hit"]),
            "" if move["rank"] is None else Number(f"{move['rank']:,}"),
            chance(move["probability"]),
            chance(move["chance"]),
            move["best"] or "",
            chance(move["best_chance"]),
        ]
        for move in game["moves"]
    ]
    header = ["board", "move", "secret's rank", "probability", "to hit", "best move", "to hit"]
    misses = f"{game['misses']} miss{'es' * (game['misses'] != 1)}"
    return TextTable(
        f"{game['secret']}: {'won' if game['won'] else 'lost'}, {misses}", header, rows
    )


def overlap(players: Players, secrets: int) -> list[str]:
    """How far the secrets lie inside what the models know, in a sentence for each kind of model."""
    alike = defaultdict(list)
    for each in players:
        alike[each.in_training, each.unlisted, each.impossible].append(each)
    sentences = []
    for (seen, unlisted, impossible), group in alike.items():
        counts = [f"{seen:,} in the training data"] if seen is not None else []
        counts += [f"{unlisted:,} with an unlisted word"]
        if impossible:
            counts += [f"{impossible:,} impossible under the model, so no perplexity"]
        whose = f"For {_named(group, players)}: " if len(alike) > 1 else ""
        sentences.append(f"{whose}{secrets:,} secrets, {', '.join(counts)}.")
    return sentences


def usage(players: Players) -> list[str]:
    """What each language model's games took in all, the failed ones included."""
    return [
        f"{each.player} used {each.usage['prompt_tokens']:,} tokens in prompts and "
        f"{each.usage['reply_tokens']:,} in replies. "
        f"Replies cut off: {each.usage['cut_off']:,} of {each.usage['replies']:,}."
        for each in players
        if each.usage.keys() >= {"prompt_tokens", "reply_tokens"}
    ]


def _named(some: Players, players: Players) -> str:
    """A setting that these players alone have, or else the first few of their names."""
    names = [each.player for each in some]
    for key, value in some[0].settings.items():
        if names == [each.player for each in players if each.settings.get(key) == value]:
            return f"{key}={value}"
    return ", ".join(names[:4]) + f" and {len(names) - 4} more" * (len(names) > 4)


def failures(each: PlayerSummary) -> list[str]:
    """What went wrong in a player's first few failed games."""
    cases = [f"{f['secret']!r} on {f['board'] or 'no board'}: {f['error']}" for f in each.failures]
    rest = (
        "≤ marks figures that take them at their worst, and those with no worst are withheld"
        if each.ceilings
        else "The release that stored these results left them out of the other figures"
    )
    count = f"{each.failed:,} of {each.games:,} games"
    return [f"{each.player} failed in {count}, which count as lost. {rest}:", *cases]
