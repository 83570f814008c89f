"""What changes between two rulesets: in print, and in play."""
