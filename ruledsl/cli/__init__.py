"""The command line: the only part that reads users' files or prints."""
