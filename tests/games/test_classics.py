"""Four games with known answers, played through their seats. A move is one option."""

import json
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product

import pytest

from ruledsl.python.loading import load
from tests.support import ROOT, compiled


@cache
def classic(name):
    return compiled((ROOT / "tests/games/classics" / f"{name}.rules").read_text(encoding="utf-8"))


def new_game(name, seed=0):
    return load(classic(name).resolver).Game.from_scenario(seed=seed, history=False)


def options(game):
    (player,) = game.waiting
    return game.seat(player).options()


def after(game, option):
    child = game.copy(history=False)
    assert child.seat(child.waiting[0]).choose(option.to_dict())["status"] == "done"
    return child


def position(game):
    saved = game.to_dict()
    pieces = sorted(json.dumps(each) for each in saved["pieces"].values())
    return json.dumps([pieces, saved.get("places"), game.side], sort_keys=True)


def lines_of_play(game, depth):
    """How many there are of each length. Lines that come to the same position are followed once."""
    level, counts = [(game, 1)], []
    for length in range(1, depth + 1):
        counts.append(sum(lines * len(options(each)) for each, lines in level if not each.over))
        following = {}
        for each, lines in level if length < depth else ():
            for child in (after(each, option) for option in (() if each.over else options(each))):
                following.setdefault(position(child), [child, 0])[1] += lines
        level = following.values()
    return counts


def test_tic_tac_toe_has_its_known_games_and_chances():
    known = {}

    def endings(game):
        """By the winners: the number of games from here, and their chance under random play."""
        if game.over:
            return Counter({game.winners: 1}), Counter({game.winners: Fraction(1)})
        if (key := position(game)) not in known:
            below = [endings(after(game, option)) for option in options(game)]
            chances = sum((chances for _, chances in below), Counter())
            known[key] = (
                sum((games for games, _ in below), Counter()),
                Counter({winners: chance / len(below) for winners, chance in chances.items()}),
            )
        return known[key]

    games, chances = endings(new_game("tic_tac_toe"))
    assert games == {("crosses",): 131_184, ("noughts",): 77_904, (): 46_080}
    assert chances == {("crosses",): Fraction(737, 1260), ("noughts",): Fraction(121, 420), (): Fraction(8, 63)}


def test_four_in_a_row_has_its_known_lines_of_play():
    assert lines_of_play(new_game("four_in_a_row"), 6) == [7, 49, 343, 2_401, 16_807, 117_649]


@pytest.mark.parametrize(
    ("files", "winners"),
    [
        ("1212121", ("red",)),
        ("1122443", ("red",)),  # the last disc fills a gap
        ("12233434474", ("red",)),
        ("776655334", ("red",)),
        ("7766553", ()),
        ("71727364", ("yellow",)),
    ],
)
def test_four_in_a_row_is_won_along_any_line(files, winners):
    game = new_game("four_in_a_row")
    for file in files:
        assert game.drop(int(file)).status == "done"
    assert game.winners == winners and game.over == bool(winners)


def test_breakthrough_has_its_known_lines_of_play():
    assert lines_of_play(new_game("breakthrough"), 4) == [16, 256, 4_308, 71_478]


@cache
def kuhn_trees():
    """One for each deal. A decision is the side, all that its seat shows, and what follows each option."""

    def tree(game, history):
        if game.over:
            return game.purse_of("opener").winnings
        seen = json.dumps([history, game.seat(game.side).view()["pieces"]], sort_keys=True)
        return (
            game.side,
            seen,
            {each.action: tree(after(game, each), [*history, each.action]) for each in options(game)},
        )

    module = load(classic("kuhn_poker").resolver)
    games = (module.Game.from_scenario(seed=seed) for seed in range(60))
    deals = {tuple(game.piece(card).holder for card in ("jack", "queen", "king")): game for game in games}
    assert len(deals) == 6
    return [tree(game, []) for game in deals.values()]


def worth(plan):
    """To the opener. `plan` gives the chance of each option, from the side, what it sees, and the options."""

    def of(node):
        if isinstance(node, int):
            return node
        side, seen, below = node
        return sum(chance * of(below[action]) for action, chance in plan(side, seen, list(below)).items())

    return sum(map(of, kuhn_trees())) / Fraction(6)


def test_kuhn_poker_is_worth_an_eighth_with_random_play():
    assert worth(lambda side, seen, actions: dict.fromkeys(actions, Fraction(1, len(actions)))) == Fraction(1, 8)


@pytest.mark.parametrize(("free", "best"), [("opener", max), ("dealer", min)])
def test_kuhn_poker_is_worth_minus_an_eighteenth(free, best):
    """Against the other side's textbook play, no plan made from what a seat shows does better, and one does as well."""
    third = Fraction(1, 3)
    raising = {
        ("opener", "bet"): {"jack": 0, "queen": 0, "king": 0},
        ("opener", "call"): {"jack": 0, "queen": third, "king": 1},
        ("dealer", "bet"): {"jack": third, "queen": 0, "king": 1},
        ("dealer", "call"): {"jack": 0, "queen": third, "king": 1},
    }
    decisions, pending = {}, list(kuhn_trees())
    for node in pending:
        if not isinstance(node, int):
            decisions |= {node[1]: list(node[2])} if node[0] == free else {}
            pending += node[2].values()
    assert len(decisions) == 6

    def plan_with(chosen):
        def plan(side, seen, actions):
            if side == free:
                return {chosen[seen]: 1}
            bold, meek = ("bet", "check") if "bet" in actions else ("call", "fold")
            (chance,) = (chance for card, chance in raising[side, bold].items() if card in seen)
            return {bold: chance, meek: 1 - chance}

        return plan

    plans = (dict(zip(decisions, picks, strict=True)) for picks in product(*decisions.values()))
    assert best(worth(plan_with(each)) for each in plans) == Fraction(-1, 18)
