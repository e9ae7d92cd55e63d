"""LaTeX maths as Unicode text."""

import re
import subprocess
import sys
import unicodedata
from collections import Counter
from contextlib import suppress
from textwrap import dedent

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rung.app.render.maths import MathsError, display, inline
from rung.app.render.maths.markers import text_width
from rung.content.model.marks import MARK_END, MARK_START, unmarked

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)


def with_markers(text):
    return text.replace("«", MARK_START).replace("»", MARK_END)


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        (r"\frac{1}{1+e^{-z}}", "1/(1 + e⁻ᶻ)"),
        (r"\frac{a}{b}c", "(a/b)c"),
        (r"\frac{a}{2n}", "a/(2n)"),
        (r"\frac{a}{b}^2", "(a/b)²"),
        (r"a/\frac{b}{c}", "a/(b/c)"),
        (r"2\frac12", "2 1/2"),
        (r"\frac{\frac ab}{\frac cd}", "(a/b)/(c/d)"),
        (r"\frac{\sin x}{x}", "(sin x)/x"),
        (r"\frac{1}{p(1-p)}", "1/(p(1 − p))"),
        (r"\frac{P(B\mid A)P(A)}{P(B)}", "P(B | A)P(A)/P(B)"),
        (r"\frac{\partial L}{\partial w_j}", "∂L/∂wⱼ"),
        (r"\frac{a}{dx}", "a/(dx)"),
        (r"\log\frac{p}{1-p}", "log(p/(1 − p))"),
        (r"\left.\frac ab\right. c", "(a/b)c"),
        (r"{a+b \over c}", "(a + b)/c"),
        (r"\sqrt{a+b}", "√(a + b)"),
        (r"\sqrt{a}b", "(√a)b"),
        (r"\sqrt{x^2} - \sqrt{x}^2", "√(x²) − (√x)²"),
        (r"a\sqrt[n]{x}", "a(ⁿ√x)"),
        (r"x_i^T", "xᵢᵀ"),
        (r"X^\top X", "XᵀX"),
        (r"e^{x_i}", "e^(xᵢ)"),
        (r"{x^2}^3 + {x_i}^2", "(x²)³ + xᵢ²"),
        (r"x_{i,j} + x^{(i)}", "x_(i,j) + x⁽ⁱ⁾"),
        (r"\nabla_\theta J + \sigma_y^2", "∇_θ J + σ²_y"),
        (r"f'(x) + \theta^* x + 90^\circ", "f′(x) + θ* x + 90°"),
        (r"\hat{\beta}_1 = \hat{\beta_1}", "β̂₁ = β̂₁"),
        (r"\overline{xy} - \bar x\bar y", "overline(xy) − x̄ȳ"),
        (r"\bar{x^2}", "bar(x²)"),
        (r"\mathbb{E}[y\mid x]", "𝔼[y | x]"),
        (r"\mathbf{x}\boldsymbol\beta\mathcal{L}\mathbb R", "𝐱𝛃ℒℝ"),
        (r"a\operatorname{Var}(x)", "a Var(x)"),
        (r"\alpha\text{step} - \log p", "α step − log p"),
        (r"\text{if $x>0$, 勉強}", "if x > 0, 勉強"),
        (r"\lVert b\rVert_2^2", "‖b‖₂²"),
        (r"|-x| - |y|", "|−x| − |y|"),
        (r"50\% + 1{,}000", "50% + 1,000"),
        (r"a \not= -b \not\in B", "a ≠ −b ∉ B"),
        (r"\sum_{i=1}^n x_i", "∑ᵢ₌₁ⁿ xᵢ"),
        (r"X \overset{iid}{\sim} F", "X ∼ⁱⁱᵈ F"),
        (r"\overbrace{a+b}^{n}", "overbrace(a + b, n)"),
        (r"\binom{n}{k}", "binom(n, k)"),
        (r"\begin{bmatrix}a&b\\c&d\end{bmatrix}", "[a, b; c, d]"),
        (r"\begin{cases}1,&x>0\\0&\text{else}\end{cases}", "{1, x > 0; 0, else}"),
        (r"\begin{aligned}a&=b\\[2pt]&+c\\&=d\end{aligned}", "a = b + c = d"),
        (r"\begin{aligned}&x=1\\&-y=2\end{aligned}", "x = 1; −y = 2"),
        (r"a\\[0,1]", "a; [0, 1]"),
        (r"x^{« 2»}", "x«²»"),
        (r"a+{«\text{[…]}»}", "a + «[…]»"),
        (r"a{«-»}b", "a «−» b"),
        (r"\frac{«a+b»}{c}", "(«a + b»)/c"),
        (r"«\frac{a}{b}»c", "«(a/b)»c"),
        (r"\hat{«x»}", "«x̂»"),
        (r"\text{a «b c» d}", "a «b c» d"),
    ],
)
def test_inline(latex, expected):
    assert inline(with_markers(latex)) == with_markers(expected)


PICTURES = {
    (r"-\frac{1}{n}\sum_{i=1}^n x_i", 80): """
           1   n
        − ───  ∑  xᵢ
           n  i=1""",
    (r"\left(\frac{a}{b}\right)^2 + \sqrt{a+b} + \overline{xy}", 80): """
        ⎛ a ⎞²    _____   __
        ⎜───⎟  + √a + b + xy
        ⎝ b ⎠""",
    (r"\sqrt{\frac{e^{z_k}}{2}}", 80): """
         ┌──────
         │   zₖ
         │  e
         │ ─────
        ╲│   2""",
    (r"\underset{\beta}{\arg\min} \underbrace{a+b}_{\text{誤差}}", 80): """
        arg min a + b
           β    ╰─┬─╯
                誤差""",
    (r"\begin{pmatrix}1&20\\300&4\end{pmatrix}^\top \binom nk", 80): """
        ⎛  1   20 ⎞ᵀ ⎛n⎞
        ⎜         ⎟  ⎜ ⎟
        ⎝ 300  4  ⎠  ⎝k⎠""",
    (r"\begin{array}{r|l}1&2\\\hline 30&4\end{array}", 80): """
         1 │ 2
        ───┼──
        30 │ 4""",
    (r"f=\begin{cases}1&x>0\\0&\text{else}\end{cases}", 80): """
            ⎧ 1  x > 0
        f = ⎨
            ⎩ 0  else""",
    (r"\begin{align*}ab&=c\\&=d\end{align*}", 80): """
        ab = c
           = d""",
    (r"a+b = c+d = e+f+g+h+i", 14): """
        a + b = c + d
          = e + f + g
          + h + i""",
    (r"\frac{«a+b+c»+d}{2}", 8): """
        («a + b +»
        «c» + d)/2""",
    (r"x = «\frac{a}{b}»", 80): """
             «a»
        x = «───»
             «b»""",
}


@pytest.mark.parametrize(("latex", "width"), PICTURES)
def test_display(latex, width):
    expected = dedent(PICTURES[latex, width]).removeprefix("\n")
    assert "\n".join(display(with_markers(latex), width)) == with_markers(expected)


@pytest.mark.parametrize(
    ("latex", "message"),
    [
        (r"\foo x", r"unknown command \foo"),
        (r"\begin{foo}x\end{foo}", "unknown environment foo"),
        (r"\begin{matrix}x\end{cases}", r"expected \end{matrix}"),
        ("50% of x", "unescaped %"),
        (r"\text{50% off}", "unescaped %"),
        ("{a", "missing }"),
        ("a}b", "unexpected }"),
        ("a & b", "unexpected &"),
        (r"\left(a", r"missing \right"),
        (r"\frac{a}", "ends too soon"),
        ("x^a^b", "double superscript"),
        ("x\x1b[31m", "unprintable"),
        pytest.param("x" * 4001, "longer than", id="long"),
        pytest.param("{" * 2000, "nested", id="braces"),
        pytest.param("(" * 2000, "nested", id="brackets"),
        pytest.param(r"\hat" * 900 + " x", "nested", id="commands"),
        pytest.param(r"a\over " * 500, "nested", id="infixes"),
        pytest.param(r"a\\" * 100, "rows or columns", id="rows"),
    ],
)
def test_what_cannot_be_drawn_is_named(latex, message):
    for draw in (inline, lambda source: display(source, 80)):
        with pytest.raises(MathsError, match=re.escape(message)):
            draw(latex)


def test_importing_does_not_load_the_parser():
    check = "import sys, rung.app.render.maths; sys.exit('pylatexenc' in sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)


FRAGMENTS = r"""
    { } { } ^ _ ' & \\ ( ) [ ] | \| x 2 - = , . $ \, \ « » 語 \frac \sqrt \hat \text \left \right
    \sum \limits \not \over \mathbf \mathrm \operatorname \underbrace \overset \substack \big
    \hline \begin{cases} \end{cases} \begin{array}{c|} \end{array} \begin \bf \boxed \tag
"""
TEMPLATES = r"""
    @+@ @=@ @-@ {@}{@} \frac{@}{@} {@}^{@} {@}_{@} \sqrt[{@}]{@} (@)|@| \binom{@}{@}
    \sum_{@}^{@} \bar{@}\log{@} \underbrace{@}_{@} \overset{@}{@} \left\{@\right.{@}
    \begin{pmatrix}@&@\end{pmatrix} \begin{aligned}@\\&@\end{aligned}
"""
LEAVES = "Tjkwxyz27語"

soup = st.lists(st.sampled_from(FRAGMENTS.split()), max_size=12).map(" ".join).map(with_markers)
formulas = st.recursive(
    st.sampled_from([*LEAVES, *(f"«{leaf}»" for leaf in LEAVES)]),
    lambda inner: st.builds(
        lambda template, first, second: template.replace("@", first, 1).replace("@", second),
        st.sampled_from(TEMPLATES.split()),
        inner,
        inner,
    ),
    max_leaves=8,
).map(with_markers)
widths = st.integers(2, 60)


def leaves_in(text):
    return Counter(filter(LEAVES.__contains__, unicodedata.normalize("NFKD", text)))


@seeded
@given(soup | st.text(max_size=20), st.integers(-1, 40))
def test_any_input_is_drawn_or_refused(latex, width):
    with suppress(MathsError):
        assert "\n" not in inline(latex)
        assert all(text_width(line) <= width for line in display(latex, width))


@seeded
@given(formulas, widths)
def test_no_letter_or_digit_is_lost(latex, width):
    expected = leaves_in(re.sub(r"\\(begin|end)\{\w+\}|\\[a-z]+", "", latex))
    assert leaves_in(inline(latex)) == expected
    assert leaves_in("".join(display(latex, width))) == expected


@seeded
@given(formulas, widths)
def test_lines_fit_and_their_markers_balance(latex, width):
    for line in display(latex, width):
        assert text_width(line) <= width
        assert re.fullmatch(
            f"({MARK_START}{MARK_END})*", re.sub(f"[^{MARK_START}{MARK_END}]", "", line)
        )


@seeded
@given(formulas, widths)
def test_markers_change_nothing_else(latex, width):
    assert unmarked(inline(latex)) == inline(unmarked(latex))
    assert list(map(unmarked, display(latex, width))) == display(unmarked(latex), width)
    assert (MARK_START in inline(latex)) == (MARK_START in latex)
