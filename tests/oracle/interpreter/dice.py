"""Hands out the supplied dice, and handles them."""

from tests.oracle.interpreter.measuring import compare
from tests.oracle.interpreter.state import Broken, Needs, Question

MOST_DICE = 10_000


class Cup:
    def __init__(self, dice):
        self.dice, self.used = dice, 0

    def roll(self, name, faces, count):
        start, self.used = self.used, self.used + max(int(count), 0)
        if self.used > MOST_DICE:
            raise Broken("cascade")
        if self.used > len(self.dice):
            raise Needs(Question("dice", name, options=tuple(faces), count=self.used - len(self.dice)))
        return tuple(self.dice[start : self.used])

    def handle(self, node, pool, operand, most):
        if node.handling == "modify":
            return tuple(face + operand for face in pool)
        if node.handling == "sort":
            return tuple(sorted(pool, reverse=True))
        pool, die = list(pool), node.type.die
        chosen = _select(pool, range(len(pool)), node.selector, operand)
        if most is not None:
            chosen = _select(pool, chosen, "highest" if node.selector in (">", ">=") else "lowest", most)
        if node.handling == "keep":
            return tuple(pool[place] for place in chosen)
        while chosen:
            faces = self.roll(die.name, die.faces, len(chosen))
            if node.handling == "explode":
                chosen = range(len(pool), len(pool) + len(faces))
                pool += faces
            else:
                for place, face in zip(chosen, faces, strict=True):
                    pool[place] = face
            chosen = [] if node.once else _select(pool, chosen, node.selector, operand)
        return tuple(pool)


def _select(pool, places, selector, operand):
    if selector not in ("highest", "lowest"):
        return [place for place in places if compare(pool[place], selector, operand)]
    ranked = sorted(places, key=pool.__getitem__, reverse=selector == "highest")
    return sorted(ranked[: max(int(operand), 0)])
