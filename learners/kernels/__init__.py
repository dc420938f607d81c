"""The compiled inner loops: forward passes and back-propagation for many small networks.

A kernel is built from this folder alone, and is given everything else as an argument. That is what
lets `running.kernel` know when a cached kernel is out of date.

Numba is slow to import, so write `kernels.forward.forward(...)`: a module is loaded on first use.
"""

from typing import TYPE_CHECKING

import lazy_loader  # type: ignore[import-untyped]

if TYPE_CHECKING:
    from learners.kernels import backprop, forward, replay, running, whitening

__all__ = ["backprop", "forward", "replay", "running", "whitening"]
__getattr__, __dir__, _ = lazy_loader.attach(__name__, submodules=__all__)
