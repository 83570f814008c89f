"""The compiler's own class decorators, held to those of attrs."""

from concurrent.futures import ThreadPoolExecutor
from copy import copy
from itertools import product

import attrs
import pytest

from ruledsl import classes


def family(frozen, define):
    @frozen
    class Node:
        place: int = attrs.field(eq=False, repr=False)

    @frozen
    class Name(Node):
        text: str = attrs.field(eq=str.lower)

    @frozen
    class Pair(Node):
        left: int
        right: tuple = ()

    @frozen
    class Twin(Pair):
        pass

    @frozen(eq=False)
    class Unique:
        size: int

    @define
    class Basket:
        _items: list = attrs.Factory(list)

    return Node, Name, Pair, Twin, Unique, Basket


def samples(decorators):
    node, name, pair, twin, unique, basket = family(decorators.frozen, decorators.define)
    hashed = [twin(0, 1), node(0), node(1), name(0, "a"), name(1, "A"), name(0, "b"), pair(0, 1), pair(1, 1, ())]
    return [*hashed, pair(0, 1, (2,)), unique(1), unique(1)], [basket(), basket(items=[]), basket([1])]


def test_records_compare_hash_and_print_as_attrs_has_them():
    (ours, loose), (theirs, also_loose) = samples(classes), samples(attrs)
    assert [a == b for a, b in product(ours + loose, repeat=2)] == [
        a == b for a, b in product(theirs + also_loose, repeat=2)
    ]
    assert len(set(ours)) == len(set(theirs)) == 8
    assert list(map(repr, ours + loose)) == list(map(repr, theirs + also_loose))
    with pytest.raises(TypeError, match="unhashable"):
        hash(loose[0])


def test_a_class_has_its_fields_before_it_has_an_instance():
    _, _, pair, twin, *_ = family(classes.frozen, classes.define)
    assert [each.name for each in attrs.fields(twin)] == ["place", "left", "right"]
    match attrs.evolve(copy(twin(0, 1)), right=(2,)):
        case pair(_, left, right):
            assert (left, right) == (1, (2,))
        case other:
            pytest.fail(repr(other))


def test_threads_may_be_the_first_to_use_a_class_together():
    for _ in range(20):
        twin = family(classes.frozen, classes.define)[3]
        with ThreadPoolExecutor(4) as pool:
            assert len(set(pool.map(twin, range(8), [1] * 8))) == 1
