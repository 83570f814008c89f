"""An umpire for the table, and one for programs."""
