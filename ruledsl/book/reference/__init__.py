"""The quick reference sheet. `outline` puts the rules in the order of play, and `sheet` prints them."""
