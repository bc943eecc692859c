"""How often the search refutes claims that are false on a small share of their range."""

import argparse
from collections import Counter

from textbook import FACTS, false_variants

from boundcheck import check


def measure(label, facts, profile, seeds):
    verdicts, missed = Counter(), Counter()
    for fact in facts:
        statement = fact.claim()
        for seed in seeds:
            verdict = check(statement, seed=seed, profile=profile, store=None).verdict
            verdicts[verdict] += 1
            missed[fact.name] += verdict != ("supported" if label == "true" else "refuted")
    runs = verdicts.total()
    print(
        f"{profile:8}{label:>14}: {len(facts)} claims, {verdicts['refuted']} of {runs} refuted "
        f"({verdicts['refuted'] / runs:.1%}); missed: {dict(+missed)}",
        flush=True,
    )
    return verdicts["refuted"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--profile", default="quick", choices=("quick", "nightly"))
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--first-seed", type=int, default=0)
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.seeds)
    for share in (0.01, 0.001):
        measure(f"false on {share:.1%}", false_variants(share), options.profile, seeds)
    raise SystemExit(measure("true", FACTS, options.profile, seeds) > 0)
