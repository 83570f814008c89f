"""How fast a resolver is: `python -m tests.benchmarks.resolver_speed`. It needs the extra `benchmarks`.

Every contender takes the same strikes at the same structures, and must give the same effects. They take turns, in
another order each round. A figure is the median of the rounds, in CPU time and with the garbage collector on.
"""

import gc
import platform
import sys
import time
import tracemalloc
from functools import partial
from importlib.metadata import version
from itertools import cycle, islice
from pathlib import Path
from random import Random
from statistics import median

from ruledsl.python.loading import load
from tests.benchmarks import resolver_rivals as rivals
from tests.benchmarks import resolver_skirmish as skirmish
from tests.support import resolver, rulebook

ROUNDS = 21
SITES = 1000  # of 20 pieces each: two houses and two bunkers, with four soldiers in each
STRIKES = 24  # at each site
SLOW_SITES = 50  # for the contenders that would otherwise take minutes


def rules():
    return resolver(Path(__file__).with_name("structures.rules").read_text(encoding="utf-8"))


def site(number):
    records = {}
    for place, kind in enumerate(("house", "bunker") * 2):
        id = f"structure {number}.{place}"
        records[id] = {"kind": kind}
        records |= {f"{id} soldier {man}": {"kind": "soldier", "shelter": id} for man in range(4)}
    return records


def strikes(number):
    """Half are by weapons that damage any structure, so that every step of both tracks is reached."""
    random = Random(number)
    weapons = (rivals.WEAPONS, sorted(rivals.HEAVY))
    return [(random.choice(weapons[n % 2]), f"structure {number}.{random.randrange(4)}") for n in range(STRIKES)]


def apart(new_game, sites):
    """A game for each site."""
    games = [new_game(site(number)) for number in range(sites)]
    return [(game, weapon, game.piece(id)) for number, game in enumerate(games) for weapon, id in strikes(number)]


def together(new_game, sites):
    game = new_game({id: record for number in range(sites) for id, record in site(number).items()})
    return [(game, weapon, game.piece(id)) for number in range(sites) for weapon, id in strikes(number)]


def typed(calls):
    for game, weapon, target in calls:
        game.strike(weapon, target)


def uncollected(calls):
    gc.disable()
    typed(calls)
    gc.enable()


def tried_first(calls):
    for game, weapon, target in calls:
        game.strike(weapon, target)
        game.undo()
        game.strike(weapon, target)


def explained(calls):
    for game, weapon, target in calls:
        game.strike(weapon, target).explain()


def as_data(calls):
    for game, weapon, target in calls:
        game.resolve({"action": "strike", "args": {"weapon": weapon, "target": target.id}})


def effects(calls):
    results = (game.strike(weapon, target) for game, weapon, target in calls)
    return [[(e.piece.id, e.attribute, e.old, e.new, e.rule) for e in result.effects] for result in results]


def race(contenders):
    """The microseconds of each call, round by round. A contender makes its calls, and then runs them."""
    times = {name: [] for name in contenders}
    for number in range(ROUNDS):
        for name, (make, run) in Random(number).sample(list(contenders.items()), len(contenders)):
            calls = make()
            gc.collect()
            start = time.process_time()
            run(calls)
            times[name].append((time.process_time() - start) / len(calls) * 1e6)
            del calls
    return times


def growth(new_game, actions):
    """The bytes that a game has gained after so many actions. The site is rebuilt after every 48 strikes."""
    game = new_game(site(0))
    pieces = list(game.pieces.values())
    steps = [partial(game.strike, weapon, game.piece(id)) for weapon, id in strikes(0) * 2]
    steps += [
        partial(game.edit, p, **({"status": "fit"} if p.kind == "soldier" else {"hits": 0, "state": "intact"}))
        for p in pieces
    ]
    tracemalloc.start()
    sizes = []
    for count in (10_000, actions):
        for step in islice(cycle(steps), count):
            step()
        gc.collect()
        sizes.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    return sizes[1] - sizes[0]


def main():
    game_class = rules().Game

    def generated(records, history=True):
        return game_class.from_dict({"pieces": records}, history=history)

    by_rules, by_zen = (
        partial(rivals.ByEngine, decide=decision()) for decision in (rivals.rule_engine_decision, rivals.zen_decision)
    )
    expected = effects(apart(rivals.ByHand, SITES))
    assert effects(apart(generated, SITES)) == effects(together(generated, SITES)) == expected
    assert (
        effects(apart(by_rules, SLOW_SITES)) == effects(apart(by_zen, SLOW_SITES)) == expected[: SLOW_SITES * STRIKES]
    )
    full = load(rulebook("skirmish").resolver)
    times = race(
        {
            "by hand": (partial(apart, rivals.ByHand, SITES), typed),
            "typed call": (partial(apart, generated, SITES), typed),
            "typed call among 20,000 pieces": (partial(together, generated, SITES), typed),
            "rule-engine": (partial(apart, by_rules, SLOW_SITES), typed),
            "zen-engine": (partial(apart, by_zen, SLOW_SITES), typed),
            "by hand, collector off": (partial(apart, rivals.ByHand, SITES), uncollected),
            "typed call, collector off": (partial(apart, generated, SITES), uncollected),
            "by hand: do, undo, do": (partial(apart, rivals.ByHand, SITES), tried_first),
            "typed call: do, undo, do": (partial(apart, generated, SITES), tried_first),
            "typed call, explained": (partial(apart, generated, SLOW_SITES), explained),
            "plain-data call": (partial(apart, generated, SLOW_SITES), as_data),
            **skirmish.contenders(full),
        }
    )
    print(
        f"Python {platform.python_version()}, rule-engine {version('rule-engine')}, zen-engine {version('zen-engine')}"
    )
    print(f"{sum(map(len, expected)) / len(expected):.2f} effects a strike\n")
    for name, each in times.items():
        print(f"{name:42}{median(each):10.2f} µs")
    print(f"{'random skirmishes a second':42}{1e6 / median(times['random skirmish']):10.1f}\n")

    def ratio(first, second):
        return median(one / other for one, other in zip(times[first], times[second], strict=True))

    gained = growth(partial(generated, history=False), 1_000_000)
    targets = [
        ("typed call / by hand", ratio("typed call", "by hand"), "at most", 1.5),
        ("zen-engine / typed call", ratio("zen-engine", "typed call"), "at least", 50),
        ("rule-engine / typed call", ratio("rule-engine", "typed call"), "at least", 20),
        ("20,000 pieces / 20 pieces", ratio("typed call among 20,000 pieces", "typed call"), "at most", 1.5),
        ("bytes gained in a million, history off", gained, "at most", 1000),
    ]
    met = [found <= limit if side == "at most" else found >= limit for _, found, side, limit in targets]
    for (name, found, side, limit), is_met in zip(targets, met, strict=True):
        print(f"{name:42}{found:10.2f}    {side} {limit}: {'met' if is_met else 'MISSED'}")
    print(f"{'bytes an action, history on':42}{growth(generated, 100_000) / 100_000:10.0f}")
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
