"""Strategies for claims whose arguments depend on each other."""

from typing import Any

from hypothesis import strategies as st

Cases = st.SearchStrategy[dict[str, Any]]


def extended(cases: Cases, **more: st.SearchStrategy[Any]) -> Cases:
    """The cases, with more arguments drawn independently."""
    return st.builds(lambda case, **drawn: case | drawn, cases, **more)


def named(names: str, tuples: st.SearchStrategy[Any], **more: st.SearchStrategy[Any]) -> Cases:
    """Cases from tuples whose parts have these names: `named("pair H", with_class(pairs()))`."""
    return extended(tuples.map(lambda parts: dict(zip(names.split(), parts, strict=True))), **more)
