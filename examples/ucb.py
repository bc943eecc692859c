"""The regret of UCB1: a bounded mean, with a batch of bandits played side by side."""

import numpy as np
from hypothesis import strategies as st

from boundcheck import afford, claim, mean, mutant


def regret(rng, trials, means, rounds, exploration):
    rows = np.arange(trials)
    pulls = np.ones((trials, len(means)))
    rewards = (rng.random(pulls.shape) < means).astype(float)
    for played in range(len(means), rounds):
        arm = (rewards / pulls + np.sqrt(exploration * np.log(played) / pulls)).argmax(axis=1)
        pulls[rows, arm] += 1
        rewards[rows, arm] += rng.random(trials) < means[arm]
    return pulls @ (means.max() - means)


@claim(
    "Auer, Cesa-Bianchi and Fischer 2002, Theorem 1",
    given={
        "best": st.floats(0.5, 1),
        "gaps": st.lists(st.floats(0.05, 0.5), min_size=1, max_size=3),
        "rounds": st.integers(10, 3000),
    },
    mutants=[
        mutant(
            "no exploration",
            exploration=0,
            pinned=[{"best": 0.7, "gaps": [0.4], "rounds": 3000}],
        )
    ],
)
def regret_bound(best, gaps, rounds, exploration=2):
    """After n rounds the expected regret of UCB1 is at most Σ 8 ln(n)/Δ + (1 + π²/3)·ΣΔ."""
    afford(600 * rounds)  # every batch loops over the rounds in Python
    gaps = np.array(gaps)
    means = np.append(best - gaps, best)
    bound = np.sum(8 * np.log(rounds) / gaps + (1 + np.pi**2 / 3) * gaps)
    return (
        mean(
            lambda rng, trials: regret(rng, trials, means, rounds, exploration),
            within=(0, rounds * gaps.max()),
            cost=rounds * len(means),
        )
        <= bound
    )
