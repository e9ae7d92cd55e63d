"""Each check, against a planted fault."""

import sys

import pytest

from rung.app.authoring import check, script_checks
from rung.app.collection.verification import footer
from tests.support import (
    DOUBLE,
    burn,
    code,
    div,
    exercise,
    fence,
    lesson,
    predict,
    read,
    recall,
    write_files,
)

RANDOM = "n = int(rng.integers(100, 999))\n"
TIED = div(
    ".code #s ordered=true",
    "Q",
    fence("sql reference", "select id from t order by v"),
    fence("python cases", "def cases(rng): yield {'t': {'id': rng.random(2), 'v': [1, 1]}}"),
)


@pytest.fixture
def problems(rung, tmp_path):
    def run(files, *options):
        result = rung("check", write_files(tmp_path / "c", files), "--json", "--seeds", 4, *options)
        found = result.json["problems"]
        assert result.status == bool(found)
        return [f"{p['file'].rpartition('/')[2]}:{p['line']}: {p['message']}" for p in found]

    return run


def test_a_masked_input_is_no_fault_of_the_cases(problems):
    cases = "import numpy as np; yield (np.ma.array(rng.integers(99, size=3), mask=[0, 1, 0]),)"
    assert not problems(code("def f(x): return x.sum()", cases=cases))


PLANTED = {
    "unclosed": ("::: {.recall #a}\nQ\nAnswer: A", "deck.md:1: this card is never closed"),
    "front matter": (
        "---\nx-by: me\nweek: 3\n---\n" + recall("a"),
        'deck.md:3: unknown key "week"',
    ),
    "duplicate": (recall("a") * 2, "deck.md:6: the id #a is already used"),
    "label": (div(".recall #a", "Q", "Answer: A", "Hnt: x"), 'did you mean "Hint:"'),
    "placeholder": (predict("answer = slope = 1", "{{ slop }}"), 'did you mean "slope"'),
    "tight placeholder": (predict("answer = a = 1", "{{a}}"), "a placeholder has spaces"),
    "expression": (lesson(fence("python setup", "a = [1]"), "{{ a[0] }}"), "is one name"),
    "exam draw": ("---\nexam: e\ndraw:\n- {query: x, count: 2}\n---\n" + recall("x"), "too few"),
    "undrawn": ("---\nexam: e\ndraw:\n- {query: x}\n---\n" + recall("x") + recall("y"), "#y"),
    "tight in a lesson": (lesson(fence("python setup", "a = 1"), "{{a}}"), "has spaces"),
    "empty box": (div(".choice #q", "Q", "Choices:\n- [x] a\n- [] b"), "with a space"),
    "blank side": (div(".recall #a", "Q", "Answer: <!-- later -->"), "answer is only a comment"),
    "near cloze": (div(".cloze #z", "{{c1::a}} {{c2:b}}"), "is not a cloze"),
    "swallowed answer": (div(".type #t", "Q", "Answer: a*b*c"), "put it in backticks"),
    "link": (lesson("Text\n\n[x](nowhere.md)"), "deck.md:9: broken link: there is no file"),
    "anchor": (lesson("## Real", "[x](#reel)"), 'did you mean "real"'),
    "escape": (div(".recall #a", "![x](../../x.png)", "Answer: A"), "outside the course"),
    "image": (div(".recall #a", "Q", "Answer: ![x](data/x.png)"), "broken image"),
    "data": (predict("answer = open('data/x.csv').read()"), "FileNotFoundError"),
    "term": (lesson("[odds]{.term}"), 'the glossary has no "odds"'),
    "prerequisite": (lesson("x", more="after: zero"), 'names no lesson: "zero"'),
    "cycle": (
        {"a.md": lesson(more="after: two"), "b.md": lesson(name="two", more="after: one")},
        "prerequisites form a cycle",
    ),
    "lesson id": ({"a.md": lesson(), "b.md": lesson()}, 'b.md:2: the lesson id "one" is taken'),
    "unread file": ({"a.md": "", "b.markdown": recall("b")}, "b.markdown:1: cards here are not"),
    "maths": (div(".recall #a", "Q\n$\\nosuch x$", "Answer: A"), "deck.md:3: this maths cannot"),
    "maths with values": (predict("answer = a = 1", "$\\nosuch {{ a }}$"), "maths cannot"),
    "diagram": (lesson(fence("mermaid", "pie")), "diagram cannot be drawn"),
    "fails": (predict("x = 1\nanswer = 1 / (seed - 2)"), "deck.md:5: the reference script failed"),
    "names the seed": (predict("answer = 1 / (seed - 2)"), "(seed 2)"),
    "warns": (predict("import numpy as np\nnp.log(seed - 3.0)\nanswer = seed"), "RuntimeWarning"),
    "slow": (predict(f"{burn(0.3)}\nanswer = 1", attributes="timeout=1"), "slow"),
    "two results": (predict("import os\nanswer = int.from_bytes(os.urandom(6))"), "two results"),
    "code, two results": (code("import os\ndef f(x): return os.urandom(8)"), "two results"),
    "choice": (predict("answer = 'ab'[seed == 3] * 2", "Q\nChoices:\n- aa\n- b"), "(seed 3)"),
    "given away": (predict(RANDOM + "answer = n", "Say {{ n }}"), "gives the answer away"),
    "given away, with another number": (
        predict(RANDOM + "answer = n", "It is {{ n }} after 20% off. And before?"),
        "gives the answer away",
    ),
    "one part given away": (
        predict(RANDOM + "answer = {'a': 7, 'b': n}", "Take 20 and {{ n }}"),
        "gives the answer away",
    ),
    "fixed number given away": (predict("answer = 15", "Say 15"), "gives the answer away"),
    "word given away": (predict("answer = 'left'", "It leans left"), "gives the answer away"),
    "answer in prompt": (predict("answer = 1", " Why: {{ answer }}"), "gives the answer away"),
    "starter": (code(DOUBLE).replace("    ...", "    return x + x"), "starter already passes"),
    "mistake": (code(DOUBLE, fence('python mistake "m"', "def f(x): return abs(2 * x)")), "tell"),
    "broken mistake": (code(DOUBLE, fence('python mistake "m"', "def f(:")), "never match"),
    "constant": (code(DOUBLE, cases="yield (1,)"), "a constant passes"),
    "incomparable": (code("def f(x): return object()"), "cannot be compared"),
    "tied rows": (TIED, "rows tie"),
    "listing": (lesson(fence("python", "x = 1\nx.nope")), "deck.md:9: the listing script failed"),
    "lesson value": (lesson(fence("python setup", "a = 1"), "Text\n{{ b }}"), "deck.md:12: Name"),
    "no script": (lesson("Text {{ b }}"), "no script in this section sets"),
    "figure's end": (
        lesson(fence("python figure", "fig.plot().hline(1 // fig.slider('n', 0, 9, value=5))")),
        'with "n" at 0',
    ),
}


@pytest.mark.parametrize("name", PLANTED)
def test_a_planted_fault_is_found(problems, name):
    files, message = PLANTED[name]
    found = problems(files)
    assert any(message in problem for problem in found), found


@pytest.mark.parametrize(
    ("reference", "prompt"),
    [
        ("answer = 15", "The median of 12, 15, 19?"),
        ("answer = 12", "The greatest common divisor of 12 and 36?"),
        ("answer = {'median': 15, 'range': 7}", "Describe 12, 15, 19."),
        (RANDOM + "a, c, answer = n - 9, n + 5, n", "The median of {{ a }}, {{ n }} and {{ c }}?"),
        ("answer = 'left'", "Is the skew *left*, *right* or absent?"),
    ],
)
def test_an_answer_that_is_one_of_several_shown_is_fair(problems, reference, prompt):
    assert problems(predict(reference, prompt)) == []


WORDS = "yield (rng.choice(['ant', 'bee', 'cat', 'dog', 'eel'], 6).tolist(),)"


@pytest.mark.parametrize(
    "result",
    [
        "list(set(x))",
        "[len(word) * word for word in {*x}]",
        "' '.join(set(x) - {'ant'})",
        "[*{word[0] for word in x}]",
        "max(set(x), key=x.count)",
        "print(*frozenset(x))",
    ],
)
def test_a_result_that_hangs_on_a_sets_order_is_found(problems, result):
    [problem] = problems(code(f"def f(x): return {result}", cases=WORDS))
    assert "the order of a set" in problem


ANY_ORDER = fence("python check", "def check(a, b, args): return sorted(a) == sorted(b)")


@pytest.mark.parametrize(
    ("result", "extra", "attributes"),
    [
        ("sorted(set(x))", "", 'forbid="lambda"'),
        ("set(x)", "", ""),
        ("{word: x.count(word) for word in set(x)}", "", ""),
        ("sum(ord(word[0]) / 7 for word in set(x))", "", ""),
        ("list(map(len, [set(x), set(x[1:])]))", "", ""),
        ("list(set(x))", ANY_ORDER, ""),
    ],
)
def test_a_set_whose_order_does_not_count_is_fair(problems, result, extra, attributes):
    card = code(f"def f(x): return {result}", extra, cases=WORDS, attributes=attributes)
    assert problems(card) == []


def test_tests_that_hang_on_a_sets_order_are_found(problems):
    tests = """
    from solution import f
    def test_three(): assert f([1, 2, 3, 1]) == [1, 2, 3]
    def test_none(): assert f([]) == []
    """
    scripts = {"starter": "def f(x): ...", "reference": "def f(x): return list(set(x))"}
    [problem] = problems(exercise("", tests=tests, **scripts))
    assert "the order of a set" in problem


def test_a_new_course_has_every_kind_and_no_problems(rung, tmp_path):
    root = tmp_path / "my new course"
    assert rung("new", root).status == 0
    assert rung("check", root).out == "18 cards, no problems.\n"
    assert rung("add", root, "--json").json["course"] == "my-new-course"
    kinds = {card["kind"] for card in rung("cards", "course:my-new-course", "--json").json}
    assert len(kinds) == 8 and rung("learn", "--json").json[-1]["id"] == "my-new-course/averages"
    assert "not an empty folder" in rung("new", root).err


def test_fix_writes_ids_and_changes_no_other_byte(rung, tmp_path):
    before = "\ufeff::: {.recall  tags=a}  \r\nWhat is café?\r\nAnswer: A\r\n:::\r\n\x0c\r\n"
    before += "::: type\nQ\nAnswer: A\n:::"
    path = write_files(tmp_path / "c", before) / "deck.md"
    assert rung("check", path).status == 1 and path.read_bytes() == before.encode()
    assert rung("check", path, "--fix").status == 0
    after = path.read_bytes().decode()
    first, second = (card.id for card in read(after).cards)
    assert first.startswith("café-")
    assert after.replace(f" #{first}", "").replace(f"{{.type #{second}}}", "type") == before


def test_only_what_changed_is_rerun(problems, monkeypatch):
    reran, real = [], script_checks.check_card
    monkeypatch.setattr(
        script_checks, "check_card", lambda b, c, s: reran.append(c.id) or real(b, c, s)
    )

    def rerun(files):
        reran.clear()
        assert problems(files) == []
        return sorted(reran)

    a, b = (predict("answer = seed", name=name) for name in "ab")
    assert rerun(a + b) == ["a", "b"]
    assert rerun("\n\n" + b + a) == []
    assert rerun(a + b.replace("seed", "seed + 1")) == ["b"]
    assert rerun({"lib/new.py": ""}) == ["a", "b"]
    monkeypatch.setattr(check, "_installed", lambda: ["numpy-99.dist-info"])
    assert rerun({}) == ["a", "b"]


def test_a_fault_is_reported_every_time(problems):
    assert problems(predict("answer = 1 / 0")) == problems({}) != []


def test_a_lessons_footer_tells_of_its_last_check(problems, tmp_path, monkeypatch):
    root, text = tmp_path / "c", lesson("Text", more="version: 1.10")
    problems(text)
    assert sorted(path.name for path in root.iterdir()) == ["deck.md"]
    problems(text, "--stamp")
    monkeypatch.setenv("RUNG_HOME", str(tmp_path / "a learner"))
    shown = footer(root, "deck.md", read(text).lesson)
    assert shown.startswith("Version 1.10. Verified on 20") and "scikit-learn 1." in shown
    write_files(root, text + "More")
    assert "Not verified" in footer(root, "deck.md", read(text).lesson)


def test_one_file_of_a_course_is_checked_with_its_lib(rung, tmp_path):
    files = {"course.toml": "", "lib/m.py": "n = 1", "b.md": "::: {.recall #x}"}
    root = write_files(tmp_path / "c", files | {"sub/a.md": predict("from m import n as answer")})
    assert rung("check", root / "sub/a.md").out == "1 card, no problems.\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("::: a\n" * 30, "nested more than 20"),
        (div(".recall #a", "x" * 100_001, "Answer: A"), "over the limit"),
        (lesson("x" * 2**20), "at most 1 MB"),
    ],
    ids=["nesting", "card", "lesson"],
)
def test_past_a_limit_is_a_clear_refusal(problems, text, message):
    assert message in problems(text)[0]


def test_a_picture_that_goes_missing_is_noticed_though_no_text_changed(problems, tmp_path):
    for name in ("x.svg", "x.mp3", "x.OGG"):
        assert problems({"deck.md": lesson(f"![]({name})"), name: b""}) == []
    assert problems({"deck.md": lesson("![x](pictures/x.png)"), "pictures/x.png": b""}) == []
    (tmp_path / "c/pictures/x.png").unlink()
    assert "broken image" in problems({})[0]


@pytest.mark.skipif(sys.platform != "linux", reason="the names cannot be made elsewhere")
def test_names_that_would_not_reach_every_student(problems):
    files = {"a.md": recall("a"), "A.md": recall("b"), "data/why?.csv": "", "why?.md": ""}
    assert problems(files) == [
        'a.md:1: Windows and macOS cannot tell this name from "A.md"',
        "why?.csv:1: Windows does not allow this name",
    ]
