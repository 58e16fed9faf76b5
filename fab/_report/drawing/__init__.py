"""The drawing that a factory quotes from, as a PDF."""
