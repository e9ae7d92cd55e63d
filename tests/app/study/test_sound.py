"""Playing sounds through the system's players."""

from rung.app.study import sound
from rung.app.study.sound import NO_PLAYER, NOT_PLAYED, Speaker
from tests.pictures import install_player
from tests.support import div, wait_until
from tests.systems import needs_posix

# The players here are scripts.
pytestmark = needs_posix


def complaints_on(*paths):
    complaints = []
    speaker = Speaker(complaints.append)
    for path in paths:
        speaker.play([path])
        speaker.wait()
    return complaints


def test_a_missing_or_failing_player_is_said_once(tmp_path, monkeypatch):
    install_player(tmp_path, monkeypatch, "aplay", then="sys.exit(1)")
    paths = [tmp_path / name for name in ("a.mp3", "b.mp3", "c.wav", "d.wav")]
    assert complaints_on(*paths) == [NO_PLAYER, NOT_PLAYED]


def test_the_next_player_is_tried_when_one_fails(tmp_path, monkeypatch):
    failing = "print('Failed to open file', file=sys.stderr)"
    install_player(tmp_path, monkeypatch, "ffplay", then=failing)
    install_player(tmp_path, monkeypatch, "pw-play", then="sys.exit(1)")
    runs = install_player(tmp_path, monkeypatch, "paplay", then="")
    assert complaints_on(tmp_path / "a.ogg") == [] and len(runs()) == 1


def test_powershell_is_never_given_the_name_as_code(tmp_path, monkeypatch):
    monkeypatch.setattr(sound.shutil, "which", lambda name: name == "powershell" and name)
    monkeypatch.setattr(sound.sys, "platform", "win32")
    [command] = sound.commands_for(tmp_path / "$(boom).mp3")
    assert "boom" not in " ".join(command)


def test_plain_mode_plays_on_request(study, rung, typing, tmp_path, monkeypatch):
    runs = install_player(tmp_path, monkeypatch)
    study({"deck.md": div(".recall #a", "![](hund.mp3)", "Answer: dog"), "hund.mp3": b""})
    typing(":play", lambda: wait_until(runs))
    printed = rung("review", "--plain").out
    assert "[sound]" in printed and "hund" not in printed and len(runs()) == 1
