"""The Mesa classroom, and the settings that fill it.

The two modules that read files are imported on first use, since pydantic and Lark are slow to load.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
