"""The colour and the pattern of each series. The patterns alone tell them apart."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from rich.color import blend_rgb, parse_rgb_hex

from rung.app.render.figure import spec
from rung.app.render.palette import DARK, LIGHT, Palette

_Choice = TypeVar("_Choice")

_ON_DARK = ("#6cb2ff", "#ffab5c", "#5fd7a7", "#f08ad0", "#e3d96b", "#b39dff", "#6fdbe8", "#ff8080")
_ON_LIGHT = ("#1463c7", "#c25400", "#0b7f5b", "#b52d8a", "#7d7000", "#6a45d1", "#007a8c", "#c42b2b")
_ON_UNKNOWN = ("blue", "yellow", "green", "magenta", "cyan", "red")
_SCHEMES: dict[Palette, tuple[Sequence[str], str]] = {
    DARK: (_ON_DARK, "#181b21"),
    LIGHT: (_ON_LIGHT, "#ffffff"),
}

HANDLE = "◉"
# In place of a marker, for a cloud that is better drawn dot by dot.
FINE = "⠪"
_CLOUD = 200
_MARKERS = "•×+○◆▲□▽"
_SHADES = "█▒░▓▚≡"
# Each is the dots of a stroke that are inked, and the legend's picture of it.
_DASHES = (
    ("1", "⠒⠒⠒⠒"),
    ("111100", "⠒⠒ ⠒⠒"),
    ("10", "⠂⠂⠂⠂"),
    ("1111100100", "⠒⠒⠂⠐ ⠒"),
    ("1100", "⠒ ⠒ ⠒"),
    ("1000", "⠂ ⠂ ⠂"),
)
_HATCHES = "░╱╲╳"
_STROKED = (spec.Line, spec.Contour, spec.Segments)


class Look(NamedTuple):
    """How one series is drawn, and its picture in the legend."""

    colour: str
    # A marker, a shade or a hatch; none for what is drawn in strokes.
    glyph: str = ""
    dashes: str = "1"
    swatch: str = ""
    # The background of what is drawn over it.
    fill: str = ""
    # Where `colour` is softened for cells, the colour at its full strength.
    ink: str = ""

    @property
    def style(self) -> str:
        return f"{self.colour} on {self.fill}" if self.fill and self.glyph != "█" else self.colour


def handle_style(palette: Palette) -> str:
    return f"bold {palette.bad}"


def is_cloud(series: spec.Series) -> bool:
    return isinstance(series, spec.Scatter) and len(series.x) > _CLOUD


class Looks:
    """A figure's looks, given out by label, so that a label looks the same in every panel."""

    def __init__(self, figure: spec.Figure, palette: Palette) -> None:
        self.palette = palette
        self._colours, self._paper = _SCHEMES.get(palette.without_pictures, (_ON_UNKNOWN, ""))
        self._ranks: dict[str, dict[object, int]] = {}
        self._handles = {c.label for c in figure.controls if isinstance(c, spec.Handle)}
        everything = [series for panel in figure.panels for series in panel.series]
        self._fine = {series.label for series in everything if is_cloud(series)}
        for panel in figure.panels:
            # Without colour, a line would be lost among dots like its own.
            if any(isinstance(series, _STROKED) for series in panel.series):
                self._fine -= {series.label for series in panel.series}
        # A lone contour, such as a decision boundary, is named by the legend and not its level.
        levels = {(s.label, s.level) for s in everything if isinstance(s, spec.Contour)}
        counts = Counter(label for label, _ in levels)
        self.numbered = {label for label, count in counts.items() if count > 1 or not label}
        # A second histogram is an outline, so that neither hides the other.
        self._outlined: set[str] = set()
        for panel in figure.panels:
            labels = [series.label for series in panel.series if isinstance(series, spec.Histogram)]
            self._outlined.update(labels[1:])
        self.legend: dict[str, list[Look]] = {}
        for series in everything:
            look = self.of(series)
            if series.label and look.swatch:
                shown = self.legend.setdefault(series.label, [])
                if look not in shown:
                    shown.append(look)

    def of(self, series: spec.Series) -> Look:
        label = series.label
        is_a_guide = isinstance(series, spec.Segments | spec.Contour) and not label
        if is_a_guide or isinstance(series, spec.Rule):
            return Look(self.palette.muted)
        if isinstance(series, spec.Scatter) and label in self._handles:
            return Look(handle_style(self.palette), HANDLE)
        owner = label or (spec.Line if isinstance(series, spec.Band) else type(series))
        colour = self._pick("colour", self._colours, owner)
        match series:
            case spec.Scatter() if label in self._fine and not self._rank("cloud", label):
                return Look(colour, FINE, swatch=FINE)
            case spec.Scatter():
                marker = self._pick("marker", _MARKERS, label)
                return Look(colour, marker, swatch=marker)
            case spec.Band():
                hatch = self._pick("hatch", _HATCHES, label)
                faint = self._tint(colour, 0.36) or f"dim {colour}"
                fill = self._tint(colour, 0.22)
                return Look(faint, hatch, swatch=hatch * 3, fill=fill, ink=colour)
            case spec.Bars():
                shade = self._pick("shade", _SHADES, label)
                return Look(colour, shade, swatch=shade * 2)
            case spec.Histogram() if label not in self._outlined:
                # Soft enough for a line to show against it.
                soft = self._tint(colour, 0.55)
                return Look(soft or colour, "█", swatch="▄█", fill=soft, ink=colour)
            case spec.Segments():
                return Look(colour, "", self._pick("stick", _DASHES, label)[0], "⡇")
            case spec.Contour() if label in self.numbered:
                dashes, swatch = self._pick("contour", _DASHES, label)
                return Look(colour, "", dashes, f"{swatch[:2]}n{swatch[-2:]}")
        return Look(colour, "", *self._pick("stroke", _DASHES, owner))

    def _rank(self, family: str, owner: object) -> int:
        ranks = self._ranks.setdefault(family, {})
        return ranks.setdefault(owner, len(ranks))

    def _pick(self, family: str, choices: Sequence[_Choice], owner: object) -> _Choice:
        return choices[self._rank(family, owner) % len(choices)]

    def _tint(self, colour: str, strength: float) -> str:
        """Empty when the background is unknown."""
        if not self._paper:
            return ""
        return blend_rgb(parse_rgb_hex(self._paper[1:]), parse_rgb_hex(colour[1:]), strength).hex
