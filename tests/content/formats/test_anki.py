"""Cards come out of a package as Anki shows them."""

import io
from base64 import b64encode
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from rung.content.formats.anki import open_anki
from rung.content.formats.anki_cloze import Blanks
from rung.content.formats.anki_pictures import Pictures
from rung.content.formats.anki_sides import CardType
from rung.content.formats.css import Sheet
from rung.content.formats.notes import Skipped
from rung.content.formats.templates import TemplateError
from rung.content.model.marks import unmarked
from rung.content.parsing.cloze import Cloze
from rung.content.parsing.writing import read_back
from tests.anki_fixture import BACK, write_package

CLOZE = ("{{cloze:A}}", "{{cloze:A}}<br>{{B}}")
RED, YELLOW, BLUE = "red", "yellow", "blue"


class Imported:
    """The cards of a package of one note, whose fields are A, B and C."""

    def __init__(self, folder, templates, values, css="", blanks=0, media=(), layout="anki21b"):
        types = {1: (int(bool(blanks)), ["A", "B", "C"], templates)}
        notes = [(1, [*values, "", ""][:3], [{}] * (blanks or len(templates)))]
        path = write_package(folder / "d.apkg", notes, layout, media, types=types, css=css)
        with open_anki(path) as deck:
            made = list(deck.notes_of(list(deck.entries)))
            texts = [n.written(n.id)[0] for n in made if not isinstance(n, Skipped)]
            names = {piece.partition(")")[0] for text in texts for piece in text.split("](")}
            deck.copy_media(folder, names)
        self.folder, self.remarks = folder, deck.remarks
        self.listed = [note.reason for note in made if isinstance(note, Skipped)]
        self.cards = [card for text in texts for card in read_back(text)]
        # Without the part that comes from the note's guid.
        self.endings = [card.id[12:] for card in self.cards]
        self.sides = [(unmarked(card.prompt), card.answer) for card in self.cards]

    def file(self, markdown):
        return self.folder / markdown.partition("](")[2].partition(")")[0]


@pytest.fixture
def load(tmp_path):
    return lambda *given, **named: Imported(tmp_path, *given, **named)


def png(colour=BLUE):
    file = io.BytesIO()
    Image.new("RGB", (200, 100), colour).save(file, "PNG")
    return file.getvalue()


@pytest.mark.parametrize(
    ("front", "css"),
    [
        ('<div style="DISPLAY: none">{{B}}</div>', ""),
        ('<span style="visibility:hidden"><b>{{B}}</b></span>', ""),
        ("<div hidden>{{B}}</div>", ""),
        ("<!-- {{B}} {{#B}} -->", ""),
        ("<style>i { opacity: 0 }</style><i>{{B}}</i>", ""),
        ("<p class=x>{{B}}</p>", ".card1 .x { display: none } .card2 .x { display: block }"),
        ("<p class=x id=y>{{B}}</p>", "#y { display: none } .x { display: block }"),
        ("<p class=x id=y>{{B}}</p>", ".x { display: none !important } #y { display: block }"),
        ("<p>{{B}}</p>", "p::after, p { font-size: 0 } .mobile p { font-size: 1em }"),
        ("<p>{{B}}</p>", "p { color: #000; background: #000 } p:hover { color: white }"),
        ("<p>{{B}}</p>", "@media screen and (min-width: 400px) { p { display: none } }"),
        ("<p>{{B}}</p>", ".card { color: red; p { @media screen { display: none } } }"),
        ("<p>{{B}}</p>", '@import url("_more.css");'),
    ],
)
def test_a_front_never_shows_what_anki_hides(load, front, css):
    media = {"_more.css": b"p { display: none }"}
    deck = load([("{{A}}" + front, BACK + "{{B}}")], ["q", "secret"], css, media=media)
    assert deck.sides[0][0] == "q" and deck.sides[0][1].endswith("secret")


@pytest.mark.parametrize(
    "css",
    [
        "@media print { p { display: none } } @media (max-width: 500px) { p { display: none } }",
        ".nightMode p { display: none } /* p { display: none } */",
        "div { visibility: hidden } p { visibility: visible }",
        "p { color: transparent; background-clip: text }",
        "p { opacity: 0; animation: appear 1s forwards }",
        "body { display: none; visibility: hidden }",
    ],
)
def test_a_front_keeps_what_anki_shows(load, css):
    assert load([("<div><p>{{A}}</p></div>", "{{B}}")], ["q", "a"], css).sides == [("q", "a")]


@pytest.mark.parametrize(
    ("front", "back", "css", "answer"),
    [
        ("{{A}}", "{{A}} = {{B}}<hr id=answer>{{C}}", "", "tin = Sn\n\nsoft"),
        ("{{A}}", "<div>{{A}}</div><hr>{{B}}", "", "Sn"),
        ("{{A}}", '{{#B}}{{A}}<hr class=x id="answer">{{B}}{{/B}}', "", "Sn"),
        ("{{A}}", "<u>{{B}}</u><u>{{C}}</u>", "u { display: block }", "*Sn*\n\n*soft*"),
        ("{{A}}", "{{hint:B}}<button onclick=f()>More</button>", "", "Sn"),
        ("{{A}}<p>{{B}}</p>", "<main>{{FrontSide}}</main>", "#qa > p { display: none }", "Sn"),
        ("{{A}}", "{{Subdeck}}, {{Card}}, {{Type}}, {{Tags}}", "", "Words, Card 1, Type 1, a::b"),
        ("{{=<% %>=}}<%A%>", "{{text:unknown:B}}", "", "Sn"),
    ],
)
@pytest.mark.parametrize("layout", ["anki2", "anki21b"])
def test_the_answer_is_all_that_the_back_adds(load, front, back, css, answer, layout):
    deck = load([(front, back)], ["tin", "Sn", "soft"], css, layout=layout)
    assert deck.sides == [("tin", answer)]


@pytest.mark.parametrize(
    "hint",
    [
        "{{hint:C}}",
        "<details><summary>Help</summary>{{C}}</details>",
        """<a onclick="this.style.display='none'; show('h')">Help</a><p id=h hidden>{{C}}</p>""",
    ],
)
def test_what_takes_a_click_is_a_hint(load, hint):
    [card] = load([("{{A}}" + hint, "{{B}}")], ["q", "a", "<b>clue</b>"]).cards
    assert (card.prompt, card.hints) == ("q", ("**clue**",))


def test_a_pictures_description_cannot_give_the_answer_away(load):
    values = ['<img src="a.png" alt="Flag of Peru">', "<img alt='Lima' src=b.png>"]
    deck = load([("{{A}}", "{{A}}<hr id=answer>{{B}}")], values)
    assert deck.sides == [("![picture](data/a.png)", "![Lima](data/b.png)")]


def test_labels_that_a_margin_sets_apart_do_not_run_together(load):
    back = "<p><span>{{B}}</span><span>{{C}}</span></p>"
    css = "p { display: block } span { margin-right: 1em; font-weight: bold }"
    assert load([("{{A}}", back)], ["q", "noun", "rare"], css).sides == [("q", "**noun** **rare**")]


def test_readings_end_at_a_no_break_space(load):
    deck = load([("{{kana:A}}", "{{furigana:A}}")], ["山[やま]と&nbsp;川[かわ]"])
    assert deck.sides == [("やまとかわ", "山(やま)と川(かわ)")]


@pytest.mark.parametrize(
    ("box", "value", "accepted"),
    [
        ("{{type:B}}", "<b>a*b</b> [sound:x.mp3]", ("a\\*b",)),
        ("{{type:nc:B}}", "caf&eacute;", ("café", "cafe")),
    ],
)
def test_a_box_to_type_in_makes_a_typed_card(load, box, value, accepted):
    [card] = load([("{{A}}" + box, BACK + box + "{{C}}")], ["q", value, "more"]).cards
    assert (card.kind, card.prompt, card.accepted, card.why) == ("type", "q", accepted, "more")


def test_a_formula_is_recalled_and_not_typed(load):
    assert load([("{{A}}{{type:B}}", BACK)], ["q", "\\(x^2\\)"]).sides == [("q", "$x^2$")]


@pytest.mark.parametrize(
    ("front", "back", "reason"),
    [
        ("Listen: {{tts en_US:A}}", "{{B}}", "it needs a voice to speak its question"),
        ("{{A}}", BACK + "{{tts en_US:B}}", "it needs a voice to speak its answer"),
        ("Wait<script>f('{{A}}')</script>", "{{B}}", "it needs a script to show its question"),
        ("{{A}}", BACK + "So:<script>f('{{B}}')</script>", "it needs a script to show its answer"),
        ("{{A}}", "<div>{{A}}</div>{{C}}", "its back shows nothing that its front does not"),
        ("<p hidden>{{A}}</p>", "{{B}}", "its front is empty"),
    ],
)
def test_a_card_that_cannot_work_is_listed_and_its_sibling_is_kept(load, front, back, reason):
    deck = load([(front, back), ("{{B}}?", "{{A}}")], ["q", "a"])
    assert (deck.listed, deck.endings) == ([reason], ["-2"])
    assert bool(deck.remarks) == ("script" in reason)


@pytest.mark.parametrize(
    ("templates", "endings"),
    [
        ([("{{A}}", BACK + "{{B}}"), ("{{B}}", BACK + "{{A}}")], ["", ":reverse"]),
        ([("{{A}}{{type:B}}", "{{type:B}}"), ("{{B}}{{type:A}}", "{{type:A}}")], ["", ":reverse"]),
        ([("{{A}}", "{{C}}<hr id=answer>{{B}}"), ("{{B}}", BACK + "{{A}}")], ["", ":reverse"]),
        ([("{{A}}<p hidden>{{C}}</p>", BACK + "{{B}}"), ("{{B}}", BACK + "{{A}}")], ["", "-2"]),
        ([("{{A}}", "{{B}}"), ("{{B}}", "{{C}}"), ("{{C}}", "{{A}}")], ["", "-2", "-3"]),
    ],
)
def test_cards_of_one_note_are_siblings_with_the_ids_that_they_always_had(load, templates, endings):
    deck = load(templates, ["a", "b", "c"])
    assert deck.endings == endings
    assert len({card.sibling or card.note for card in deck.cards}) == 1


@pytest.mark.parametrize(
    ("template", "values", "prompts"),
    [
        (CLOZE, ["{{c1,2::a}} {{c2::b::hint}}"], ["[…] b", "[…] [hint]"]),
        (CLOZE, ["{{c1::a {{c2::b}}}} {{c0::c}}"], ["[…] c", "a […] c"]),
        (CLOZE, ["{{c1::a{b}} {{c2::c}}"], ["**[…]** c", "a{b **[…]**"]),
        (CLOZE, ["<i>{{c1::a</i> b}} {{c2::c}}"], ["**[…]** c", "*a* b **[…]**"]),
        (("{{cloze:A}}{{cloze:B}}",) * 2, ["x {{c1::a}}", "{{c2::b}}"], ["x **[…]**", "**[…]**"]),
        (("{{#c1}}1 {{/c1}}{{cloze-only:A}}", CLOZE[1]), ["{{c1::a::h}}{{c2::b}}"], ["1 h", "…"]),
    ],
)  # fmt: skip
def test_each_cloze_card_hides_what_anki_hides(load, template, values, prompts):
    deck = load([template], values, blanks=2)
    assert [prompt for prompt, _ in deck.sides] == prompts
    assert deck.endings == [":c1", ":c2"]
    assert len({card.sibling or card.note for card in deck.cards}) == 1


def test_a_cloze_can_be_typed(load):
    template = ("{{cloze:A}}{{type:cloze:A}}", CLOZE[1])
    deck = load([template], ["{{c1::a}} {{c2::b}} {{c1::c}}"], blanks=2)
    assert [card.accepted for card in deck.cards] == [("a, c",), ("b",)]


def test_a_clozes_back_does_not_repeat_the_frame_of_its_front(load):
    front, back = (f"<p>{{{{Deck}}}}</p>{side}<p>{{{{Tags}}}}</p>" for side in CLOZE)
    assert load([(front, back)], ["{{c1::a}}", "more"], blanks=1).cards[0].why == "more"


@given(
    st.lists(st.sampled_from(["{{c1::", "{{c2::", "{{c1,2::", "}}", "::", "a", "b "]), max_size=9)
)
def test_a_field_that_suits_rung_hides_the_same_text_there(pieces):
    blanks = Blanks("".join(pieces))
    for number in blanks.numbers if blanks.suit_rung else ():
        assert Cloze(blanks.for_rung(), 1).answer(number) == blanks.only(number, False)


ODD_PIECES = [
    *("{{A}}", "{{cloze:A}}", "{{type:A}}", "{{hint:A}}", "{{tts x:A}}", "{{FrontSide}}", "{{c1::"),
    *("}}", "{", "}", "<style>", "</style>", "p{display:none}", "@media x{", "<svg>", "</svg>"),
    *("<p>", "</div>", "</body>", "<frameset>", "<details>", "<script>", "[latex]", "[/latex]"),
    *("\\href", "\\(", "\\)", "\\def\\a{\\a\\a}", "\\a", '<img src="data:image/png;base64,a">'),
    *("a", "$", '"'),
    *("<p style='", "<hr id=answer>", "{{c1::image-occlusion:rect}}", "<div id=qa>", "\0", "&"),
]  # fmt: skip
odd_texts = st.lists(st.sampled_from(ODD_PIECES), max_size=8).map("".join)


@given(front=odd_texts, back=odd_texts, css=odd_texts, value=odd_texts)
def test_any_note_type_gives_a_card_or_a_reason(tmp_path_factory, front, back, css, value):
    pictures = Pictures(lambda name: b"", tmp_path_factory.mktemp("made") / "pictures")
    try:
        card_type = CardType(front, back, Sheet(css), {}, pictures)
        sides = card_type.as_one_cloze({"A": value}, {1}) or card_type.sides({"A": value}, 1)
    except TemplateError as error:
        assert str(error)
    else:
        assert sides.prompt and (sides.answer or sides.accepted or "{{c1::" in sides.prompt)


def test_a_decks_own_commands_are_written_out(load):
    front = r"<p hidden>\(\newcommand{\v}[1]{\mathbf{#1}} \DeclareMathOperator{\E}{E}\)</p>{{A}}"
    deck = load([(front, "{{B}}")], [r"\(\v x + \vee\)", r"\(\E[\v{y}]\)"])
    assert deck.sides == [(r"$\mathbf{x} + \vee$", r"$\operatorname{E}[\mathbf{y}]$")]


def test_a_drawing_is_saved_with_its_styles_and_names_no_other_file(load):
    front = """<svg viewBox="0 0 9 9" onload="f()"><title>{{B}}</title><script>f()</script>
        <path id="a"/><path id="b" fill="url(other.svg#x)"/><image href="/etc/x.png"/>
        <image xlink:href="map.png"/></svg><style>#{{A}} { fill: var(--asked) }</style>"""
    css = ":root { --asked: red } .card svg path { fill: grey }"
    deck = load([(front, "{{B}}")], ["b", "Peru"], css, media={"map.png": png()})
    text = deck.file(deck.cards[0].prompt).read_text()
    first, second, absent, present = (part.attrib for part in ElementTree.fromstring(text))
    assert (first["style"], second) == ("fill:grey", {"id": "b", "style": "fill:red"})
    assert absent == {} and present["href"].startswith("data:image/png;base64,")
    assert "Peru" not in text + deck.cards[0].prompt and "f()" not in text


def test_an_embedded_picture_becomes_a_file(load):
    deck = load(
        [("{{A}}", "{{B}}")],
        [f'<img src="data:image/png;base64,{b64encode(png()).decode()}">', "a"],
    )
    assert deck.file(deck.cards[0].prompt).read_bytes() == png()


def colours(path, *points):
    """The nearest of three colours, at each point of a picture."""
    known = {RED: (255, 142, 142), YELLOW: (255, 235, 162), BLUE: (0, 0, 255)}
    with Image.open(path) as image:
        pixels = [image.getpixel(point) for point in points]
    return [
        min(known, key=lambda c: sum(abs(a - b) for a, b in zip(known[c], p, strict=True)))
        for p in pixels
    ]


OCCLUSION = ('<div style="display: none">{{cloze:A}}</div>{{B}}',) * 2
SHAPES = [
    # Turned by a quarter, about its top left corner.
    "rect:left=.25:top=.1:width=.2:height=.4:angle=2500",
    "ellipse:left=.4:top=.1:rx=.1:ry=.2",
    "polygon:left=.7:top=.5:points=0,0 .3,0 .15,.4",
]


@pytest.mark.parametrize(("mode", "other"), [(":oi=1", YELLOW), ("", BLUE)])
def test_each_mask_is_drawn_on_the_front_and_lifted_on_the_back(load, mode, other):
    masks = [f"{{{{c{n}::image-occlusion:{shape}{mode}}}}}" for n, shape in enumerate(SHAPES, 1)]
    masks.append("{{c0::image-occlusion:text:left=0:top=.8:text=a\\:b:scale=1:fs=.1}}")
    values = ["<br>".join(masks), '<img src="p.png">']
    deck = load([OCCLUSION], values, blanks=3, media={"p.png": png()})
    assert deck.endings == [":c1", ":c2", ":c3"]
    middles = (30, 30), (100, 30), (170, 62)
    for place, card in enumerate(deck.cards):
        for side, asked in ((card.prompt, RED), (card.answer, BLUE)):
            expected = [asked if n == place else other for n in range(3)]
            assert colours(deck.file(side), *middles) == expected


@pytest.mark.parametrize(
    ("shape", "media", "reason"),
    [
        (SHAPES[0], {}, "p.png is not in the package"),
        (SHAPES[0], {"p.png": b"text"}, "p.png is damaged"),
        ("star:left=.1", {"p.png": png()}, 'cannot be drawn (it is a "star")'),
        ("rect:left=nan", {"p.png": png()}, "cannot be drawn"),
    ],
)
def test_a_mask_that_cannot_be_drawn_is_listed(load, shape, media, reason):
    values = [f"{{{{c1::image-occlusion:{shape}}}}}", '<img src="p.png">']
    deck = load([OCCLUSION], values, blanks=1, media=media)
    assert not deck.cards and reason in deck.listed[0]


def test_the_masks_of_the_older_add_on_are_laid_over_their_picture(load):
    side = '<div id="io-overlay">{{%s}}</div>\n<div id="io-original">{{C}}</div>'
    svg = '<svg width="200" height="100"><rect x="%d" width="50" height="50" fill="#ff8e8e"/></svg>'
    media = {"q.svg": (svg % 0).encode(), "a.svg": (svg % 100).encode(), "p.png": png()}
    values = [f'<img src="{name}" />' for name in media]
    css = "#io-original { visibility: hidden }"
    deck = load([(side % "A", side % "B")], values, css, media=media)
    front, back = map(deck.file, deck.sides[0])
    assert colours(front, (25, 25), (125, 25)) == [RED, BLUE]
    assert colours(back, (25, 25), (125, 25)) == [BLUE, RED]


@pytest.mark.parametrize("is_edited", [False, True])
def test_cards_of_a_cloze_keep_their_history_when_each_is_written_out(rung, tmp_path, is_edited):
    def import_with(front):
        types = {1: (1, ["A", "B"], [(front, CLOZE[1])])}
        notes = [(1, ["{{c1::a}} {{c2::b}}", ""], [{}, {}])]
        package = write_package(tmp_path / "d.apkg", notes, guid="long-enough", types=types)
        result = rung("import", package, "--into", tmp_path / "d", "--json").json
        return result["skipped"], rung("cards", "course:d", "--json").json

    _, (first, _) = import_with(CLOZE[0])
    rung("rate", first["id"], "pass")
    if is_edited:
        [file] = (tmp_path / "d").glob("*.md")
        file.write_text(file.read_text().replace("{{c1::a}}", "{{c1::mine}}"))
    before = rung("cards", "course:d", "--json").json
    skipped, after = import_with(CLOZE[0] + "{{type:cloze:A}}")
    assert [card["kind"] for card in after] == ["cloze" if is_edited else "type"] * 2
    assert len(skipped) == (1 if is_edited else 0)
    assert [(c["id"], c["due"]) for c in after] == [(c["id"], c["due"]) for c in before]
    assert after[0]["due"] and not after[1]["due"]
