from pukeko.toolkit.kernels import kernel


def test_a_kernel_runs_where_it_cannot_be_cached():
    # Like a read-only install without a home folder, this gives numba no place to write.
    names = {}
    exec("def double(x): return 2 * x", names)
    assert kernel(names["double"])(21) == 42
