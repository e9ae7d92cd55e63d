"""The `fig` of an author's script, which is run from the top whenever a control changes."""

from collections.abc import Mapping
from numbers import Integral
from typing import Any, TypeVar, cast

import numpy as np

from rung.app.render.figure.controls import snapped, with_setting
from rung.app.render.figure.numbers import number_text, typeset
from rung.app.render.figure.spec import (
    Axis,
    Control,
    Figure,
    Handle,
    Interval,
    Readout,
    Setting,
    Slider,
    Toggle,
)
from rung.app.sandbox.worker.figure_data import limits, number, words
from rung.app.sandbox.worker.figure_plot import Plot

_Control = TypeVar("_Control", Slider, Toggle, Handle)


class FigureBuilder:
    """Gathers what a script describes into a figure, for one setting of its controls."""

    def __init__(self, settings: Mapping[str, Setting]) -> None:
        self._settings = settings
        self._plots: list[Plot] = []
        self._controls: dict[str, Control] = {}
        self._readouts: list[Readout] = []
        self._description = ""

    def slider(
        self,
        label: str,
        low: float,
        high: float,
        value: float | None = None,
        step: float | None = None,
        log: bool = False,
    ) -> float:
        """It starts at `value`, or else in the middle. Given only ints, it returns an int."""
        given = (low, high, value if step is None else step)
        whole = all(isinstance(n, Integral) for n in given if n is not None)
        interval = Interval(number(low, "low"), number(high, "high"), bool(log))
        size = number(step, "step") if step is not None else 1.0 if whole else None
        slider = Slider(words(label), interval.low, interval, size)
        start = snapped(slider, interval.at(0.5)) if value is None else number(value, "value")
        slider = self._add(Slider(slider.label, interval.clamped(start), interval, size), whole)
        return round(slider.value) if whole else slider.value

    def toggle(self, label: str, value: bool = False) -> bool:
        return self._add(Toggle(words(label), bool(value))).value

    def readout(self, label: str, value: Any, format: str = ".3g") -> None:
        if isinstance(value, str | bool | np.bool_):
            self._readouts.append(Readout(words(label), words(value), numeric=False))
            return
        amount = number(value, "a readout that is not text")
        if format == ".3g" or not np.isfinite(amount):
            # Unlike format(), this keeps 1234 whole.
            text = number_text(amount)
        else:
            text = typeset(f"{value if isinstance(value, Integral) else amount + 0.0:{format}}")
        self._readouts.append(Readout(words(label), text))

    def describe(self, text: str) -> None:
        self._description = f"{self._description} {words(text)}".strip()

    def plot(
        self,
        title: str = "",
        x: str = "",
        y: str = "",
        xlim: tuple[float, float] | None = None,
        ylim: tuple[float, float] | None = None,
        xlog: bool = False,
    ) -> Plot:
        if not all(isinstance(name, str) for name in (title, x, y)):
            raise TypeError("fig.plot() takes titles; for data, write fig.plot().line(x, y)")
        across = Axis(words(x), limits(xlim, "xlim", bool(xlog)), bool(xlog))
        up = Axis(words(y), limits(ylim, "ylim"))
        self._plots.append(Plot(words(title), across, up, len(self._plots), self._add))
        return self._plots[-1]

    def finish(self) -> Figure:
        panels = [plot.finish() for plot in self._plots]
        controls = list(self._controls.values())
        movable = any(isinstance(control, Handle) for control in controls)
        if not (movable or self._readouts or any(panel.series for panel in panels)):
            raise ValueError("the script drew nothing; start with fig.plot().line(x, y)")
        return Figure(panels, controls, self._readouts, self._description)

    def _add(self, control: _Control, whole: bool = False) -> _Control:
        if not control.label:
            raise ValueError("a control needs a label")
        if control.label in self._controls:
            raise ValueError(f"two controls are labelled {control.label!r}; each needs its own")
        current = with_setting(control, self._settings.get(control.label))
        if whole and isinstance(current, Slider):
            current = with_setting(current, round(current.value))
        self._controls[control.label] = current
        return cast(_Control, current)
