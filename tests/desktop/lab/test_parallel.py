import os
import time
from functools import partial

from animat_desktop.lab import parallel


def test_jobs_that_were_thought_brief_move_to_other_cores_once_they_prove_long(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1}, raising=False)
    jobs = [os.getpid, partial(time.sleep, parallel.BRIEF_S), os.getpid, os.getpid]
    first, _, *later = parallel.run_all(jobs, "jobs", brief=True)
    assert first == os.getpid() and len(later) == 2 and first not in later
