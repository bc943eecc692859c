"""What the nearest-neighbour theorems of Section 5.6 share: hypotheses, experiment and flaw."""

from hypothesis import reject
from hypothesis import strategies as st

from boundcheck import afford, ceil, mean
from boundcheck.quantities import Quantity
from boundcheck.samplers import Sampler
from boundcheck.strategies import AtomPair, Pair, pairs, slab_pairs
from boundcheck.strategies.draws import Dimension
from boundcheck.theorems.chapter3.neighbor_trials import neighbor_cost

TARGET_PL_IS_NOT_ENOUGH = (
    "The labels are assumed Probabilistically Lipschitz with respect to the target, which compares "
    "target points only with each other (Definition 18), but the nearest neighbour comes from the "
    "source. Let the source be uniform on a fine grid with alternating labels, and the target its "
    "points of label 1. Then φ = 0 and C ≥ ½, yet the neighbour is often wrong."
)
MIXED_PL = "Take φ with x drawn from the target and y from the source"


def shifts(*, noisy: bool = False, smooth: Dimension = (1, 3)) -> st.SearchStrategy[Pair]:
    """Pairs under covariate shift: finite ones, and ones with a density in `smooth` dimensions."""
    return st.one_of(
        pairs(noisy=noisy),
        pairs(1, max_atoms=2000, noisy=noisy, covered=False),
        slab_pairs(smooth, noisy=noisy),
    )


def box_ratio(pair: Pair, side: float | None = None, eta: float = 0.0) -> float:
    """The weight ratio over boxes, which the theorems assume to be positive."""
    if isinstance(pair, AtomPair):
        afford(10_000 + len(pair) * (40 + bool(side) * 3**pair.dimension))
    C = pair.box_ratio(side, eta)
    if C == 0:
        reject()
    return C


def cover(side: float, dimension: int) -> int:
    """How many boxes of this side it takes to cover the unit cube."""
    return int(ceil(1 / side) ** dimension)


def neighbor_errors(pair: Pair, m: int) -> Sampler:
    """The target error of the nearest-neighbour rule on m source points."""
    return lambda rng, trials: pair.nearest_neighbor_errors(rng, m, trials)


def trial_cost(pair: Pair, m: int) -> float:
    """The work of one trial. The set-up is charged at once."""
    afford(20_000 + (300 * len(pair) if isinstance(pair, AtomPair) else 0))
    return 2 * neighbor_cost(pair.source, m)


def mean_error(pair: Pair, m: int) -> Quantity:
    return mean(neighbor_errors(pair, m), within=(0, 1), cost=trial_cost(pair, m))
