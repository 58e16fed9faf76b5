"""Recovers the unmarked, sharp solid behind a die's mesh, and says which shape it is."""
