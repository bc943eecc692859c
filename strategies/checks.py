"""Refuse a number that is out of range."""


def check_range(value: float, name: str, low: float, high: float, ends: str = "[]") -> None:
    """`ends` says which ends belong to the interval, as in "(]"."""
    above = low <= value if ends[0] == "[" else low < value
    below = value <= high if ends[1] == "]" else value < high
    if not (above and below):
        raise ValueError(f"{name} must lie in {ends[0]}{low:g}, {high:g}{ends[1]}, got {value!r}")
