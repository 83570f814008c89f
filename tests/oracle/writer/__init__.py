"""Writes whole rulesets as source text. Every phrase is built for the sort that its place needs, so all are valid."""
