"""PNG, JPEG and WebP pictures, traced to outlines."""
