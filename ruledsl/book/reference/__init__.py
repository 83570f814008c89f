"""The quick reference sheet. `sheet` gathers its sections, which `formulas`, `conditions` and `effects` word."""
