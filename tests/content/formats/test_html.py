import html

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rung.app.render.html import as_html
from rung.content.formats.html import from_html, from_shown, without_tags
from rung.content.formats.html_shown import shown
from rung.content.formats.html_tree import markdown_of, parsed_and_written
from rung.content.parsing.writing import card_text
from tests.support import only_card


@pytest.mark.parametrize(
    ("field", "markdown"),
    [
        ("<div>a <b>b </b>c&nbsp;d</div><div><br></div><div>e<br></div>", "a **b** c d\n\ne"),
        ("a <br> b<br><br># c<br>1. d", "a<br>\nb<br>\n<br>\n\\# c<br>\n1\\. d"),
        ("<b><i>a</i></b> <s>b</s> <code>c`d</code>", "***a*** ~~b~~ `` c`d ``"),
        ("<b>「x」</b>は", "**「x」**<!---->は"),
        ("<pre>a<br>  *b*\n\n\n<div>c</div></pre>", "```\na\n  *b*\n\n\nc\n```"),
        ("<ol start=3><li>a</li><ul><li>b</li></ul><li>c</li></ol>", "3. a\n   - b\n4. c"),
        ("<table><tr><th>a</th></tr><tr><td>b|<br>c</td></tr>", "| a |\n| --- |\n| b\\|<br>c |"),
        ("<h2>a</h2><blockquote>b<br>c</blockquote><hr>", "## a\n\n> b<br>\n> c\n\n---"),
        ('<a href="https://a.b/c d">e</a> <a href="file:f">g</a>', "[e](<https://a.b/c%20d>) g"),
        ('<img src="a.PNG" alt="b"><img src="data:,">', "![b](data/a.png)(an embedded picture)"),
        ("<ruby>日<rp>(</rp><rt>に</rt></ruby><script>x</script><!-- y -->", "日(に)"),
        ("a \\[b<c\\] \\(d\\) [sound:e.mp3]", "a\n\n$$b<c$$\n\n$d$ ![](data/e.mp3)"),
        ("10<sup>-2</sup> H<sub>2</sub>O e<sup>ix</sup> 1<sup>st</sup>", "10⁻² H₂O e^(ix) 1st"),
        ('<u>a</u> <span style="color: red; font-weight:600">b</span>', "*a* **b**"),
        (
            "<table><tr><td rowspan=2>a<td colspan=2>b<td>c<tr><td>d<td>e<td>f",
            "|  |  |  |  |\n| --- | --- | --- | --- |\n| a | b |  | c |\n| a | d | e | f |",
        ),
        ("<code>if x:<br>&nbsp;&nbsp;y()<br>z()</code>", "```\nif x:\n  y()\nz()\n```"),
        ('<pre><code class="language-c">a("\\(b\\)")</code></pre>', '```c\na("\\(b\\)")\n```'),
        ('<p style="white-space: pre; font-family: Menlo">a\n  b</p>', "```\na\n  b\n```"),
        ('<p style="white-space: pre-wrap">a\n  b</p>', "a<br>\n&nbsp;&nbsp;b"),
        ("<div>if x:</div><div>&nbsp; &nbsp; y()</div>", "if x:<br>\n" + "&nbsp;" * 4 + "y()"),
        (
            '<div class="CodeMirror-code"><div><i class="CodeMirror-gutter-wrapper">1</i>'
            "<pre>a:</pre></div><div><pre>  b</pre></div></div>",
            "```\na:\n  b\n```",
        ),
        ("\\(\\text{if $a$ is odd}\\)", "$\\text{if }a\\text{ is odd}$"),
        ('a<span style="display: none">b</span>', "a"),
        ("[latex]$a$ is \\textbf{odd}, caf\\'e \\&amp; 5\\%[/latex]", "$a$ is **odd**, café & 5%"),
        ("[latex]\\begin{itemize}\\item a\\item $b&lt;c$\\end{itemize}[/latex]", "- a\n- $b<c$"),
        ("[latex]\\begin{equation}a\\end{equation}[/latex]", "$$a$$"),
        ("[latex]$a\\newline$b[/latex]", "$a$<br>\nb"),
        ("if [$$]a[/$$] then<br>[$$]b[/$$]", "if $a$ then\n\n$$b$$"),
        ('<audio><source src="a.ogg"></audio>', "![](data/a.ogg)"),
        ("[sound:b.mp4]", "(cannot be played: data/b.mp4)"),
        ("$5 *a* and b<c", "\\$5 \\*a\\* and b\\<c"),
    ],
)  # fmt: skip
def test_a_field_keeps_its_form(field, markdown):
    assert from_html(field) == markdown


TAGS = ["b", "i", "s", "code", "span", "div", "pre", "blockquote", "h3", "ul", "li", "td"]
words = st.sampled_from([*"#>-+*_$`~|!&<=:(). ", "1.", "---", "a", "word", "日", "Answer: "])
fields = st.recursive(
    words.map(html.escape) | st.just("<br>"),
    lambda inner: st.builds(
        lambda tag, parts: f"<{tag}>{''.join(parts)}</{tag}>",
        st.sampled_from(TAGS),
        st.lists(inner, max_size=4),
    ),
    max_leaves=12,
)


@given(st.lists(fields, max_size=4).map("".join))
def test_any_field_shows_its_own_text_and_no_stray_marks(field):
    card = only_card(card_text("id", from_html(f"{field}<div>end</div>"), "answer")[0])
    shown, written = without_tags(as_html(card.prompt)), without_tags(field) + "end"
    assert "".join(shown.split()) == "".join(written.split())


ODD = ["<", ">", "{0}", "\n", "<a b='>c'>", "a  b", "<code>a  b</code>", "a\u3000b", "a [b](c) d"]


@given(st.lists(fields | st.sampled_from(ODD), max_size=5))
def test_a_frame_that_is_filled_in_shows_what_the_whole_field_would(pieces):
    field = "".join(pieces)
    assert as_html(markdown_of(field)) == as_html(parsed_and_written(field))


STYLED = ['<i style="display:none">gone</i>', "<style>b {display:none}</style>", "<sup>th</sup>"]
STYLED += ['<p style="white-space:pre">a  b\n c</p>', "<details>more</details>", "&nbsp; a", "\xa0"]
STYLED += ["[sound:a.mp3]", '<i style="display:none">[sound:b.mp3]</i>']


@given(st.lists(fields | st.sampled_from(STYLED), max_size=5).map("".join))
def test_styles_do_the_same_to_a_frame_as_to_the_whole_field(field):
    assert as_html(from_html(field)) == as_html(from_shown(shown(field).html))
