import pytest

from rung.content.parsing.manifest import read_manifest
from tests.support import write_files


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ('id = "a/b"', "without"),
        ("\ntitle = oops", "course.toml:2: this is not TOML"),
        ('requires = "numpy"', "takes a list"),
        ('requires = ["x @ https://example.com/x.whl"]', "takes a list"),
        ('titel = "x"', 'did you mean "title"'),
    ],
)
def test_a_broken_manifest_is_reported(tmp_path, toml, message):
    [problem] = read_manifest(write_files(tmp_path, {"course.toml": toml})).problems
    assert message in str(problem)
