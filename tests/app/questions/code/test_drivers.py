"""Code cards whose hidden driver uses the answer, and the calls that feedback shows."""

import pytest

from rung.app.questions.paper import item_for
from rung.app.sandbox.errors import ScriptFailed
from tests.support import TALLY, TALLY_CARD, exercise

NUMBERS = "def cases(rng):\n    yield (rng.integers(-9, 9, 4).tolist(),)"


def test_the_example_shows_the_calls(ask):
    example = dict(ask(TALLY_CARD).input.example)
    assert list(example) == ["words", "Calls", "Expected"]
    calls = example["Calls"].split("\n")
    assert calls[0] == "tally = Tally()" and calls[1].startswith("tally.add('")
    assert calls[-1] == "tally.count('z')  → 0"


def test_any_way_of_writing_the_class_passes(ask):
    other = """
from collections import Counter
from dataclasses import dataclass, field
@dataclass
class Tally:
    seen: Counter = field(default_factory=Counter)
    def add(self, word): self.seen[word] += 1
    def count(self, word): return self.seen[word]
"""
    assert ask(TALLY_CARD).grade(other).correct


def test_feedback_shows_the_calls_on_a_later_case_whose_fault_an_earlier_one_left(ask):
    shared = TALLY.replace("def __init__(self): self.words = []", "words = []")
    question = ask(TALLY_CARD)
    assert question.input.runner.run(shared).correct
    verdict = question.grade(shared)
    assert "left over from an earlier one" in verdict.summary
    details = dict(verdict.details)
    counts = [line.rpartition(" ")[2] for line in details["Calls"].split("\n")[-3:]]
    assert details["Got"] == "{{'a': {}, 'b': {}, 'z': {}}}".format(*counts)


def test_an_error_shows_the_call_that_raised_it_and_only_the_learners_lines(ask):
    question = ask(TALLY_CARD)
    verdict = question.grade(TALLY.replace("self.words.count(word)", "self.words.index(word)"))
    assert "raises ValueError" in dict(verdict.details)["Calls"].split("\n")[-1]
    assert verdict.line == 4 and "drive" not in verdict.feedback
    assert question.grade("class Count: pass").summary == "It must define Tally."


def test_exception_messages_generators_and_properties(ask):
    reference = """
class Box:
    @property
    def size(self): return 1
def positives(xs):
    for x in xs:
        if x < 0:
            raise ValueError(f"{x} is negative")
        yield x
"""
    driver = """
def drive(solution, xs):
    try:
        return solution.Box().size, list(solution.positives([1, *xs, -1]))
    except ValueError as error:
        return str(error)
"""
    question = ask(exercise("", reference=reference, driver=driver, cases=NUMBERS))
    calls = dict(question.input.example)["Calls"].split("\n")
    assert calls[0] == "box.size  → 1"
    assert calls[1].startswith("next(positives([1, ") and calls[1].endswith("→ 1")
    assert calls[-1].endswith("is negative")
    assert not question.grade(reference.replace("is negative", "is bad")).correct


def test_a_plot_is_judged_by_its_axes_and_each_case_starts_on_a_new_one(ask):
    driver = """
import matplotlib.pyplot as plt
def drive(solution, ys):
    solution.draw(ys)
    [line] = plt.gca().lines
    return line.get_ydata(), plt.gca().get_ylabel()
"""
    plot = "import matplotlib.pyplot as plt\ndef draw(ys):\n    plt.plot(ys); plt.ylabel('y')"
    question = ask(exercise("", reference=plot, driver=driver, cases=NUMBERS))
    by_axes = plot.replace("plt.plot(ys); plt.ylabel", "plt.subplots()[1].plot(ys); plt.ylabel")
    assert question.grade(by_axes).correct
    assert not question.grade(plot.replace("'y'", "'x'")).correct


def test_a_fault_in_the_driver_is_put_on_its_line(ask):
    for broken in ("return missing", "return = 1"):
        markdown = exercise(
            "", reference="", driver=f"def drive(s, xs):\n    {broken}", cases=NUMBERS
        )
        with pytest.raises(ScriptFailed, match="the driver script failed") as raised:
            ask(markdown)
        assert broken in markdown.split("\n")[raised.value.line - 1]


def test_a_method_that_the_driver_never_calls_is_the_authors_error(ask):
    with pytest.raises(ScriptFailed, match=r"no case reaches Tally\.clear"):
        ask(TALLY_CARD.replace("class Tally:", "class Tally:\n    def clear(self): ...", 1))


def test_a_driver_needs_no_cases_and_then_keeps_its_one_result_back(ask):
    driver = "def drive(solution):\n    return solution.word.upper()"
    question = ask(exercise("", reference="word = 'secret'", driver=driver))
    assert question.grade("word = 'Sec' + 'ret'").correct
    assert not question.grade("word = 'other'").correct
    assert question.exercise.example == () and not list(question.flaws(thorough=True))
    assert b"SECRET" not in item_for(question, 1).task.example


def test_calls_are_listed_as_the_driver_made_them(ask):
    reference = "def count(start, step=1):\n    while True:\n        yield (start := start + step)"
    driver = """
def drive(solution, start):
    numbers = solution.count(start)
    seen = [next(numbers), next(numbers)]
    numbers.close()
    return seen
"""
    cases = "def cases(rng): yield (5,)"
    question = ask(exercise("", reference=reference, driver=driver, cases=cases))
    calls = dict(question.input.example)["Calls"].split("\n")
    assert calls == ["next(count(5))  → 6", "next(the same count)  → 7"]


def test_a_method_is_known_whatever_it_calls_its_first_parameter(ask):
    reference = """
class Base:
    def add(this, n): return n
class Box(Base):
    def __init__(me, n): pass
    @property
    def size(box): return 1
    def first(*args): return args[1]
    @classmethod
    def named(cls, name): return name
    @staticmethod
    def is_box(thing): return True
def weigh(box): return 2
"""
    driver = """
def drive(solution, n):
    box = solution.Box(n)
    of_the_class = solution.Box.named("a"), box.is_box(box), solution.weigh(box)
    return box.add(n), box.size, box.first(n), of_the_class
"""
    cases = "def cases(rng): yield (5,)"
    question = ask(exercise("", reference=reference, driver=driver, cases=cases))
    assert dict(question.input.example)["Calls"].split("\n") == [
        "box = Box(5)",
        "Box.named('a')  → 'a'",
        "Box.is_box(box)  → True",
        "weigh(box)  → 2",
        "box.add(5)  → 5",
        "box.size  → 1",
        "box.first(5)  → 5",
    ]
