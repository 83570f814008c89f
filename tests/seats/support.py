"""What the tests of seats share."""

import json
from functools import cache

from tests.support import resolver

rules = cache(resolver)


def wire(data):
    """`data` as it arrives over a network."""
    return json.loads(json.dumps(data))


def offered(seat):
    return [option.to_dict() for option in seat.options()]


def listed(seat, action):
    """The arguments of each option for one action."""
    return [tuple(option.args.values()) for option in seat.options() if option.action == action]


def option(seat, action, *args):
    (found,) = (each for each in seat.options() if each.action == action and tuple(each.args.values()) == args)
    return found


def take(seat, action, *args):
    return seat.choose(option(seat, action, *args))


def answer(seat, given):
    (found,) = (each for each in seat.options() if each.step == "answer" and each.answer == given)
    return seat.choose(found)


def faces(reply):
    return [face for entry in reply["news"] for roll in entry["rolls"] for face in roll["faces"]]
