import pytest


@pytest.fixture
def pose(ask):
    """A deck's last card as a question, in a course that has the deck's files."""
    return lambda deck, index=-1: ask(
        deck.entries[index].text,
        files={name: data.decode() for name, data in deck.files.items() if ".png" not in name},
    )
