"""Where each control was drawn, and what the pointer means there."""

import math
from typing import NamedTuple

from rung.app.render.figure.canvas import Box
from rung.app.render.figure.controls import snapped
from rung.app.render.figure.scale import Scale, within
from rung.app.render.figure.spec import Handle, Setting, Slider, Toggle


class SliderTarget(NamedTuple):
    """A slider, and where its track is."""

    slider: Slider
    track: Box

    def distance(self, x: int, y: int) -> float:
        """Infinite for a miss."""
        near = self.track._replace(left=self.track.left - 1, width=self.track.width + 2)
        return 0 if near.holds(x, y) else math.inf

    def setting(self, x: int, y: int) -> Setting:
        fraction = (x - self.track.left) / max(self.track.width - 1, 1)
        return snapped(self.slider, self.slider.range.at(fraction))


class ToggleTarget(NamedTuple):
    """A switch, and the cells that flip it."""

    toggle: Toggle
    box: Box

    def distance(self, x: int, y: int) -> float:
        return 0 if self.box.holds(x, y) else math.inf

    def setting(self, x: int, y: int) -> Setting:
        return not self.toggle.value


class HandleTarget(NamedTuple):
    """A movable point, and the plot that it moves in."""

    handle: Handle
    panel: Box
    inner: Box
    x: Scale
    y: Scale

    def distance(self, x: int, y: int) -> float:
        if not self.panel.holds(x, y):
            return math.inf
        across = self.inner.left + self.x.position(self.handle.value[0]) - (x + 0.5)
        down = self.inner.bottom - self.y.position(self.handle.value[1]) - (y + 0.5)
        # A cell is twice as tall as it is wide.
        return math.hypot(across, 2 * down)

    def setting(self, x: int, y: int) -> Setting:
        return (
            within(self.x, x - self.inner.left, self.handle.x_range),
            within(self.y, self.inner.bottom - 1 - y, self.handle.y_range),
        )


Target = SliderTarget | ToggleTarget | HandleTarget
