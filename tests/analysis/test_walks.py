"""On generated sequences of play, the solver's clock goes where the resolver's does, and raises the same moments."""

from random import Random

import pytest
import z3

from ruledsl.analysis.check.context import Context
from ruledsl.analysis.check.proofs import ALL, Prover
from ruledsl.analysis.check.solving import solve
from ruledsl.model.ruleset import END_PHASE
from tests.oracle.effort import SEED, scaled
from tests.support import compiled

SIDES = ("red", "blue", "green")
TESTS = ("A1's beat is 1", "A1's beat < 3", "A1's beat > 0 and active side is not red", "current phase is p1")
MANNERS = (
    "for each side",
    "for each side from blue",
    "for each side from A1's chief",
    "sides alternate until {}",
    "sides alternate from A1's chief until {}",
    "for green",
    "for A1's chief",
    "all sides at once",
    "repeat until {}",
    "if {}",
)
# A digit of the trace tells the moment, and the two after it what that saw of the clock.
NOTING = """
event note (mark: whole number):
  A1's trace = A1's trace * 1000 + mark * 100
  if active side is red -> A1's trace += 10
  if active side is green -> A1's trace += 20
  if active side is blue -> A1's trace += 30
  if current phase is p1 -> A1's trace += 1
  if A1's beat is 3 -> A1's beat = 0
  otherwise -> A1's beat += 1
"""


def generated(random):
    names = []

    def lines(depth):
        for _ in range(random.choice((1, 2))):
            manner = random.choice(MANNERS).format(random.choice(TESTS))
            names.append(name := f"p{len(names) + 2}")
            if depth < 2 and random.random() < 0.4:
                yield f"{'  ' * depth}{name}:"
                yield f"{'  ' * (depth + 1)}{manner}:"
                yield from (f"  {each}" for each in lines(depth + 1))
            else:
                yield f"{'  ' * depth}{manner}: {name}"

    turn = ["  p1", *lines(1)]
    moments = [f"{each} {edge}" for each in (*names, "phase", "turn", "side's turn") for edge in ("starts", "ends")]
    extras = ("", "", "", f", end {random.choice(names)}", ", A1's chief = blue", ", A1's chief = none", ", red wins")
    rules = [
        f"rule r{mark}:\n  when {moment} -> note({mark}){random.choice(extras)}"
        for mark, moment in enumerate(random.sample(moments, 4), 1)
    ]
    return "\n".join(
        [
            'ruleset "Walks"\nsides: red, blue, green\nsquares: A1 to B1, 4 neighbours',
            "  trace: whole number = 0\n  chief: optional side = green",
            f"  beat: 0..3 = 0, reset each {random.choice(names)}",
            "sequence:\n  once, for each side: p0\n  each turn:",
            *(f"  {each}" for each in turn),
            NOTING,
            *rules,
            'scenario "Two":\n  sides: red, green\n  lasts 2 turns\nscenario "All":\n  lasts 3 turns\n',
        ]
    )


def is_state(game, run, time, read):
    """Terms that say that the run is as the game is."""
    space, clock = game.space("A1"), run.world.ruleset.clock
    terms = {each.name: read(each) for each in run.world.attributes}
    yield from (terms["trace"][0] == space.trace, terms["beat"][0] == space.beat, time.turn == game.turn)
    yield terms["chief"][1] == (space.chief is not None)
    yield from [terms["chief"][0] == SIDES.index(space.chief)] if space.chief else ()
    yield from (time.phase == clock.phases.index(game.phase), time.side.present == (game.side is not None))
    yield from [time.side.term == SIDES.index(game.side)] if game.side else ()


def is_place(game, time):
    places = game._SCHEDULE.at(game._state["tick"]).places
    leaf = [path[1:] for path in game._SCHEDULE.whole.paths()].index(tuple(each.stage for each in places))
    yield time.leaf == leaf
    for depth, (stage, place) in enumerate(zip(time.stages.leaves[leaf][-len(places) :], places, strict=True)):
        yield time.go(stage) == place.go
        yield from [time.leads[stage] == game._state.get(f"lead {depth}", 0)] if stage.lead else ()


@pytest.mark.parametrize("number", range(scaled(3)))
def test_the_model_allows_each_step_of_the_resolver_and_mostly_no_other(number):
    random = Random(f"{SEED} {number}")
    made = compiled(generated(random))
    context = Context(made.ruleset, made.phrases, made.first_line, lambda _: None)
    ending = Prover(context).execution(made.ruleset.events[END_PHASE], ALL)
    run, site, steps, sure = ending.run, (z3.IntVal(0),) * 2, 0, 0
    for scenario, title in enumerate(("Two", "All"), 1):
        (game := made.harness.new_game()).set_up(title)
        game.resolve({"action": END_PHASE})
        for _ in range(12):
            if game.over:
                break
            game.suppose("A1", "trace", 0, "place")
            given = [*is_state(game, run, ending.start, lambda each: run.world.attribute(each)(*site))]
            given += [*is_place(game, ending.start), run.world.scenario == scenario, *run.facts, ending.done]
            try:
                game.resolve({"action": END_PHASE})
            except made.harness.module.RuleError:
                break
            after = z3.And(*is_state(game, run, run.time, lambda each: run.read(each, *site)))
            run.world.effort = 0
            is_ruled_out = solve(run.world, [*given, after]).is_impossible
            assert not is_ruled_out, f"{made.source.text}{game.to_dict()}"
            steps, sure = steps + 1, sure + solve(run.world, [*given, z3.Not(after)]).is_impossible
    assert sure >= steps / 2, made.source.text
