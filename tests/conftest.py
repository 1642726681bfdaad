import sys

import pytest


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="leave out the tests that are marked slow")


def pytest_configure(config):
    if config.getoption("quick"):
        config.option.markexpr = "not slow"


@pytest.fixture(scope="session", autouse=True)
def no_real_user_data(tmp_path_factory):
    """No test may read or write the games, taught decks and set-up of whoever runs it, on any system."""
    home = str(tmp_path_factory.mktemp("user"))
    names = ["XDG_DATA_HOME", "XDG_CONFIG_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"]
    with pytest.MonkeyPatch.context() as patch:
        for name in [*names, "HOME"] if sys.platform == "darwin" else names:
            patch.setenv(name, home)
        patch.delenv("INKREF_SETTINGS", raising=False)
        yield
