import pytest

from rung.app.common.errors import RungError
from rung.app.exams.roster import Student, read_roster
from tests.support import write_files
from tests.workbook_fixture import write_workbook


def students_in(path):
    roster = read_roster(path)
    assert roster.warnings == []
    return roster.students


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffID;Name\r\n007;Ada, L\r\n\r\n;\r\n12;Zoë\r\n",
        'Class of 2027,,\n\n id , name,\n007,"Ada, L",\n12,Zoe\u0308',
        "sep=;\nname;id\nAda, L;007\nZoë;12\n",
        "id\tFirst name\tSurname\n007\tAda,\tL\n12\tZoë\t\n",
    ],
)
def test_a_roster_as_spreadsheets_save_it(tmp_path, text):
    students = students_in(write_files(tmp_path, {"r": text}) / "r")
    assert [(s.id, s.name) for s in students] == [("007", "Ada, L"), ("12", "Zoë")]


def test_a_canvas_export_keeps_canvass_own_ids(tmp_path):
    text = "Student,ID,SIS User ID,SIS Login ID,Section\n  Points Possible,,,,\nAda,55,007,ada,S1"
    assert students_in(write_files(tmp_path, {"r": text}) / "r") == [
        Student("55", "Ada", "S1", "55", "007", "ada")
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name\nAda", 'no column is headed "id"'),
        ("id,name\n1,a\n1,b", "also on line 2"),
        ("id,name\n,a", "line 2 has no id"),
        ("name,id\nAda, L,1", "more cells"),
        ('id,name\n1,"Ada\n2,Bo', "quote left open"),
        ("id\n1.2E+11", "lost digits"),
        ("id\n", "no students"),
        ("id\né".encode("latin-1"), "not UTF-8"),
    ],
)
def test_a_doubtful_roster_names_the_cause(tmp_path, text, cause):
    with pytest.raises(RungError, match=cause):
        students_in(write_files(tmp_path, {"r": text}) / "r")


@pytest.mark.parametrize("name", ["r.xlsx", "r.ods"])
def test_a_roster_in_a_workbook(tmp_path, name):
    rows = [["Class of 2027"], [None], ["id", "name"], ["007", "Ada, L"], [20270012345, "Zoë"]]
    path = write_workbook(tmp_path / name, {"Notes": [["room", 4]], "Class": rows})
    assert [(s.id, s.name) for s in students_in(path)] == [
        ("007", "Ada, L"),
        ("20270012345", "Zoë"),
    ]
    with pytest.raises(RungError, match="line 6 has no id"):
        students_in(write_workbook(path, {"Class": [*rows, [None, "Bo"]]}))
    with pytest.raises(RungError, match="the sheets A and B"):
        students_in(write_workbook(path, {"A": rows, "B": rows}))


POSSIBLE = "\n    Points Possible,,,,10.00\n"


@pytest.mark.parametrize(
    ("text", "student"),
    [
        (
            f'Student,ID,SIS Login ID,Section,Quiz (7){POSSIBLE}"Noether, E",41,en,A,',
            Student("41", "Noether, E", "A", canvas_id="41", login="en"),
        ),
        (
            f"Student,ID,Section,HW (6),Quiz (7){POSSIBLE}Emmy,41,A,,\n" + '"Student, Test",9,A,,',
            Student("41", "Emmy", "A", canvas_id="41"),
        ),
        (
            "LastName,FirstName,ID,SIS User ID,Quiz (7)\n,,,,Manual Posting (scores hidden)"
            f"{POSSIBLE}Noether,Emmy,41,S1,\nStudent,Test,9,,",
            Student("41", "Emmy Noether", canvas_id="41", sis_id="S1"),
        ),
        (
            "First name,Last name,ID number,Email address\nEmmy,Noether,,e@example.org",
            Student("e@example.org", "Emmy Noether", login="e@example.org", email="e@example.org"),
        ),
        (
            "Email,t@example.org\nUsername,Student ID,Minutes\nen,001,67.5",
            Student("001", sis_id="001", login="en", minutes=68),
        ),
    ],
)
def test_rosters_as_course_sites_export_them(tmp_path, text, student):
    assert students_in(write_files(tmp_path, {"r": text}) / "r") == [student]


@pytest.mark.parametrize("minutes", ["+15", "150%", "-3", "1h"])
def test_extra_time_must_be_a_plain_number(tmp_path, minutes):
    with pytest.raises(RungError, match=r"line 2: .* is not a number of minutes"):
        students_in(write_files(tmp_path, {"r": f"id,minutes\n1,{minutes}"}) / "r")


def test_the_usual_other_headings_for_a_name_and_an_email(tmp_path):
    (path := tmp_path / "r.csv").write_text("Student Name,E-mail Address\nAda,ada@example.org")
    [student] = students_in(path)
    assert (student.id, student.name) == ("ada@example.org", "Ada")


@pytest.mark.parametrize(
    ("text", "left_out"),
    [
        ("id,name,score\n1,Ada,4\n2,Bo,6\nTotal,,10\nAVERAGE:,,5.0", ["Total", "AVERAGE:"]),
        ("id,name,minutes\n1,Ada,\n2,Bo,\n,Class average,#DIV/0!", ["Class average"]),
        ("name,id\nAda,1\nBo,2\nTotal students,2", ["Total students"]),
        ("id,name\n1,Ada\n2,Bo\nTotal,2 students", ["Total"]),
        ("id,name\n1,Ada\n2,Bo\nTotal: 2 students", ["Total: 2 students"]),
        ("id,name\n1,Ada\nSubtotal,1\n2,Bo\nSubtotal,1", ["Subtotal", "Subtotal"]),
        ("id;name;score\n1;Ada;1\n2;Bo;2\nMax;;2\n;Min;1\nMean;;1,5 %", ["Max", "Min", "Mean"]),
        ("id\n1\n2\nSumme", ["Summe"]),
    ],
)
def test_a_row_that_sums_up_the_class_is_left_out_and_named(tmp_path, text, left_out):
    roster = read_roster(write_files(tmp_path, {"r": text}) / "r")
    assert [student.id for student in roster.students] == ["1", "2"]
    assert [warning.split('"')[1] for warning in roster.warnings] == left_out


@pytest.mark.parametrize(
    ("text", "last", "warnings"),
    [
        ("id,name\n1,Ada\n2,Max", "2", 0),
        ("id,name\n1,Ada\n2,Total", "2", 0),
        ("id,name\n1,Ada\ntotal,Tom Otal", "total", 1),
        ("id,name\n1,Ada\nmax,王", "max", 1),
        ("name,id\nAda,1\nMin,2", "2", 1),
        ("id\nada\nmax", "max", 1),
        ("id,name\n1,Ada\nYhteensä,\nKeskiarvo,", "Yhteensä", 2),
        ("id,name\nada,Ada\nmax,Max Born", "max", 0),
    ],
)
def test_a_row_that_may_be_a_student_is_one(tmp_path, text, last, warnings):
    roster = read_roster(write_files(tmp_path, {"r": text}) / "r")
    assert (roster.students[1].id, len(roster.warnings)) == (last, warnings)


@pytest.mark.parametrize("name", ["Mutedza", "Max"])
def test_a_student_with_no_id_is_never_passed_over(tmp_path, name):
    with pytest.raises(RungError, match="line 3 has no id"):
        read_roster(write_files(tmp_path, {"r": f"id,name\n1,Ada\n,{name}"}) / "r")


def test_a_total_gets_no_paper(exam, rung):
    exam.roster.write_text(exam.roster.read_text() + "Total,4\n")
    built = rung(*exam.build, "--json")
    assert built.json == {"papers": 0} and 'line 6, "Total", is left out' in built.err
