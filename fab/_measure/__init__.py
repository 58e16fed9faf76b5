"""Reads what is known of a real die: its model, its calliper readings or a log of its rolls."""
