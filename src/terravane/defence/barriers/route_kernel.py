"""The cheapest way over a lattice, where each straight run costs extra."""

import cython

if not cython.compiled:
    raise ImportError("Terravane's kernels are not compiled. Install it with pip.")


def improve(
    steps: cython.const[cython.double][:, :],
    costs: cython.double[:, :],
    numbers: cython.const[cython.int][:, :],
    run_starts: cython.int[:, :],
    run_cost: cython.double,
) -> bool:
    """Tries one more run along every line, both ways, and says whether any point got cheaper.

    `steps[line, n]` is the cost between points `n` and `n + 1`. A point that gets cheaper has the
    number of the point where its last run began put in `run_starts`.
    """
    line: cython.Py_ssize_t
    count: cython.Py_ssize_t = costs.shape[1]
    walked: cython.Py_ssize_t
    point: cython.Py_ssize_t
    forward: cython.int
    start: cython.int = 0
    cost: cython.double
    improved: cython.bint = False
    for line in range(costs.shape[0]):
        for forward in range(2):
            cost = 1e300
            for walked in range(count):
                point = walked if forward else count - 1 - walked
                if walked:
                    cost += steps[line, point - forward]
                if cost < costs[line, point]:
                    costs[line, point], run_starts[line, point] = cost, start
                    improved = True
                elif costs[line, point] + run_cost < cost:
                    cost, start = costs[line, point] + run_cost, numbers[line, point]
    return improved
