"""Compares the cards that Rung makes of Anki packages with what Anki shows.

    uv sync --group benchmark
    uv run python -m tests.benchmarks.anki_fidelity PACKAGE...

The `anki` library renders each card, and headless Chromium says which of its text is visible.
Chromium is found on PATH, or in $CHROMIUM. The cards' own scripts do not run, and nothing is
fetched. The two are compared letter by letter, in any order, so that layout does not count.
"""

import argparse
import html
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unicodedata
from collections import Counter
from pathlib import Path

from anki.collection import Collection, ImportAnkiPackageOptions, ImportAnkiPackageRequest
from markdown_it import MarkdownIt

from rung.app.common.errors import RungError
from rung.content.formats.anki import open_anki
from rung.content.formats.notes import Ids, Skipped
from rung.content.parsing.spans import MATHS, masked
from rung.content.parsing.writing import read_back

PAGE = """<!doctype html><meta charset=utf-8>
<meta http-equiv=Content-Security-Policy
  content="default-src 'none'; style-src 'unsafe-inline' file:; script-src 'nonce-own'">
<iframe width=1000 height=800></iframe><pre id=result></pre><script nonce=own>
const page = document.querySelector("iframe").contentDocument;
let hintLabels = [];
function visibleText([css, classes, side], isBack) {
  page.head.innerHTML = `<style>${css}</style>`;
  page.body.className = classes;
  page.body.innerHTML = `<div id=qa>${side}</div>`;
  // Rung leaves out controls and line numbers, makes SVG a picture, and opens a back's hints.
  page.querySelectorAll("svg, a.hint, button, .CodeMirror-gutter-wrapper, .linenos, .lineno")
    .forEach(e => e.remove());
  const labels = [...page.querySelectorAll("details:not([open]) > summary")];
  if (!isBack) hintLabels = labels.map(e => e.textContent);
  if (!isBack) page.querySelectorAll("details:not([open])").forEach(e => e.remove());
  labels.filter(e => hintLabels.includes(e.textContent)).forEach(e => e.remove());
  if (isBack) page.querySelectorAll("details").forEach(e => e.open = true);
  if (isBack) page.querySelectorAll("div.hint[id^=hint]").forEach(e => e.style.display = "block");
  const walker = page.createTreeWalker(page.body, NodeFilter.SHOW_TEXT), texts = [];
  const options = {opacityProperty: true, visibilityProperty: true};
  for (let node; node = walker.nextNode();) {
    const element = node.parentElement, style = getComputedStyle(element);
    const isSeen = element.checkVisibility(options) && parseFloat(style.fontSize);
    if (isSeen) texts.push(node.data);
  }
  return texts.join("");
}
result.textContent = JSON.stringify(SIDES.map((side, place) => visibleText(side, place % 2)));
</script>"""
FLAGS = [
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update", "--dump-dom"),
]
# Anki's marks for sounds and for the box to type in, and formulas, which the two write differently.
NOT_TEXT = re.compile(r"\[anki:play:.*?\]|\[\[type:.*?\]\]|\\\(.*?\\\)|\\\[.*?\\\]", re.DOTALL)
MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def ankis_cards(package, folder, most):
    """For an even sample: each card's note id, its place, and its two sides for the browser."""
    collection = Collection(str(folder / "collection.anki2"))
    options = ImportAnkiPackageOptions(with_scheduling=True)
    request = ImportAnkiPackageRequest(package_path=str(package.resolve()), options=options)
    collection.import_anki_package(request)
    numbers, cards = sorted(collection.find_cards("")), []
    for number in numbers[:: len(numbers) // most + 1]:
        card = collection.get_card(number)
        shown, classes = card.render_output(), f"card card{card.ord + 1}"
        sides = [(shown.css, classes, text) for text in (shown.question_text, shown.answer_text)]
        # Anki shows LaTeX as a picture, in which a browser finds no text.
        if not any("class=latex" in text or "[latex]" in text for _, _, text in sides):
            cards.append((Ids().of(card.note().guid), card.ord, sides))
    collection.close()
    return cards


def visible_texts(sides, folder):
    page = folder / "page.html"
    page.write_text(PAGE.replace("SIDES", json.dumps(sides).replace("<", "\\u003c")), "utf-8")
    browser = os.environ.get("CHROMIUM") or shutil.which("chromium") or sys.exit("No chromium.")
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    command = [browser, *FLAGS, *as_root, f"--user-data-dir={folder / 'profile'}", page.as_uri()]
    dom = subprocess.run(command, capture_output=True, check=True, timeout=600).stdout.decode()
    return json.loads(html.unescape(re.search(r'<pre id="result">(.*?)</pre>', dom, re.S)[1]))


def rungs_cards(package):
    cards, reasons = {}, Counter()
    with open_anki(package) as deck:
        entries = list(deck.entries)
        for note in deck.notes_of(entries) if entries else ():
            try:
                if isinstance(note, Skipped):
                    raise RungError(note.reason)
                cards |= {card.id: card for card in read_back(note.written(note.id)[0])}
            except RungError as error:
                reasons[str(error)] += 1
    return cards, reasons


def counterpart(cards, note, place):
    ids = [f"{note}:c{place + 1}", f"{note}-{place + 1}" if place else note]
    ids += [name for name in cards if name.startswith(note) and name.endswith(":reverse")]
    return next((cards[name] for name in ids if name in cards), None)


def text_of(markdown):
    pieces, done = [], 0
    for formula in MATHS.finditer(re.sub(r"\\[\\$]", "xx", masked(markdown))):
        pieces.append(markdown[done : formula.start()])
        done = formula.end()
    written = MARKDOWN.render("".join([*pieces, markdown[done:]]))
    return html.unescape(re.sub(r"<[^<>]*>", "", written))


def letters(text):
    return Counter(c for c in unicodedata.normalize("NFKC", text) if c.isalnum())


def faults(card, front, back):
    their_front, their_back = (letters(NOT_TEXT.sub("", side)) for side in (front, back))
    our_front = letters(text_of(card.prompt))
    shown = [card.revealed or card.prompt, "" if card.revealed else card.answer or "", card.why]
    our_back = letters(" ".join(map(text_of, [*shown, *card.hints])))
    added = letters(text_of(card.why if card.revealed or card.accepted else card.answer or ""))
    found = {
        "front shows more": our_front - their_front,
        "front lacks": their_front - our_front,
        "back shows more": added - their_back,
        "back lacks": their_back - our_back,
    }
    return {kind: "".join(extra.elements()) for kind, extra in found.items() if extra}


def compare(package, most, examples):
    """Prints what differs, and returns how many cards do."""
    ours, reasons = rungs_cards(package)
    with tempfile.TemporaryDirectory() as name:
        theirs = ankis_cards(package, Path(name), most)
        texts = visible_texts([side for _, _, sides in theirs for side in sides], Path(name))
    differing, absent = [], 0
    for (note, place, _), front, back in zip(theirs, texts[::2], texts[1::2], strict=True):
        if not (card := counterpart(ours, note, place)):
            absent += 1
        elif found := faults(card, front, back):
            differing.append((card, found, front, back))
    print(f"{package.name}: {len(theirs)} compared, {len(differing)} differ, {absent} not imported")
    for reason, count in reasons.most_common(5):
        print(f"  listed {count}: {reason}")
    for card, found, front, back in differing[:examples]:
        print(f"  {card.id}: {str(found)[:200]}")
        print(f"    Anki: {' '.join(front.split())[:300]!r}, {' '.join(back.split())[:300]!r}")
        print(f"    Rung: {card.prompt[:300]!r}, {(card.answer or '')[:300]!r}, {card.why[:300]!r}")
    return len(differing)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("packages", nargs="+", type=Path)
    parser.add_argument("--cards", type=int, default=300, help="the most to compare of a package")
    parser.add_argument("--examples", type=int, default=2, help="differences to show of a package")
    given = parser.parse_args()
    sys.exit(any([compare(path, given.cards, given.examples) for path in given.packages]))  # noqa: C419
