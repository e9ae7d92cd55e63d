from tests.support import fence, lesson


def test_a_listing_saved_later_runs_in_plain_mode(study, rung, opened, typing):
    study(lesson("## A", fence("python", "print(1)")))
    typing("", ":edit", lambda: opened().write_text("print(6 * 7)"), ":run")
    assert "42" in rung("learn", "one", "--plain").out
