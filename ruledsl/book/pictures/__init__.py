"""Pictures drawn from the rules. `figures` decides what to draw and in what words; the other modules only draw."""
