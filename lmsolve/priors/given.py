"""A prior that keeps a rule: any other prior, given that the text fits a fragment."""

from dataclasses import dataclass, replace
from functools import cached_property, reduce
from math import inf
from operator import and_

from lmsolve.board import Board
from lmsolve.errors import InputError
from lmsolve.fragments.automaton import Automaton
from lmsolve.fragments.fragment import Fragment, check_evidence
from lmsolve.inference.posterior import MAX_ANSWERS, Posterior
from lmsolve.lm.model import Model
from lmsolve.priors.belief import Belief, ModelPrior, Prior, as_prior
from lmsolve.priors.rescored import Rescored
from lmsolve.priors.weighted import Weighted, WeightedBelief, fitting


@dataclass(frozen=True)
class Given:
    """`Given(model, Fragment("[^e]*"))` believes in no text that has an e. It is exact.

    The fragment may be given as its pattern. Its category serves where a board has none.
    """

    prior: Prior | Model
    fragment: Fragment | str

    def __post_init__(self) -> None:
        as_prior(self.prior)
        if not isinstance(self.fragment, Fragment | str):
            raise InputError(f"a rule is a Fragment or its pattern, not {self.fragment!r:.60}")
        if not self._automaton.edges:
            raise self._rules[0].nothing_fits(self.alphabet)

    @property
    def alphabet(self) -> str:
        return self.prior.alphabet

    def at_width(self, width: int) -> Prior:
        return replace(self, prior=as_prior(self.prior, width))

    def belief(self, board: Board | Fragment) -> Belief:
        check_evidence(board)
        category = next(filter(None, (each.category for each in (board, *self._rules))), None)
        board, base = replace(board, category=category), self._base
        if isinstance(base, ModelPrior):
            return _GivenPosterior(base.model, board, base.width, rule=self._automaton)
        if isinstance(base, Rescored | Weighted):
            return self._inside.belief(board)
        answers = dict(base.belief(board.spelled(self.alphabet)).answers(MAX_ANSWERS))
        if len(answers) == MAX_ANSWERS:
            raise InputError(
                f"a {type(base).__name__} can keep a rule only where under {MAX_ANSWERS:,} "
                "phrases fit; Rescored can estimate it"
            )
        weights, _ = fitting(answers, self._automaton, self.alphabet)
        return WeightedBelief(board, self.alphabet, weights)

    @cached_property
    def _rules(self) -> list[Fragment]:
        """This one's, and those of any `Given` that it is made from."""
        own = Fragment(self.fragment) if isinstance(self.fragment, str) else self.fragment
        return [own, *(self.prior._rules if isinstance(self.prior, Given) else [])]

    @cached_property
    def _base(self) -> Prior:
        return self.prior._base if isinstance(self.prior, Given) else as_prior(self.prior)

    @cached_property
    def _automaton(self) -> Automaton:
        return reduce(and_, (rule.automaton(self.alphabet) for rule in self._rules))

    @cached_property
    def _inside(self) -> Prior:
        """A list loses the phrases that break the rule, and a scorer is never shown them."""
        if isinstance(base := self._base, Rescored):
            return replace(base, prior=reduce(Given, self._rules, base.prior))
        assert isinstance(base, Weighted)
        return base.reweighed(fitting(base.weights, self._automaton, self.alphabet)[0])


class _GivenPosterior(Posterior):
    @property
    def evidence(self) -> float:
        """The prior is the model's share of the texts that keep the rule, scaled to sum to 1."""
        if not self.possible:
            return -inf
        keepers = Posterior(self.model, Fragment(".*", self.board.category), rule=self._rule)
        if not keepers.possible:
            raise InputError(
                "a number costs a model nothing, so a rule that needs one has no evidence"
            )
        return super().evidence - keepers.evidence
