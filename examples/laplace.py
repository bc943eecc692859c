"""The privacy of the Laplace mechanism: a probability on each side."""

import math

from hypothesis import strategies as st

from boundcheck import claim, mutant, probability


@claim(
    "Dwork, McSherry, Nissim and Smith 2006",
    given={
        "epsilon": st.floats(0.05, 2),
        "change": st.floats(-1, 1),
        "low": st.floats(-5, 5),
        "width": st.floats(0.1, 20),
    },
    tolerance=0.01,
    mutants=[mutant("a fifth less noise", noise=0.8)],
)
def privacy(epsilon, change, low, width, noise=1):
    """Changing a query's answer by at most 1 makes no output more than e^ε times as likely."""

    def lands_inside(answer):
        def sampler(rng, trials):
            output = rng.laplace(answer, noise / epsilon, trials)
            return (low <= output) & (output <= low + width)

        return sampler

    return probability(lands_inside(change)) <= math.exp(epsilon) * probability(lands_inside(0))
