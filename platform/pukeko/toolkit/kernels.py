"""The one way in which hot loops are compiled."""

import contextlib
from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba.core import event
from numba.cpython.unsafe import numbers

from pukeko.core import monitor

# Unsigned indices spare numba its check for negative ones. Their mixing with `int` is numba's
# affair, so the type checker is not told.
unsigned: Any = np.uint64
signed: Any = np.int64


def _trailing_zeros(word: int) -> int:
    return (int(word) & -int(word)).bit_length() - 1


trailing_zeros: Any = _trailing_zeros if numba.config.DISABLE_JIT else numbers.trailing_zeros


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function on first use, cache it on disk, and let it run beside other threads.

    A kernel may call only kernels in its own file, since the cache overlooks edits elsewhere.
    Each combination of dtypes, layouts and read-only flags is compiled separately.
    """
    compiled = numba.njit(nogil=True, error_model="numpy")(function)
    # numba tries the package's folder, then the user's. If both are read-only, it keeps nothing.
    with contextlib.suppress(RuntimeError):
        if not numba.config.DISABLE_JIT:
            compiled.enable_caching()
    return compiled


class _CompileListener(event.Listener):
    def on_start(self, _: Any) -> None:
        monitor.current().on_compile()

    def on_end(self, _: Any) -> None:
        pass


event.register("numba:compile", _CompileListener())
