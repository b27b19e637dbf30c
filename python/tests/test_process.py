"""What a call does to its process: imports, threads, signals and memory."""

import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import gridpaths as gp

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it needs fork and /proc")


def run(program, *arguments):
    prelude = """
    import sys, numpy as np, gridpaths as gp
    sparse = np.random.default_rng(1).random((1000, 1000)) < 1e-3
    def status(name):
        return 1024 * int(open("/proc/self/status").read().split(name + ":")[1].split()[0])
    """
    text = textwrap.dedent(prelude) + textwrap.dedent(program)
    subprocess.run([sys.executable, "-c", text, *arguments], check=True, timeout=120)


def test_only_numpy_is_imported():
    run("gp.safest(sparse); assert not {'xarray', 'dask', 'scipy'} & set(sys.modules)")


@on_linux
def test_a_forked_child_can_work(tmp_path):
    run(
        """
    from multiprocessing import get_context
    np.save(sys.argv[1], sparse.astype(float))
    def work():
        gp.field(np.ma.masked_array(sparse, sparse[::-1]))
        gp.read(sys.argv[1]).walls
    work()
    child = get_context("fork").Process(target=work, daemon=True)
    child.start()
    child.join(60)
    assert child.exitcode == 0
    """,
        tmp_path / "map.npy",
    )


@on_linux
def test_ctrl_c_stops_the_work_and_the_next_call_is_whole():
    run("""
    import signal
    rates = np.random.default_rng(1).uniform(1, 9, (4000, 4000)).astype("f4")
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, 0.1)
    before = status("VmHWM")
    try:
        gp.surface(rates, moves=16, threads=1)
    except KeyboardInterrupt:
        assert status("VmHWM") - before < 8 * rates.size, "it ran to its end"
    else:
        raise AssertionError("it was not stopped")
    assert gp.surface(rates[:600, :600], threads=1).max() < np.inf
    """)


@on_linux
def test_a_field_copies_neither_its_input_nor_its_output():
    run("""
    cropped = np.tile(sparse.astype("f4"), (5, 5))[1:-1, 1:-1]
    before = status("VmRSS")
    gp.field(cropped, metric="euclidean", threads=2)
    assert status("VmHWM") - before < 6 * cropped.size
    """)


@on_linux
def test_a_lack_of_memory_is_a_memory_error():
    run("""
    import resource
    big = np.zeros((12000, 12000), "u1")
    gp.field(sparse, threads=1)
    resource.setrlimit(resource.RLIMIT_AS, (status("VmSize") + (1 << 29),) * 2)
    try:
        gp.surface(big, threads=1)
    except MemoryError:
        sys.exit()
    raise AssertionError("there was no error")
    """)


def test_calls_from_many_threads_agree():
    rates = np.random.default_rng(1).uniform(1, 9, (600, 600))
    with ThreadPoolExecutor(3) as pool:
        surfaces = list(pool.map(lambda count: gp.surface(rates, threads=count), [1, 2, 7, None]))
    assert all(np.array_equal(surface, surfaces[0]) for surface in surfaces)


@on_linux
def test_many_starts_and_many_routes_run_out_of_memory_and_do_not_abort():
    run("""
    import resource
    planner, starts = gp.Planner(np.zeros((8, 8))), np.argwhere(~sparse).repeat(4, axis=0)
    pairs = np.zeros((2_000_000, 4), int)
    gp.field(sparse)
    resource.setrlimit(resource.RLIMIT_AS, (status("VmSize") + (100 << 20),) * 2)
    for call in (lambda: gp.surface(sparse, starts), lambda: planner.routes(pairs)):
        try:
            call()
        except MemoryError:
            continue
        raise AssertionError("there was no error")
    """)


@on_linux
def test_a_child_that_is_forked_during_a_planners_call_can_use_it():
    run("""
    import threading, time
    from multiprocessing import get_context
    planner = gp.Planner(np.zeros((1000, 1000)), costs=1 + sparse, moves=16)
    worker = threading.Thread(target=lambda: [planner.surface((0, 0)) for _ in range(5)])
    worker.start()
    time.sleep(0.02)
    child = get_context("fork").Process(target=planner.route, daemon=True)
    child.start()
    child.join(60)
    worker.join()
    assert child.exitcode == 0
    """)
