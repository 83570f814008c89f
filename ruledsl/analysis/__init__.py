"""What can be learnt of rules without playing them: their contradictions, and how two rulesets differ."""
