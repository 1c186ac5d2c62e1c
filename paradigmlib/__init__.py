"""What language models know about paradigms and syntax: the library behind the book."""

import lazy_loader

__version__ = "0.1.0"

# `__init__.pyi` lists the names. Each is imported when it is first used, so that this stays quick.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
