import pytest

from rung.app.collection.line_merge import merge_lines


@pytest.mark.parametrize(
    ("ours", "theirs", "merged", "clashed"),
    [
        ("A b c d", "a b c D e", "A b c D e", False),
        ("new a b c d", "a b d", "new a b d", False),
        ("a B c d", "a B c d", "a B c d", False),
        ("a mine c d", "a theirs c D", "a mine c D", True),
        ("a d", "a b new c d", "a d", True),
    ],
)
def test_two_sets_of_changes_are_joined(ours, theirs, merged, clashed):
    texts = [text.replace(" ", "\n").encode() for text in ("a b c d", ours, theirs, merged)]
    assert merge_lines(*texts[:3]) == (texts[3], clashed)
