import click

from rung.app.cli.common import emit, json_option, open_collection, warn
from rung.app.cli.interactive import has_full_terminal, run_interface
from rung.app.plain.console import say


@click.command("learn", short_help="Take a lesson.")
@click.argument("lesson", required=False)
@click.option("--plain", is_flag=True, help="Plain lines, for screen readers and dumb terminals.")
@click.option("--list", "listing", is_flag=True, help="List the lessons instead.")
@json_option
def command(lesson: str | None, plain: bool, listing: bool, as_json: bool) -> None:
    """Take LESSON, given as its id, as COURSE/id or as a course; by default, the next one.

    \b
    Examples:
      rung learn
      rung learn regression/residuals
      rung learn --list
    """
    from rung.app.collection.lessons import find_lesson

    if listing or as_json:
        _list_lessons(as_json)
    elif not plain and has_full_terminal():
        run_interface(lambda app: app.learn(find_lesson(app.collection, lesson)))
    else:
        from rung.app.collection.bundled_copies import follow_upgrades
        from rung.app.plain.lesson import PlainLesson
        from rung.app.study.lesson_study import LessonStudy
        from rung.app.study.question_loader import QuestionLoader

        with open_collection() as collection, QuestionLoader(collection) as loader:
            warn(follow_upgrades(collection))
            PlainLesson(LessonStudy(collection, loader, find_lesson(collection, lesson))).run()


def _list_lessons(as_json: bool) -> None:
    from rung.app.collection.lessons import all_lessons

    with open_collection() as collection:
        lessons = all_lessons(collection)
    if as_json:
        emit(
            [
                {"id": m.name, "title": m.outline.title, "minutes": m.outline.minutes}
                | {"after": m.outline.after, "completed": m.completed}
                for m in lessons
            ]
        )
        return
    width = max((len(lesson.name) for lesson in lessons), default=0)
    for lesson in lessons:
        say(f"{lesson.name:{width}}  {lesson.outline.title}" + " (complete)" * lesson.completed)
