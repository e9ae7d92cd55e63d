def test_gradebooks_keep_text_as_text(exam):
    exam.sit("../x")
    exam.mark()
    canvas = exam.table("canvas")
    assert canvas[0] == ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Midterm"]
    assert canvas[1:3] == [["Ada", "", "007", "", "", ""], ["'=cmd()", "", "../x", "", "", "7.0"]]
    assert exam.table("moodle")[:3] == [["ID number", "Midterm"], ["007", ""], ["../x", "7.0"]]
