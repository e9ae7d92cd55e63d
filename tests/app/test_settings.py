import pytest

from rung.app.collection.collection import Collection
from rung.app.common.errors import RungError
from rung.app.settings import TEMPLATE, Settings, read_settings
from tests.pilot import running
from tests.support import (
    recall,
    write_files,
)


def test_the_template_is_the_defaults(home):
    uncommented = "\n".join(
        line.removeprefix("# ") if " = " in line else line for line in TEMPLATE.split("\n")
    )
    settings = read_settings(write_files(home, {"settings.toml": "\ufeff" + uncommented}))
    assert settings[:3] == Settings()[:3]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("new_per_dy = 5", 'did you mean "new_per_day"'),
        ('[keys]\nmissed = "y"', "both knew_it and missed"),
        ('[keys]\nhint = "ctlr+t"', "is not a key"),
        ("new_per_day = 99999999999999999999", "whole number"),
        ("new_per_day = -1", "whole number"),
        ('day_start = "25:00"', "time of day"),
        ("\ntheme = dark", "line 2"),
        ("[scheduler]\na = [3, 1]", "rising gaps"),
        ('[keys]\nhnt = "g"', 'did you mean "hint"'),
    ],
)
def test_a_bad_setting_names_the_cause(home, text, cause):
    with pytest.raises(RungError, match=cause):
        read_settings(write_files(home, {"settings.toml": text}))


async def test_settings_change_limits_the_day_and_keys(study, home, clock, loader):
    study(recall("a") + recall("b"))
    write_files(
        home, {"settings.toml": 'new_per_day = 1\nday_start = "13:30"\n[keys]\nknew_it = "j"'}
    )
    with Collection(home, clock) as collection:
        assert collection.today == clock().toordinal() - 1
        async with running(collection, loader, lambda app: app.review()) as learner:
            await learner.press("space")
            await learner.sees("j Knew it", "0/1")
            await learner.press("j")
            await learner.sees("Summary")
