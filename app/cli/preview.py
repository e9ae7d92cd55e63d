"""`rung preview`: show an author's cards and lessons as learners will see them."""

import click

from rung.app.authoring.preview import Preview
from rung.app.cli.interactive import run_interface
from rung.app.tui.preview import Previewer


@click.command("preview")
@click.argument("target", metavar="PATH[#ID]", default=".")
@click.option("--seed", type=click.IntRange(0, 2**32 - 1), default=0, help="The first variant.")
def command(target: str, seed: int) -> None:
    """Show the cards and lessons at PATH, reloading whenever you save. Records nothing.

    Ctrl+L and Ctrl+B step through seeds; F7 and F8 through cards and lessons.

    \b
    Examples:
      rung preview my-course
      rung preview my-course#value-range --seed 7
      rung preview my-course/lesson.md
    """
    preview = Preview(target, seed)
    run_interface(lambda app: Previewer(app, preview).start())
