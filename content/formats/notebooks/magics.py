"""IPython's magics and shell lines, as plain Python."""

import re

from rung.content.parsing.starters import parsed

# What a line that only IPython can run becomes. The name is then a reason not to run it.
NEEDS_IPYTHON = "get_ipython"

_MAGIC = re.compile(r"(\s*)((?:[\w, ]+= *)?)(%%?[a-zA-Z]\w*|!(?!=))(.*)")
_HELP = re.compile(r"\s*(\?\??[\w.]+|[\w.]+\?\??)\s*")
# Those that set up the notebook itself, and change no result.
_SETTINGS = re.compile(
    r"%(matplotlib|config|(re)?load_ext|autoreload|aimport|precision|xmode|pip|conda|autosave)\b"
    r"|%%(time|timeit|capture|prun)\b|! *(python3? -m )?(pip3?|conda|mamba) install"
)
_TIMING_OPTIONS = re.compile(r"^(\s+-[nrp] ?\d+|\s+-[oqtc]\b)*\s*")
_PYLAB = "import numpy as np\nimport matplotlib.pyplot as plt\nfrom pylab import *"
# A worker has no window, and matplotlib warns of that.
_SHOW = re.compile(r"^([ \t]*)(?:plt|pyplot|pylab|fig)\.show\(\);?[ \t]*(?:#.*)?$", re.MULTILINE)


def as_python(source: str) -> str:
    if not parsed(source):
        first, _, _ = source.partition("\n")
        if first.startswith("%%") and not _SETTINGS.match(first):
            return f"{NEEDS_IPYTHON}()"
        lines = (_line_as_python(line) for line in source.split("\n"))
        source = "\n".join(line for line in lines if line is not None)
    return _SHOW.sub(lambda show: f"{show[1]}pass" if show[1] else "", source).strip("\n")


def _line_as_python(line: str) -> str | None:
    if _HELP.fullmatch(line):
        return f"{NEEDS_IPYTHON}()"
    if not (found := _MAGIC.fullmatch(line)):
        return line
    margin, target, magic, rest = found.groups()
    if _SETTINGS.match(magic + rest):
        return f"{margin}pass" if margin else None
    if magic == "%pylab":
        return _PYLAB
    if magic == "%time" or (magic == "%timeit" and not target):
        return margin + target + _TIMING_OPTIONS.sub("", rest)
    return f"{margin}{target}{NEEDS_IPYTHON}()"
