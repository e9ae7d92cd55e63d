"""Guesses at what a table's rows and columns hold, and what Anki's note types mean."""

import re
from functools import lru_cache
from typing import Literal

SAMPLE_ROWS = 200
FRONT_HEADINGS = ("front", "question", "prompt", "term", "word", "expression", "q")

_HEADINGS = re.compile(
    r"(front|back|question|answer|prompt|term|definition|word|phrase|meaning|translation|expression"
    r"|reading|example|sentence|note|hint|tag|deck|guid|id|text|extra|side ?\w|q|a|country|capital"
    r"|english|spanish|french|german|italian|portuguese|russian|japanese|chinese|korean|kanji|pinyin"
    r"|greek|latin|dutch|polish|arabic|turkish|hindi|swedish|vietnamese|category|vocabulary"
    r"|frage|antwort|vorderseite|rückseite|deutsch|englisch|pregunta|respuesta|español|inglé"
    r"|réponse|françai|anglai|вопрос|ответ|слово|перевод|单词|释义|単語|意味|단어|뜻)s?"
)
_HTML = re.compile(
    r"<(b|i|u|div|span|font|strong|em|sub|sup|p|li|code|pre)\b[^<>]*>[^\t\n]{1,500}?</\1>"
    r"|\S&nbsp;|&nbsp;\S|\S<br ?/?>\S|<img [^<>]*src=|\[sound:"
)
# Parts of the names that Anki's translations give to its standard note types.
_REVERSED = re.compile(
    r"revers|invers|invert|umgekehrt|omgekeerd|omvänt|baglæns|käänteinen|odwrotn|obr[aá][tc]|obrnj"
    r"|irányban|direktoj|deux sens|dos senses|convèrsa|malairt|ngược|bolak-balik|întors|teskari"
    r"|alderantzizko|apvērst|ters kart|αντεστραμ|обратн|обърнат|зворотн|адваротн|кері|հետադարձ"
    r"|הופכי|ֿאַרקערט|معكوسة|ئۆرۈل|وارونه|उलट|ଓଲଟା|വിപരീത|กลับด้าน|反転|反向|翻转"
)
_OPTIONAL = re.compile(
    r"op[tczsț]i|facultativ|wahlweise|valbart|valgfri|valinnai|volitel|voliteľ|opcjon|egyik|unu aŭ"
    r"|rogha|tùy chọn|ixtiyoriy|aukerako|izbirno|po volji|izvēles|seçimli|επιλογή|избор|выбор"
    r"|необов|неабав|қосымша|ընտրության|אופציונלי|ברירה|اختيارية|تاللاش|انتخابی|वैकल्पिक|ବୈକଲ୍ପିକ"
    r"|ഓപ്|追加可能|選擇性|可选"
)
_TYPED = re.compile(
    r"\((type in|typ het|írd be|skriv in|digit|saisi|enigi|clóscr|escri|teclear|nhập|ketik|tasta"
    r"|antwort eintippen|javobni|upisiv|vnesi|kirjoita|wpisyw|napsat|πληκτρ|напісанне|з вдрук"
    r"|с вводом|жауапты|մուտք|הקלד|مع كتابة|تایپ|พิมพ์|文字入力)|（[輸输]入答案"
)

NoteType = Literal["basic", "reversed", "optionally reversed", "typed"]


def is_header(cells: list[str]) -> bool:
    filled = [cell.casefold() for cell in cells if cell]
    known = [cell for cell in filled if _HEADINGS.fullmatch(cell)]
    return len(known) >= 2 and 2 * len(known) >= len(filled)


@lru_cache(maxsize=256)
def note_type(name: str) -> NoteType:
    name = name.lower()
    if _REVERSED.search(name):
        return "optionally reversed" if _OPTIONAL.search(name) else "reversed"
    return "typed" if _TYPED.search(name) else "basic"


def holds_html(text: str) -> bool:
    """Whether it has the markup that Anki's editor leaves, and does not just name a tag."""
    return bool(_HTML.search(text))


def tags_column(rows: list[list[str]], is_ankis: bool) -> int | None:
    """The last column of an export with no headers, if it holds tags."""
    width = len(rows[0])
    if any(len(cells) != width for cells in rows):
        return None
    column = max(n for cells in rows for n, cell in enumerate(cells) if cell)
    last = [cells[column] for cells in rows if cells[column]]
    if column < 2:
        return None
    if not all(re.fullmatch(r"[\w:/&.+# -]+", cell) for cell in last):
        return None
    tags = " ".join(last).split()
    are_nested = 2 * sum("::" in tag for tag in tags) > len(tags)
    are_shared = 2 * len(set(tags)) <= len(tags)
    # Any two of the three signs.
    return column if are_shared + are_nested + is_ankis >= 2 else None


def counts_the_rows(rows: list[list[str]], column: int) -> bool:
    """Whether a column holds 1, 2, 3 and so on."""
    numbers = [cells[column].rstrip(".") for cells in rows if column < len(cells)]
    return len(numbers) > 2 and numbers == [str(n) for n in range(1, len(numbers) + 1)]
