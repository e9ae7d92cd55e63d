from rung.app.study.drafts import Draft


def test_a_draft_is_not_cleared_over_a_later_save(home):
    draft = Draft(home, "c", "python")
    draft.save("submitted")
    draft.path.write_text("saved since")
    draft.clear()
    assert draft.read() == "saved since"
