"""Playing sounds through whichever player the system has."""

import os
import re
import shutil
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from rung.content.model.links import SOUND_SUFFIXES

NO_PLAYER = "Rung found no player for this sound. Install mpv or ffmpeg to hear it."
NOT_PLAYED = "A sound could not be played. Is there a speaker, and is the file whole?"
# It ends with a status of success whatever happens.
_FFPLAY_FAILED = re.compile(rb"Failed to open file|: Invalid (data found|argument)")
_PATH_VARIABLE = "RUNG_SOUND"
# It gets the path from the environment, since PowerShell would read an argument as code.
_WINDOWS_SCRIPT = (
    "Add-Type -AssemblyName PresentationCore; $p = New-Object Windows.Media.MediaPlayer; "
    f"$p.Open([uri]$env:{_PATH_VARIABLE}); $p.Play(); "
    "for ($n = 0; $n -lt 100 -and -not $p.NaturalDuration.HasTimeSpan; $n++) "
    "{ Start-Sleep -Milliseconds 50 }; "
    "if (-not $p.NaturalDuration.HasTimeSpan) { exit 1 }; "
    "Start-Sleep -Milliseconds ([int]$p.NaturalDuration.TimeSpan.TotalMilliseconds + 200)"
)


class _Player(NamedTuple):
    """A program that plays a file and then ends."""

    program: str
    options: Sequence[str] = ()
    suffixes: tuple[str, ...] = SOUND_SUFFIXES


_SNDFILE = (".wav", ".ogg", ".oga", ".opus", ".flac", ".mp3")
# The first two are told not to follow a playlist that poses as a sound out to the network.
_PLAYERS = (
    _Player("mpv", ("--no-config", "--no-terminal", "--no-video", "--access-references=no")),
    _Player("ffplay", ("-nodisp", "-nostats", "-autoexit", "-protocol_whitelist", "file", "-i")),
    _Player("afplay", (), (".mp3", ".wav", ".flac", ".m4a", ".aac")),
    _Player("mpg123", ("-q",), (".mp3",)),
    _Player("pw-play", (), _SNDFILE),
    _Player("paplay", (), _SNDFILE),
    _Player("ogg123", ("-q",), (".ogg", ".oga", ".spx", ".flac")),
    _Player("aplay", ("-q",), (".wav",)),
)


def commands_for(path: Path) -> list[list[str]]:
    """The ways to play a file here, best first. A full path cannot be taken for an option."""
    commands = [
        [program, *player.options, str(path.absolute())]
        for player in _PLAYERS
        if path.suffix.lower() in player.suffixes and (program := shutil.which(player.program))
    ]
    if sys.platform == "win32" and (shell := shutil.which("powershell")):
        commands.append([shell, "-NoProfile", "-NonInteractive", "-Command", _WINDOWS_SCRIPT])
    return commands


class Speaker:
    """Plays sounds one after another, in the background. It makes each complaint only once."""

    def __init__(self, complain: Callable[[str], object]) -> None:
        self._complain = complain
        self._complaints: set[str] = set()
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        # The thread whose sounds are wanted. Any other one has been stopped.
        self._playing: threading.Thread | None = None

    def play(self, paths: Sequence[Path]) -> None:
        """In place of whatever is playing."""
        self.stop()
        self._playing = threading.Thread(target=self._play_all, args=[paths], daemon=True)
        self._playing.start()

    def stop(self) -> None:
        with self._lock:
            self._playing = None
            if self._process:
                self._process.kill()

    def wait(self) -> None:
        if playing := self._playing:
            playing.join()

    def _play_all(self, paths: Sequence[Path]) -> None:
        for path in paths:
            commands = commands_for(path)
            # A player may be installed and yet not work, as one for another sound server.
            if not any(self._run(command, path) for command in commands):
                complaint = NOT_PLAYED if commands else NO_PLAYER
                if complaint not in self._complaints:
                    self._complaints.add(complaint)
                    self._complain(complaint)

    def _run(self, command: list[str], path: Path) -> bool:
        """False if the player failed, and true if it finished or was stopped."""
        silent, variables = subprocess.DEVNULL, os.environ | {_PATH_VARIABLE: str(path.absolute())}
        with self._lock:
            if self._playing is not threading.current_thread():
                return True
            try:
                process = self._process = subprocess.Popen(
                    command, stdin=silent, stdout=silent, stderr=subprocess.PIPE, env=variables
                )
            except OSError:
                return False
        said = process.communicate()[1]
        has_played = process.returncode == 0 and not _FFPLAY_FAILED.search(said)
        return has_played or self._playing is not threading.current_thread()
