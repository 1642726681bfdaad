import pytest

from cards.playing.reader import CardReader


@pytest.fixture(scope="session")
def reader():
    return CardReader()
