"""Looking for the cases that come closest to their bound. Nothing here is evidence."""

import math
from collections import Counter
from dataclasses import dataclass
from random import Random

from .cases import CASE_WORK, Cases, Instance
from .choices import Choice, Provider, Value
from .measuring import Test
from .results import Case
from .settings import derive

FRESH_SHARE = 0.6  # of the budget, for cases spread over the whole range
CLIMB_SHARE = 0.22  # for variations of the closest ones; the rest re-probes the doubtful
AWKWARD = 0.25  # of the fresh cases, which favour ends, small values and round numbers
PARENTS = 6
LEAST_DRAWS = 60
REPEATS_TO_STOP = 150
CLEARLY_WRONG = 6.0
SKIPPED_SHOWN = 2

# Multiples of these irrationals, one per choice, cover a range more evenly than random numbers.
_STEPS = [math.sqrt(n) % 1 for n in range(2, 320) if all(n % k for k in range(2, n))]


@dataclass
class Candidate:
    """A probed case. Its comparison is rebuilt when needed, so that memory stays flat."""

    choices: tuple[Choice, ...]
    identity: int
    fresh: bool
    score: float = 0.0
    lean: float = 0.0
    work_needed: float = 0.0
    proved: bool = False

    def learn(self, test: Test) -> None:
        self.score, self.lean, self.work_needed = test.score, test.lean, test.work_needed
        self.proved = test.certain and test.outcome == "violated"


class Search:
    def __init__(self, cases: Cases) -> None:
        self._cases, self._budget = cases, cases.budget
        self._random = Random(derive(cases.settings.seed, cases.claim.id, "search"))
        self._work, self._draws = 0.0, 0
        self.candidates: list[Candidate] = []
        self.seen: Counter[int] = Counter()  # fresh draws of each distinct case
        self.skipped: Counter[str] = Counter()
        self.skipped_examples: list[Case] = []

    @property
    def exhausted(self) -> bool:
        """Whether the cases seen are plausibly all there are."""
        return not self.skipped["filtered"] or 1 not in self.seen.values()

    def instance(self, candidate: Candidate) -> Instance:
        instance = self._cases.drawn(Provider([choice.value for choice in candidate.choices]))
        if instance is None or instance.identity != candidate.identity:
            raise RuntimeError("the strategies gave two different cases for one draw")
        return instance

    def run(self) -> None:
        self._spread_out()
        if not self._found():
            self._climb()
        if not self._found():
            self._race()

    def _found(self) -> bool:
        return bool(self.candidates) and (
            self.candidates[-1].proved or self.candidates[-1].lean > CLEARLY_WRONG
        )

    def _within(self, share: float, cases_share: float) -> bool:
        budget = self._budget
        return self._work < share * budget.search and self._draws < cases_share * budget.cases

    def _spread_out(self) -> None:
        starts = [self._random.random() for _ in _STEPS]

        def quantile(position: int) -> float:
            if position >= len(_STEPS):
                return self._random.random()
            return (starts[position] + plain * _STEPS[position]) % 1

        repeats = plain = 0
        while repeats < REPEATS_TO_STOP and not self._found():
            wanting = len(self.candidates) < self._budget.spread and self._within(2, 2)
            if not (self._within(FRESH_SHARE, 0.75) or self._draws < LEAST_DRAWS or wanting):
                return
            awkward = self._random.random() < AWKWARD
            plain += not awkward
            provider = Provider((), self._random, None if awkward else quantile)
            before = len(self.seen) + self.skipped["filtered"]
            self._try(provider, fresh=True)
            if not provider.choices:
                return
            repeats = (repeats + 1) * (len(self.seen) + self.skipped["filtered"] == before)

    def _climb(self) -> None:
        best = sorted(self.candidates, key=lambda c: -c.score)[:PARENTS]
        while best and best[0].score > 0 and self._within(FRESH_SHARE + CLIMB_SHARE, 1):
            parent = best[int(len(best) * self._random.random() ** 2)]
            if not parent.choices or self._found():
                return
            child = self._try(Provider(self._vary(parent.choices), self._random), fresh=False)
            if child is not None:
                # A better child takes its parent's place, so that several peaks stay in play.
                if child.score >= parent.score:
                    best[best.index(parent)] = child
                best.sort(key=lambda c: -c.score)

    def _vary(self, choices: tuple[Choice, ...]) -> list[Value | None]:
        random = self._random
        values: list[Value | None] = [choice.value for choice in choices]
        for _ in range(random.choice((1, 1, 2, 3))):
            position = random.randrange(len(choices))
            choice, style = choices[position], random.random()
            if type(choice.value) is bool:
                values[position] = not choice.value
            elif style < 0.2:
                values[position] = None
            elif style < 0.3:
                values[position] = random.choice((choice.low, choice.high))
            else:
                width = choice.high - choice.low
                scale = abs(choice.value) or 1 if style < 0.5 or width > 2**62 else width
                step = random.gauss() * min(scale, width) * 10 ** random.uniform(-2, -0.4)
                if type(choice.value) is int:
                    step = round(step) or random.choice((-1, 1))
                values[position] = choice.value + step
        return values

    def _race(self) -> None:
        """Give more trials to ever fewer of the cases that noise could be hiding."""
        doubtful = [candidate for candidate in self.candidates if candidate.lean > -2]
        size = max(self._budget.cases // 16, 8)
        for lap in range(3):
            doubtful = sorted(doubtful, key=lambda c: -c.lean)[: max(size // 3**lap, 3)]
            share = (1 - FRESH_SHARE - CLIMB_SHARE) * self._budget.search / 3 / (len(doubtful) or 1)
            for candidate in doubtful:
                test = self._cases.test(self.instance(candidate), f"race {lap}")
                if test.certain:
                    return
                test.probe(share)
                if test.work:
                    candidate.learn(test)

    def _try(self, provider: Provider, fresh: bool) -> Candidate | None:
        cases = self._cases
        self._draws += 1
        instance = cases.drawn(provider)
        self._work += instance.setup_work if instance else CASE_WORK
        if instance is None:
            self.skipped["filtered"] += fresh
            return None
        known = instance.identity in self.seen
        self.seen[instance.identity] += fresh
        if known:
            return None
        test = cases.start(instance, "probe")
        if isinstance(test, str):
            self.skipped[test] += 1
            if self.skipped[test] <= SKIPPED_SHOWN:
                self.skipped_examples.append(instance.unmeasured(test))
            return None
        usual = 0.5 * self._budget.search / self._budget.cases
        # Costly trials get a larger share, or their probes would say nothing.
        test.probe(min(max(usual, 40 * test.cost), 16 * usual))
        self._work += test.work
        candidate = Candidate(instance.choices, instance.identity, fresh)
        candidate.learn(test)
        self.candidates.append(candidate)
        return candidate
