"""Moodle XML: a `quiz` of `question` elements, some of which only name a category."""

import codecs
from collections.abc import Iterator
from xml.etree.ElementTree import Element, TreeBuilder, tostring
from xml.parsers import expat

from rung.app.common.errors import RungError
from rung.content.formats.moodle.pictures import Pictures
from rung.content.formats.moodle.questions import Answer, Question, Text, deck_of, number_of
from rung.content.formats.notes import Skipped

MAX_DEPTH = 50
MAX_CATEGORIES = 100_000
MAX_ELEMENTS_IN_A_QUESTION = 100_000

_BYTES_AT_ONCE = 2**20
_FORMATS = {"html": "html", "markdown": "markdown", "plain_text": "plain"}
_SAME_AS = {
    "multianswer": "cloze",
    "match": "matching",
    "ddmatch": "matching",
    "ddwtos": "gapselect",
    "calculatedsimple": "calculated",
    "multichoiceset": "multichoice",
    "oumultiresponse": "multichoice",
}
_ALWAYS_SEVERAL = ("multichoiceset", "oumultiresponse")
_VERDICTS = ("correctfeedback", "partiallycorrectfeedback", "incorrectfeedback")
_TOLERANCE_TYPES = {"1": "relative", "2": "absolute", "3": "geometric"}


def read_xml(data: bytes, pictures: Pictures) -> Iterator[Question | Skipped]:
    deck, categories = "", 0
    for line, element in _Parser().questions(data):
        if element.get("type") == "category":
            deck = deck_of(_value(element, "category/text"))
            categories += 1
            if categories > MAX_CATEGORIES:
                raise RungError(f"it has over {MAX_CATEGORIES:,} categories")
            continue
        name = " ".join(_value(element, "name/text").split())
        where = f'line {line} ("{name[:60]}")' if name else f"line {line}"
        try:
            question = _Reader(element, pictures).question()
        except RungError as error:
            yield Skipped(where, str(error))
            continue
        question.name, question.where, question.deck = name, where, deck
        yield question


class _Parser:
    """Builds one question's tree at a time, and refuses XML that could grow as it is read."""

    def __init__(self) -> None:
        self._expat = expat.ParserCreate()
        self._expat.buffer_text = True
        self._expat.StartDoctypeDeclHandler = self._doctype
        self._expat.StartElementHandler = self._start
        self._expat.EndElementHandler = self._end
        self._builder = TreeBuilder()
        self._depth = self._elements = self._line = 0
        self._finished: list[tuple[int, Element]] = []

    def questions(self, data: bytes) -> Iterator[tuple[int, Element]]:
        """Each with the line on which it starts."""
        # Moodle allows blank lines before the declaration, though XML does not.
        data = data.removeprefix(codecs.BOM_UTF8).lstrip()
        for start in range(0, len(data) + 1, _BYTES_AT_ONCE):
            end = start + _BYTES_AT_ONCE
            try:
                self._expat.Parse(data[start:end], end > len(data))
            except (expat.ExpatError, ValueError, LookupError) as error:
                raise RungError(f"it is not well-formed XML in UTF-8: {error}") from None
            yield from self._finished
            self._finished.clear()

    def _doctype(self, name: str, system: str | None, public: str | None, subset: bool) -> None:
        if system or subset:
            raise RungError("its DOCTYPE can define entities, which could expand without limit")

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        self._elements += 1
        if self._depth == 1:
            if tag != "quiz":
                raise RungError(f"it is not Moodle XML, which starts with <quiz>, not <{tag}>")
            return
        if self._depth == 2:
            self._builder, self._elements = TreeBuilder(), 0
            self._line = self._expat.CurrentLineNumber
            self._expat.CharacterDataHandler = self._builder.data
        elif self._depth > MAX_DEPTH:
            raise RungError(f"its elements are nested more than {MAX_DEPTH} deep")
        elif self._elements > MAX_ELEMENTS_IN_A_QUESTION:
            raise RungError(f"line {self._line} has over {MAX_ELEMENTS_IN_A_QUESTION:,} elements")
        self._builder.start(tag, attributes)

    def _end(self, tag: str) -> None:
        self._depth -= 1
        if self._depth:
            element = self._builder.end(tag)
            if self._depth == 1:
                self._finished.append((self._line, element))


class _Reader:
    """The reading of one question's element."""

    def __init__(self, element: Element, pictures: Pictures) -> None:
        self._element, self._pictures = element, pictures
        self._files = {file.get("name", ""): file.text or "" for file in element.iter("file")}
        self._format = "html"

    def question(self) -> Question:
        element, written_type = self._element, self._element.get("type", "")
        if element.tag != "question":
            raise RungError(f"<{element.tag}> is not a question")
        if _is_set(element, "hidden"):
            raise RungError("it is hidden in Moodle, as a deleted question is")
        question = Question(_SAME_AS.get(written_type, written_type), self._prompt())
        self._format = question.text.format
        question.id_number = _value(element, "idnumber")
        question.answers = self._answers(question.type)
        question.feedback = self._text(element.find("generalfeedback"))
        question.verdicts = tuple(self._text(element.find(name)) for name in _VERDICTS)
        question.hints = [self._text(hint) for hint in element.findall("hint")]
        question.tags = [_value(tag, "text") for tag in element.iter("tag")]
        is_single = _is_set(element, "single", default=True)
        question.picks_one = is_single and written_type not in _ALWAYS_SEVERAL
        question.shuffles = _is_set(element, "shuffleanswers")
        question.minds_case = _is_set(element, "usecase")
        units = sorted(element.iter("unit"), key=_is_a_multiple)
        question.units = [_value(unit, "unit_name") for unit in units if _value(unit, "unit_name")]
        question.grades_unit = _is_set(element, "unitgradingtype")
        question.asks_a_sample = _value(element, "selecttype").upper() not in ("", "ALL", "0")
        question.template = self._text(element.find("responsetemplate"))
        question.marking_notes = self._text(element.find("graderinfo"))
        for dataset in element.iter("dataset_definition"):
            values = [_value(item, "value") for item in dataset.iter("dataset_item")]
            question.datasets[_value(dataset, "name/text")] = values
        return question

    def _prompt(self) -> Text:
        prompt = self._text(self._element.find("questiontext"))
        # Before Moodle 2, a question had one picture, which followed its text.
        if name := _value(self._element, "image"):
            files = {name.rpartition("/")[2]: _value(self._element, "image_base64")}
            image = self._pictures.text(f'<img src="{name}">', "html", files)
            text_format = "moodle" if prompt.format == "plain" else prompt.format
            return Text(f"{prompt.source} {image.source}", text_format, prompt.lacks + image.lacks)
        return prompt

    def _text(self, holder: Element | None) -> Text:
        source = _value(holder, "text") if holder is not None else ""
        if holder is None or not source:
            return Text()
        named = holder.get("format")
        text_format = _FORMATS.get(named, "moodle") if named else self._format
        # Each text has files of its own, and two of them can have one name.
        own = {file.get("name", ""): file.text or "" for file in holder.findall("file")}
        return self._pictures.text(source, text_format, self._files | own)

    def _answers(self, question_type: str) -> list[Answer]:
        element = self._element
        if question_type == "matching":
            return [self._pair(pair) for pair in element.findall("subquestion")]
        if question_type == "gapselect":
            words = [*element.findall("selectoption"), *element.findall("dragbox")]
            return [
                Answer(Text(_value(w, "text"), "moodle"), group=_value(w, "group")) for w in words
            ]
        answers = element.findall("answer")
        if question_type == "truefalse":
            # Old files have the words in the teacher's language, with "true" first.
            if answers and _value(answers[0], "text").lower() == "false":
                answers.reverse()
            words_and_answers = zip(("True", "False"), answers, strict=False)
            return [self._answer(answer, Text(word)) for word, answer in words_and_answers]
        if question_type in ("shortanswer", "numerical", "calculated"):
            return [self._answer(answer, Text(_value(answer, "text"))) for answer in answers]
        return [self._answer(answer, self._text(answer)) for answer in answers]

    def _pair(self, pair: Element) -> Answer:
        right = pair.find("answer")
        # Only the pairs that are dragged have a format on the right.
        has_format = right is not None and right.get("format")
        text = self._text(right) if has_format else Text(_value(pair, "answer/text"))
        return Answer(text, left=self._text(pair))

    def _answer(self, answer: Element, text: Text) -> Answer:
        if old_share := _value(answer, "fraction"):
            percent = 100 * number_of(old_share)
        else:
            percent = number_of(answer.get("fraction") or "0")
        digits = _value(answer, "correctanswerlength")
        style = "g" if _value(answer, "correctanswerformat") == "2" else "f"
        return Answer(
            text,
            float(percent),
            self._text(answer.find("feedback")),
            _value(answer, "tolerance"),
            _TOLERANCE_TYPES.get(_value(answer, "tolerancetype"), "absolute"),
            f".{digits}{style}"
            if digits.isascii() and digits.isdigit() and len(digits) < 3
            else "",
        )


def _value(element: Element, path: str) -> str:
    """The text in a descendant, with any HTML that was written there without CDATA."""
    found = element.find(path)
    if found is None:
        return ""
    inner = (tostring(child, encoding="unicode", method="html") for child in found)
    return "".join([found.text or "", *inner]).strip()


def _is_set(element: Element, name: str, default: bool = False) -> bool:
    value = _value(element, name).lower()
    return value not in ("0", "false") if value else default


def _is_a_multiple(unit: Element) -> bool:
    return number_of(_value(unit, "multiplier") or "1") != 1
