from tests.printing.conftest import run  # noqa: F401
