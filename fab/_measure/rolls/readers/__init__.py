"""One reader for each form of roll log. Each returns the log of each die, or declines with an empty list."""
