"""A paper that is open in two windows at once."""

import pytest

from rung.app.common.errors import RungError
from rung.app.exams.papers import Submission, load


def saved(sitting):
    return load(sitting.path, Submission)


def test_an_idle_window_cannot_overwrite_what_was_handed_in(window):
    idle, used = window(), window()
    idle.start()
    used.start()
    used.answer(0, "42")
    used.finish()
    for write in (idle.save, idle.finish, lambda: idle.flag(0), lambda: idle.answer(1, "0")):
        with pytest.raises(RungError, match="another window"):
            write()
    idle.start()
    idle.answer(0, "too late")
    assert saved(idle).finished and saved(idle).answers == ["42", "", "", ""]


def test_a_window_goes_on_from_whatever_the_last_one_saved(window):
    opened_early, crashed = window(), window()
    crashed.start()
    crashed.submission.seconds_used = 30
    crashed.answer(0, "42")
    opened_early.start()
    opened_early.answer(3, "words")
    assert saved(crashed).answers == ["42", "", "", "words"] and opened_early.seconds_left <= 30
