"""The patterns that cut a source into tokens."""

import re

from ruledsl.syntax import tokens


def test_no_pattern_needs_a_later_python_than_the_package_does():
    """Python 3.11.2, which Debian 12 has, would take `ship's` for one word."""
    found = [*vars(tokens).values(), *tokens._QUOTATION.values()]
    patterns = [each.pattern for each in found if isinstance(each, re.Pattern)]
    assert patterns and [each for each in patterns if ")*+" in each] == []
