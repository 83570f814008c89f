import pytest

from tests.resolver import depot


@pytest.fixture
def rules():
    return depot.rules()


@pytest.fixture
def game():
    return depot.new_game()
