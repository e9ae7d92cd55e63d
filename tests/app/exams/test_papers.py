import msgspec
from hypothesis import given
from hypothesis import strategies as st

from rung.app.common.errors import RungError
from rung.app.exams.papers import Submission, load

SUBMISSION = msgspec.json.encode(Submission("s", "t", ["a"], build="b", title="T"))


@given(st.integers(0, len(SUBMISSION)), st.integers(0, 9), st.binary(max_size=6))
def test_any_damage_to_a_submission_is_a_message_about_that_file(tmp_path_factory, at, cut, junk):
    path = tmp_path_factory.getbasetemp() / "submission"
    path.write_bytes(SUBMISSION[:at] + junk + SUBMISSION[at + cut :])
    try:
        assert isinstance(load(path, Submission).answers, list)
    except RungError as error:
        assert str(error).startswith(str(path))
