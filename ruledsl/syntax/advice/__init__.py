"""What to write instead, for the slips that authors often make."""
