"""`ruledsl play`: an interactive umpire for players, and a JSON-lines interface for programs."""
