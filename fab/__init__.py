"""Fair physical dice. The names in `__init__.pyi` are the public API; all else is private."""

import lazy_loader

__version__ = "0.1.0"

# Each name loads on first use, so that a command pays only for the libraries it needs.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
