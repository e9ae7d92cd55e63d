"""What a terminal says of itself, and that none of it is taken for typing."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rung.app.render.pictures.fitting import Graphics
from rung.app.tui.pictures import terminal as module
from rung.app.tui.pictures.terminal import Terminal

CELL = "\x1b[6;20;10t"
XTERM = "\x1b[?1;0;16S" + CELL + "\x1b[?64;1;2;4;6;9;15;16;17;18;21;22;28c"
KITTY = "\x1b_Gi=31;OK\x1b\\" + CELL + "\x1b[?62;c"


@pytest.fixture(autouse=True, scope="module")
def patience():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(module, "_ANSWER_SECONDS", 999)
        yield


def asked():
    terminal = Terminal(lambda query: None, lambda: None)
    terminal.ask()
    return terminal


@pytest.mark.parametrize(
    "reply, graphics",
    [
        (XTERM, Graphics("sixel", 10, 20, 16)),
        (KITTY, Graphics("kitty", 10, 20)),
        ("\x1b_Gi=31;ENOTSUP:no\x1b\\\x1b[?1;3;0S" + CELL + "\x1b[?4;6c", Graphics()),
        ("\x1b[6;0;0t\x1b[?62;4c", Graphics()),
    ],
)
@settings(derandomize=True, deadline=None, database=None, max_examples=40)
@given(cuts=st.sets(st.integers(1, 90)))
def test_however_a_reply_is_cut_up_only_the_keys_come_through(reply, graphics, cuts):
    before, after = "a\x1b[6~\x1b[?2026;2$y", "\x1b[Ab\x1b"
    received, terminal = before + reply + after, asked()
    starts = sorted({0, *(cut for cut in cuts if cut < len(received))})
    pieces = (received[a:b] for a, b in zip(starts, [*starts[1:], None], strict=True))
    assert "".join(map(terminal.typed, pieces)) == before + after
    assert terminal.graphics == graphics


def test_escape_still_arrives_if_the_terminal_never_answers(monkeypatch):
    terminal = asked()
    monkeypatch.setattr(module, "_KEY_AFTER_SECONDS", 999)
    assert terminal.typed("\x1b") + terminal.typed("") == ""
    monkeypatch.setattr(module, "_KEY_AFTER_SECONDS", 0)
    assert terminal.typed("") == "\x1b"
    monkeypatch.setattr(module, "_ANSWER_SECONDS", 0)
    assert asked().typed("\x1b") == "\x1b"
