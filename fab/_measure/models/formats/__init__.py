"""A reader for each kind of model file. None opens anything that a file names."""
