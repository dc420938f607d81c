"""A lab for agents that learn to reason about knowledge. `docs/python.md` is the guide.

The public names are listed in `__init__.pyi`. Each is imported when first used, so that a command
or a worker never waits for libraries that it does not need.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
