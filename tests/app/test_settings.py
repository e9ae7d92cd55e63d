from random import Random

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
        ('[keys]\nflag = "f8"\nrun = "f8"', "both run and flag"),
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


@pytest.mark.parametrize(
    ("chosen", "action", "keys"),
    [
        ('hint = "ctrl+b"', "undo", "u,f8,ctrl+g"),
        ('hint = "ctrl+b"', "previous", "ctrl+b,ctrl+p"),
        ('hint = "?"', "help", "f12,f1"),
        ('run = "ctrl+t"\nhint = "h"', "flag", "f8"),
        ('flag = "f8"\nhint = "f8"', "flag", "f8"),
    ],
)
def test_a_default_gives_way_to_a_key_chosen_on_its_screen(home, chosen, action, keys):
    settings = read_settings(write_files(home, {"settings.toml": f"[keys]\n{chosen}"}))
    assert settings.keys[action] == keys


def test_any_keys_that_version_0_2_accepted_are_kept(home):
    actions = "knew_it missed dont_know hint skip undo override edit run submit editor confidence"
    pool = [*"ynhsuoel?", "enter", *(f"f{n}" for n in range(1, 13))]
    pool += [f"ctrl+{letter}" for letter in "bglnoprst"]
    for seed in range(200):
        chosen = dict(zip(actions.split(), Random(seed).sample(pool, 12), strict=True))
        lines = [f'{action} = "{key}"' for action, key in chosen.items()]
        write_files(home, {"settings.toml": "\n".join(["[keys]", *lines])})
        keys = read_settings(home).keys
        assert chosen.items() <= keys.items() and all(keys.values())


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
