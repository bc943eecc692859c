"""Urner 2013, Algorithm 1, line by line on a dyadic tree, in exact arithmetic and without numpy."""

from dataclasses import dataclass, field
from fractions import Fraction


@dataclass
class Cell:
    level: int
    low: list
    high: list
    members: list
    parent: "Cell | None" = None
    children: list = field(default_factory=list)
    homogeneous: bool = False

    def goes_right(self, x):
        axis = self.level % len(self.low)
        return Fraction(x[axis]) >= (self.low[axis] + self.high[axis]) / 2

    def split(self, X):
        axis = self.level % len(self.low)
        for right in (False, True):
            low, high = self.low.copy(), self.high.copy()
            (low if right else high)[axis] = (self.low[axis] + self.high[axis]) / 2
            members = [i for i in self.members if self.goes_right(X[i]) == right]
            self.children.append(Cell(self.level + 1, low, high, members, self))
        return self.children

    def leaf(self, x):
        return self.children[self.goes_right(x)].leaf(x) if self.children else self


def unit_cube(X):
    d = len(X[0])
    return Cell(0, [Fraction(0)] * d, [Fraction(1)] * d, list(range(len(X))))


def literal_plal(X, y, query_number):
    """The labels, the set of queried rows and the root of the tree."""
    root, queried, labels = unit_cube(X), set(), {}
    active, level = [root], 0
    while active:
        q, following = query_number(level), []
        for cell in active:
            queried.update(cell.members[:q])
            seen = {y[i] for i in cell.members if i in queried}
            if len(seen) == 1:
                labels.update(dict.fromkeys(cell.members, *seen))
                cell.homogeneous = len(cell.members) >= q
            elif not queried.issuperset(cell.members):
                following += cell.split(X)
        active, level = following, level + 1
    return [y[i] if i in queried else labels[i] for i in range(len(X))], queried, root
