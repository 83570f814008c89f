import pytest

from tests.translation.desk import Desk


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path)


@pytest.fixture(scope="session")
def clean(tmp_path_factory):
    """The Russian book of the unchanged game."""
    return Desk(tmp_path_factory.mktemp("clean")).book()
