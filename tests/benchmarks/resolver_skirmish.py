"""The whole skirmish resolver at work, for `resolver_speed`."""

from fractions import Fraction
from functools import partial
from random import Random

WEAPONS = ("rifle", "submachine gun", "machine gun", "flamethrower", "mortar", "howitzer")
TURNS = 8


def shots(rules):
    """The decision of `structures.rules`, through all the rules of fire. Each gun has one shot."""
    calls = []
    for number in range(50):
        game = rules.Game()
        red, blue = game.add(rules.Army("red")), game.add(rules.Army("blue"))
        target = game.add(
            rules.House("target", position=(0, 0)) if number % 2 else rules.Bunker("target", position=(0, 0), army=blue)
        )
        for man in range(4):
            game.add(rules.Soldier(f"man {man}", army=blue, position=(0, 0), shelter=target))
        for gun, weapon in enumerate(("class 4 gun", "class 5 gun", "class 6 gun", "mortar") * 3):
            firer = game.add(rules.ArtilleryPiece(f"gun {gun}", army=red, position=(20, gun), weapon=weapon))
            calls.append((game, firer, target, None if number % 2 else "embrasures"))
    return calls


def fire(calls):
    for game, firer, target, aim in calls:
        assert game.direct_fire(firer, target, "shield", aim, answers=[True]).status == "done"


def crowd(rules, size):
    """Soldiers at tenths of an inch, one to every four square inches."""
    game, random, side = rules.Game(), Random(size), round(20 * size**0.5)
    armies = [game.add(rules.Army(id)) for id in ("red", "blue")]
    points = [(Fraction(random.randrange(side), 10), Fraction(random.randrange(side), 10)) for _ in range(size - 2)]
    men = [
        game.add(rules.Soldier(f"man {n}", army=armies[n % 2], position=point, weapon="rifle"))
        for n, point in enumerate(points)
    ]
    return [(game, man) for man in men[:20]]


def throw(calls):
    for game, man in calls:
        result = game.throw_grenade(man, (man.position[0] + 2, man.position[1]), dice=[6], answers=[True])
        assert result.status == "done"


def copies(calls):
    for game, _ in calls:
        game.copy()


def skirmishes(rules, seeds):
    """Ten soldiers a side. Each turn every one moves, then takes an attack picked at random from his legal ones."""
    for seed in seeds:
        game, random = rules.Game(seed), Random(seed)
        armies = [game.add(rules.Army(id)) for id in ("red", "blue")]
        men = [
            game.add(
                rules.Soldier(f"man {n}", army=armies[n % 2], position=(n, n % 2 * 6), weapon=weapon, move_length=4)
            )
            for n, weapon in enumerate(random.choices(WEAPONS, k=20))
        ]

        def umpire(question, random=random):
            return random.choice(question.options)

        for _ in range(TURNS):
            for man in (each for each in men if each.status != "killed"):
                game.move(man, tuple(at + random.randint(-2, 2) for at in man.position))
                if moves := game.legal(man, action="direct fire"):
                    game.perform(random.choice(moves), answers=umpire)
            game.end_turn()


def contenders(rules):
    return {
        "skirmish: direct fire at a structure": (partial(shots, rules), fire),
        "skirmish: grenade among 200 pieces": (partial(crowd, rules, 200), throw),
        "skirmish: grenade among 2,000 pieces": (partial(crowd, rules, 2000), throw),
        "skirmish: copy of 200 pieces": (partial(crowd, rules, 200), copies),
        "random skirmish": (lambda: range(2), partial(skirmishes, rules)),
    }
