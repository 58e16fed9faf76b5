"""One reader for each form of roll log. Each accepts a log, or declines it by returning None."""
