from rung.content.parsing.links import definition, read_glossary


def test_a_glossary_forgives_case_plurals_and_wrapped_lines():
    glossary = read_glossary(["**Residual**", ": actual less", "fitted", "Loss", ": a cost"])
    assert definition("residuals", glossary) == "actual less fitted"
    assert definition("LOSSES", glossary) == "a cost"
