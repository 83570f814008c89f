"""A slow, obvious interpreter of the checked ruleset. It shares no code with the resolver, and so can judge it.

An action is one pure attempt on a copy of the state. The attempt stops at the first thing that it has not been told,
and the caller tries again from the start with that answer added.
"""
