"""What borders and patterns look like, as flat areas on a face."""
