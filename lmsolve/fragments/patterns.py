"""From a parsed pattern to an automaton in which no text has two paths.

The pattern is first laid out as instructions, as in Thompson's construction. Most patterns need no
more: `a bl.*guise` can match a text in only one way. One that can match in several, such as
`.*e.*`, is made deterministic, by following all of its paths at once. That tells apart many states
that have the same future, so those are then merged.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import combinations, product
from typing import NamedTuple

from lmsolve.errors import InputError
from lmsolve.fragments.automaton import Automaton, Label, check_states
from lmsolve.fragments.syntax import Ahead, Anchor, Atom, Choice, Node, Repeat, Sequence

MAX_WORK = 250_000  # instructions that are followed, which is about a second's worth
MATCHED, ANYTHING = 0, 1  # the instruction at a pattern's end, and one that reads all that is left


class Read(NamedTuple):
    label: Label
    then: int


class Check(NamedTuple):
    """Go on only if the anchor holds, or if the instructions from `test` match as is wanted."""

    test: int | Anchor
    wanted: bool
    then: int


class Thread(NamedTuple):
    """One way through the pattern, with the lookaheads that it has yet to satisfy."""

    at: int
    promises: frozenset[tuple[bool, frozenset["Thread"]]] = frozenset()


Threads = frozenset[Thread]
Labels = Callable[[Atom], list[Label]]  # what an atom reads, in turn


def automaton(pattern: Node, labels: Labels, looking: Labels, lost: Label) -> Automaton:
    """Any `lost` symbols may lie between atoms.

    A lookahead reads by `looking`, for it must see symbols that no wildcard supplies, as digits.
    """
    program = _Program(pattern, labels, looking, lost)
    if not any(isinstance(step, Check) for step in program.steps):
        direct = Automaton.of_words(program.start, program.edges, program.accepts)
        if not _ambiguous(direct):
            return direct
    start = program.settled([Thread(program.start)], before="")
    return Automaton.of_words(start, program.joint_edges, _accept).minimal()


class _Program:
    """Numbered instructions. One that is a list is a fork, which goes on to each number in it."""

    def __init__(self, pattern: Node, labels: Labels, looking: Labels, lost: Label) -> None:
        self._looking, self._lost, self._work = looking, lost, 0
        (self._any,), (self._letter,) = looking(Atom(".")), looking(Atom(r"\w"))
        self.steps: list[Read | Check | list[int]] = [[], [MATCHED, 2], Read(self._any, ANYTHING)]
        self._reached: dict[int, list[int]] = {}
        self._gaps: set[int] = set()  # instructions that read what is lost before them too
        self.start = self._after_lost(self._lay(pattern, MATCHED, labels))

    def _add(self, step: Read | Check | list[int]) -> int:
        check_states(len(self.steps) // 4)
        self.steps.append(step)
        return len(self.steps) - 1

    def _lay(self, node: Node, then: int, labels: Labels) -> int:
        """Write the instructions for a node, last to first, and return the first."""
        self._spend(1)
        match node:
            case Atom():
                then = self._after_lost(then)
                for label in reversed(labels(node)):
                    then = self._add(Read(label, then))
            case Repeat(Atom() as atom, least, None) if self._lost and len(labels(atom)) == 1:
                then = self._gap(labels(atom)[0], least, then)
            case Sequence(parts):
                for part in reversed(parts):
                    then = self._lay(part, then, labels)
            case Choice(options):
                then = self._add([self._lay(option, then, labels) for option in options])
            case Repeat(part, least, most):
                done = then
                if most is None:
                    then = self._add(fork := [done])
                    fork.append(self._lay(part, then, labels))
                    if least:  # the loop's own copy is the last of those that must match
                        then, least = fork[1], least - 1
                for _ in range((most or least) - least):
                    then = self._add([done, self._lay(part, then, labels)])
                for _ in range(least):
                    then = self._lay(part, then, labels)
            case Ahead(part, wanted):
                then = self._add(Check(self._lay(part, ANYTHING, self._looking), wanted, then))
            case Anchor():
                then = self._add(Check(node, True, then))
        return then

    def _gap(self, label: Label, least: int, then: int) -> int:
        """A repeat and the symbols lost around it, laid so that a text has one way through.

        With two ways, the gap would stay open in every later state of the automaton.
        """
        then = self._loop({**self._lost, **label}, then)
        others = {symbol: 1.0 for symbol in self._lost if symbol not in label}
        for _ in range(least):
            then = self._loop(others, self._add(Read(label, then)))
        self._gaps.add(then)
        return then

    def _after_lost(self, then: int) -> int:
        return then if then in self._gaps else self._loop(self._lost, then)

    def _loop(self, label: Label, then: int) -> int:
        if not label:
            return then
        loop = self._add(fork := [then])
        fork.append(self._add(Read(label, loop)))
        return loop

    def _spend(self, work: int) -> None:
        self._work += work
        if self._work > MAX_WORK:
            raise InputError("the pattern is too intricate: it can match a text in too many ways")

    # One path at a time: a state is an instruction.

    def _reach(self, at: int) -> list[int]:
        """The instructions that forks lead to from this one, itself among them."""
        if at not in self._reached:
            found, seen = [at], {at}
            for each in found:
                if isinstance(fork := self.steps[each], list):
                    found += [to for to in dict.fromkeys(fork) if to not in seen]
                    seen.update(fork)
            self._spend(len(found))
            self._reached[at] = found
        return self._reached[at]

    def edges(self, at: int) -> Iterator[tuple[Label, int]]:
        labels: dict[int, Label] = {}
        for each in self._reach(at):
            if isinstance(step := self.steps[each], Read):
                known = labels.get(step.then)
                labels[step.then] = {**known, **step.label} if known else step.label
        return zip(labels.values(), labels, strict=True)

    def accepts(self, at: int) -> bool:
        return MATCHED in self._reach(at)

    # All paths at once: a state is a set of threads.

    def joint_edges(self, threads: Threads) -> Iterator[tuple[Label, Threads]]:
        alike: dict[tuple[bool, ...], dict[str, float]] = defaultdict(dict)
        labels = [self._letter, *{id(label): label for label in self._awaited(threads)}.values()]
        for symbol in dict.fromkeys(s for label in labels[1:] for s in label):
            alike[tuple(symbol in label for label in labels)][symbol] = 1.0
        joined: dict[Threads, dict[str, float]] = defaultdict(dict)
        for label in alike.values():
            joined[self._moved(threads, next(iter(label)))] |= label
        return ((label, to) for to, label in joined.items() if to)

    def _awaited(self, threads: Threads) -> Iterator[Label]:
        for at, promises in sorted(threads, key=lambda thread: thread.at):
            if isinstance(step := self.steps[at], Read):
                yield step.label
            for _, inner in promises:
                yield from self._awaited(inner)

    def _moved(self, threads: Threads, symbol: str) -> Threads:
        moved = []
        for at, promises in threads:
            if isinstance(step := self.steps[at], Read) and symbol in step.label:
                left = [(wanted, self._moved(inner, symbol)) for wanted, inner in promises]
                moved += _promising(step.then, left)
        return self.settled(moved, symbol)

    def settled(self, threads: Iterable[Thread], before: str) -> Threads:
        """Follow forks and checks, until each thread waits for a symbol or has matched."""
        pending, seen = list(threads), set()
        while pending:
            if (thread := pending.pop()) in seen:
                continue
            self._spend(1 + 4 * len(thread.promises))
            seen.add(thread)
            if isinstance(step := self.steps[thread.at], list):
                pending += [Thread(to, thread.promises) for to in step]
            elif isinstance(step, Check):
                pending += _promising(step.then, [*thread.promises, self._promise(step, before)])
        return frozenset(t for t in seen if t.at == MATCHED or isinstance(self.steps[t.at], Read))

    def _promise(self, check: Check, before: str) -> tuple[bool, Threads]:
        """A check, as threads that must or must not match what is still to come."""
        if not isinstance(check.test, Anchor):
            return check.wanted, self.settled([Thread(check.test)], before)
        if check.test.kind == "^":
            return bool(before), frozenset()
        label = self._any if check.test.kind == "$" else self._letter
        if (read := Read(label, ANYTHING)) not in self.steps:
            self._add(read)
        wanted = {"$": False, "b": before not in self._letter, "B": before in self._letter}
        return wanted[check.test.kind], frozenset([Thread(self.steps.index(read))])


def _promising(at: int, promises: Iterable[tuple[bool, Threads]]) -> list[Thread]:
    """A thread without the promises that are kept already, or none if one is broken."""
    left = []
    for wanted, inner in promises:
        matches = {Thread(MATCHED), Thread(2)} <= inner  # whatever follows
        if inner and not matches:
            left.append((wanted, inner))
        elif matches != wanted:
            return []
    return [Thread(at, frozenset(left))]


def _accept(threads: Threads) -> bool:
    return any(
        at == MATCHED and all(_accept(inner) == wanted for wanted, inner in promises)
        for at, promises in threads
    )


def _ambiguous(automaton: Automaton) -> bool:
    """Can two paths part on some text, and meet again? If that takes long to tell, say yes."""
    edges, work = automaton.edges, sum(len(each) ** 2 for each in automaton.edges)
    if work > MAX_WORK:
        return True
    forks = (two for each in edges for two in combinations(each, 2))
    pending, seen = list(_together(forks)), set()
    while pending:
        here, there = pair = pending.pop()
        if pair not in seen:
            work += 10 * len(edges[here]) * len(edges[there])
            if here == there or work > MAX_WORK:
                return True
            seen.add(pair)
            pending += _together(product(edges[here], edges[there]))
    return False


def _together(
    pairs: Iterable[tuple[tuple[Label, int], tuple[Label, int]]],
) -> Iterator[tuple[int, int]]:
    """Where those pairs of edges lead that can read the same symbol."""
    return ((a, b) for (ours, a), (theirs, b) in pairs if not ours.keys().isdisjoint(theirs))
