import click

from rung.app.cli.common import open_collection, warn
from rung.app.cli.interactive import has_full_terminal, run_interface


@click.command("review", short_help="Go straight to today's cards.")
@click.argument("query", nargs=-1)
@click.option("--plain", is_flag=True, help="Plain lines, for screen readers and dumb terminals.")
@click.option("--ahead", is_flag=True, help="Practise every card that matches, due or not.")
def command(query: tuple[str, ...], plain: bool, ahead: bool) -> None:
    """Review today's cards, or those of them that match QUERY (see `rung cards --help`).

    \b
    Examples:
      rung review
      rung review course:regression kind:code
      rung review --ahead lesson:residuals
      rung review --plain
    """
    if not plain and has_full_terminal():
        run_interface(lambda app: app.review(" ".join(query), ahead=ahead))
        return
    from rung.app.cli.plain_review import PlainReview
    from rung.app.collection.bundled_copies import follow_upgrades
    from rung.app.study.poser import Poser
    from rung.app.study.sitting import Sitting

    with open_collection() as collection, Poser(collection) as poser:
        warn(follow_upgrades(collection) + collection.notices())
        PlainReview(Sitting(collection, poser, " ".join(query), ahead)).run()
