from rung.content.parsing.placeholders import fill_markdown, placeholders


def test_placeholders_need_their_spaces_and_their_values_stay_text():
    text = "{{ a }} `{{ a }}` $x^{{n}} = {{ b:.0% }}$"
    assert placeholders([text]) == ["a", "b:.0%"]
    assert fill_markdown(text, {"a": "*x*", "b:.0%": "5%"}) == r"\*x\* `*x*` $x^{{n}} = 5\%$"
