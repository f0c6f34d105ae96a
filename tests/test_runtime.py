import subprocess
import sys

import pytest

from pukeko.toolkit.kernels import kernel


def test_a_kernel_runs_where_it_cannot_be_cached():
    # Like a read-only install without a home folder, this gives numba no place to write.
    names = {}
    exec("def double(x): return 2 * x", names)
    assert kernel(names["double"])(21) == 42


# One thread asks for the loader's lock while it holds the interpreter's, as an import does.
BESIDE_THE_LOADER = """
import ctypes, sys, threading, numpy
from pukeko.core.threads import library_threads

libc = ctypes.PyDLL(None)
def load():
    while True:
        libc.dl_iterate_phdr(libc.getpid, None)

sys.setswitchinterval(1e-5)
threading.Thread(target=load, daemon=True).start()
for number in range(30):
    sys.modules[f"imported_{number}"] = sys
    with library_threads(1) as limits:
        assert limits.get_original_num_threads()["blas"]
"""


@pytest.mark.skipif(sys.platform != "linux", reason="Other loaders have no such lock.")
def test_looking_for_libraries_cannot_deadlock_with_another_thread():
    subprocess.run([sys.executable, "-c", BESIDE_THE_LOADER], check=True, timeout=60)
