import pytest

from support.brokers import Broker
from support.soak import FAULTS, SAVED_WITHIN_S, soak


@pytest.mark.parametrize("lesson", ["condition", "walls"])
def test_random_faults_leave_no_motor_running_lose_no_learning_and_teach_nothing(lesson, tmp_path):
    with Broker("mosquitto", tmp_path) as broker:
        outcome = soak(lesson, seconds=300, every_s=10, broker=broker, seed=1)
    assert min(outcome.faults[fault] for fault in FAULTS) >= 2 and outcome.lessons > 3
    assert outcome.left_running == outcome.unrecovered == 0
    assert outcome.taught_by_faults == outcome.false_facts == 0
    assert outcome.most_lost_s <= SAVED_WITHIN_S
