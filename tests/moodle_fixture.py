"""Writes small banks in Moodle XML."""


def quiz(*questions):
    return '<?xml version="1.0" encoding="UTF-8"?>\n<quiz>\n' + "\n".join(questions) + "\n</quiz>\n"


def text(tag, html, inside="", attributes=""):
    return f'<{tag} format="html" {attributes}><text><![CDATA[{html}]]></text>{inside}</{tag}>'


def question(kind, prompt, *parts, files=""):
    return (
        f'<question type="{kind}">{text("questiontext", prompt, files)}{"".join(parts)}</question>'
    )


def answer(html, percent, feedback="", inside=""):
    return text("answer", html, text("feedback", feedback) + inside, f'fraction="{percent}"')


def datasets(**variables):
    written = ""
    for name, values in variables.items():
        items = "".join(f"<dataset_item><value>{value}</value></dataset_item>" for value in values)
        written += (
            f"<dataset_definition><name><text>{name}</text></name>{items}</dataset_definition>"
        )
    return f"<dataset_definitions>{written}</dataset_definitions>"


def calculated(prompt, formula, **variables):
    within = "<tolerance>0.01</tolerance><tolerancetype>1</tolerancetype>"
    return question("calculated", prompt, answer(formula, 100, "", within), datasets(**variables))
