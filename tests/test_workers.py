import multiprocessing
import os

from vedette.workers import spread


class EndsAWorker(int):
    def __reduce__(self):
        return os._exit, (1,)


def test_results_come_in_order_even_if_a_worker_dies():
    assert list(spread(abs, [-1, -2, -3], 2)) == [1, 2, 3]
    assert list(spread(abs, [-1, EndsAWorker(-2), -3], 2)) == [1, 2, 3]
    for worker in multiprocessing.active_children():
        worker.join(30)
    assert multiprocessing.active_children() == []
