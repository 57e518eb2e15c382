import sys
import threading

import pytest

from terravane import cores


class Unstartable(threading.Thread):
    def start(self):
        raise RuntimeError("can't start new thread")


@pytest.fixture(params=["threads", "browser", "no thread to spare"])
def has_threads(request, monkeypatch):
    monkeypatch.setattr(cores, "HAS_THREADS", request.param != "browser")
    if request.param == "no thread to spare":
        monkeypatch.setattr(cores, "Thread", Unstartable)
    return request.param == "threads"


def test_a_job_runs_once_and_on_a_thread_of_its_own_where_there_are_any(has_threads):
    ran_on = []
    wait = cores.beside(lambda: ran_on.append(threading.get_ident()) or "done")
    assert (wait(), wait()) == ("done", "done")
    assert [each != threading.get_ident() for each in ran_on] == [has_threads]


def test_turns_are_short_only_while_a_job_runs():
    usual = sys.getswitchinterval()
    assert cores.beside(lambda: cores.beside(sys.getswitchinterval)())() < usual
    assert sys.getswitchinterval() == usual


def test_a_failure_comes_to_whoever_waits(has_threads):
    wait = cores.beside(lambda: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        wait()


@pytest.mark.parametrize(("width", "height"), [(0, 0), (1, 1 << 21), (7, 7), (4201, 1200)])
def test_the_halves_hold_every_column_once_and_in_order(has_threads, width, height):
    parts = cores.in_halves(lambda part: range(width)[part], width, height)
    assert [x for part in parts for x in part] == list(range(width))


def test_results_come_in_the_order_of_their_items(has_threads):
    assert cores.on_both_cores(lambda n: sum(range(n)), [100_000, 3, 2]) == [4_999_950_000, 3, 1]
    assert cores.on_both_cores(str, []) == []


def test_a_failing_item_fails_them_all(has_threads):
    with pytest.raises(IndexError):
        cores.on_both_cores([1, 2].__getitem__, [0, 5, 1])
