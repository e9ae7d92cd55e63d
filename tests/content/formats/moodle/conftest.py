from pathlib import Path
from typing import NamedTuple

import pytest

from rung.content.formats.moodle.bank import read_bank
from rung.content.formats.notes import Skipped
from rung.content.parsing.writing import read_back


class Read(NamedTuple):
    cards: list
    # Why each question, or part of one, was left out.
    reasons: list[str]

    @property
    def card(self):
        [card] = self.cards
        return card


@pytest.fixture
def read(tmp_path):
    def cards_in(text, suffix=".gift"):
        path = Path(tmp_path, f"bank{suffix}")
        path.write_bytes(text.encode())
        deck = read_bank(path)
        found = Read([], [skipped.reason for skipped in deck.skipped])
        for note in deck.notes_of(list(deck.entries)):
            if isinstance(note, Skipped):
                found.reasons.append(note.reason)
            else:
                found.cards.extend(read_back(note.text))
                found.reasons.extend(note.losses)
        return found

    return cards_in
