"""How the time of `ruledsl check` grows with the rules: `python -m tests.benchmarks.check_scaling`."""

import time

from tests.support import compiled

HEAD = """ruleset "Large"
kind unit:
  strength: 0..9 = 4
  status: fit < wounded < killed
  position: point
"""
# Ten rules, among them two competing definitions, a guarded division and a pair of reactions that never meet.
BLOCK = """
value reach {n} (unit: unit): length
value bonus {n} (unit: unit) = 0
action attack {n} (unit: unit, foe: unit):
  roll score = d6 + bonus {n}(unit)
  if score / foe's strength > 1 -> blow {n}(foe)
event blow {n} (foe: unit)
rule strong {n}:
  reach {n} = {far}" if unit's strength > {mark}
rule weak {n}:
  reach {n} = 2" if unit's strength <= {mark}
rule range {n}:
  forbid attack {n} if distance(unit, foe) > reach {n}(unit)
rule gone {n}:
  forbid attack {n} if foe's strength is 0
rule hurt {n}:
  forbid attack {n} if unit is wounded
rule grit {n} overrides hurt {n}:
  allow attack {n} if unit's strength > {mark}
rule fresh {n}:
  bonus {n} += 1 if unit is fit
rule cap {n}:
  bonus {n} at most 2
rule first blood {n}:
  when blow {n} if foe is fit -> foe wounded
rule last blood {n}:
  when blow {n} if foe is wounded -> foe killed
"""


def large(rules):
    return HEAD + "".join(BLOCK.format(n=f"x{n}", far=3 + n % 9, mark=n % 8) for n in range(rules // 10))


def seconds(rules):
    start = time.process_time()
    made = compiled(large(rules))
    assert len(made.ruleset.rules) == rules and not made.contradictions()
    return time.process_time() - start


if __name__ == "__main__":
    seconds(10)  # imports
    small, big, again = seconds(200), seconds(2000), seconds(200)
    small = min(small, again)
    print(f"200 rules: {small:.2f} s; 2,000 rules: {big:.2f} s; ratio {big / small:.1f} (target: at most 15)")
