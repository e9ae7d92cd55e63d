"""The statistics screen."""

from rung.app.collection.statistics import gather, recall_estimator
from rung.app.render.lines import Lines
from rung.app.render.palette import Palette
from rung.app.tui.background import when_done
from rung.app.tui.reader import ReaderScreen
from rung.app.views.statistics_text import recall_sentence, statistics_lines


class StatsScreen(ReaderScreen):
    """The statistics, with an estimate of recall that fills in once it has been computed."""

    def __init__(self) -> None:
        super().__init__(self._draw_statistics)
        self._statistics = gather(self.rung.collection)
        self._recall = "Estimating what you would remember today…"

    def on_mount(self) -> None:
        self.call_after_refresh(self._estimate)

    def _estimate(self) -> None:
        estimate = self.rung.loader.in_background(recall_estimator(self.rung.collection))

        def show() -> None:
            self._recall = recall_sentence(estimate.result())
            self.redraw_pages()

        when_done(self, estimate, show)

    def _draw_statistics(self, width: int, palette: Palette) -> Lines:
        return statistics_lines(self._statistics, self._recall, width, palette)
