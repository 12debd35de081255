import os
import time
from functools import partial

import pytest

from animat.errors import AnimatError
from animat.typed_values import read_whole
from animat_desktop.lab.runner import BRIEF_S, on_all_cores


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1}, raising=False)


LONG = partial(time.sleep, 2 * BRIEF_S)


def test_jobs_begin_in_this_process_and_move_to_other_cores_once_they_prove_long():
    first, _, *later = on_all_cores([os.getpid, LONG, os.getpid, os.getpid])
    assert first == os.getpid() and len(later) == 2 and first not in later


@pytest.mark.parametrize(
    ("job", "cause"),
    [
        (partial(read_whole, "A count", "many"), "^A count must be a whole number"),
        (partial(divmod, 1, 0), "(?s)A worker process ended.*ZeroDivisionError"),
    ],
)
def test_an_error_in_another_process_is_told(job, cause):
    with pytest.raises(AnimatError, match=cause):
        list(on_all_cores([LONG, job]))
