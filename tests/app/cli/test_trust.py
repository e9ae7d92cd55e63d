from rung.app.sandbox.workers import Workers


def test_where_code_cannot_be_confined_it_runs_only_once_trusted(rung, deck, monkeypatch):
    monkeypatch.setattr(Workers.__init__, "__defaults__", ((), None, False))
    assert rung("doctor").status == 1
    for command in (["try", deck, "p"], ["check", deck]):
        result = rung(*command)
        assert result.status == 2 and "rung trust" in result.err
    assert (
        rung("try", deck, "p", "--trust").status
        == rung("try", "regression", "odds-step").status
        == 0
    )
    rung("trust", deck)
    assert rung("try", deck, "p").status == 0
    rung("trust", deck, "--revoke")
    assert rung("try", deck, "p").status == 2
