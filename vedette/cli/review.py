"""`vedette review`: doubtful matches, and overriding a match for good."""

from typing import Annotated

import typer

from vedette.cli.session import AsJson, finish, session

app = typer.Typer(rich_markup_mode=None)

Document = Annotated[
    str, typer.Argument(metavar="ID", help="An id, alias or URL of a document that is held.")
]
Note = Annotated[str | None, typer.Option(metavar="TEXT", help="Why; kept with the review.")]


@app.callback(invoke_without_command=True)
def review(context: typer.Context, as_json: AsJson = False) -> None:
    """List papers that may be one work, and join or split works for good.

    \b
    Examples:
      vedette review
      vedette review join 2406.01234 10.1145/3658644.3690291
      vedette review split 2406.01234 10.1145/3658644.3690291
    """
    if context.invoked_subcommand:
        return
    from vedette import pipeline
    from vedette.answer.review import suggestions
    from vedette.cli.output import print_json
    from vedette.cli.scholarly_views import print_suggestions
    from vedette.ledger import reviews

    with session() as workspace:
        pipeline.judge(workspace)
        with workspace.ledger.reading() as connection:
            found, rulings = suggestions(connection), reviews.rulings(connection)
        if as_json:
            print_json(
                {"suggestions": [each.as_json() for each in found], "reviews": list(map(vars, rulings))}
            )
        else:
            print_suggestions(found, rulings)


@app.command()
def join(one: Document, other: Document, note: Note = None, as_json: AsJson = False) -> None:
    """Say that two documents are one work. It outlives every rerun and rebuild.

    \b
    Examples:
      vedette review join 2406.01234 10.1145/3658644.3690291 --note "retitled for the camera-ready"
    """
    _rule([one, other], True, note, as_json)


@app.command()
def split(
    one: Document,
    other: Annotated[
        str | None, typer.Argument(metavar="[OTHER]", help="Without it, ID leaves its work altogether.")
    ] = None,
    note: Note = None,
    as_json: AsJson = False,
) -> None:
    """Say that two documents are different works. It outlives every rerun and rebuild.

    \b
    Examples:
      vedette review split 2406.01234 10.1145/3658644.3690291
      vedette review split 2406.01234
    """
    _rule([one, *filter(None, [other])], False, note, as_json)


def _rule(names: list[str], same: bool, note: str | None, as_json: bool) -> None:
    from vedette.answer.review import rule
    from vedette.cli.collect import update_graph
    from vedette.cli.output import print_json, print_lines, say
    from vedette.schema.text import one_line

    with session() as workspace:
        works = rule(workspace, names, same, note and one_line(note))
        if as_json:
            print_json({"works": works})
        else:
            say("Joined." if same else "Split.")
            print_lines([("Work", ", ".join(work)) for work in works])
        graph_is_current = update_graph(workspace)
    finish(failed=not graph_is_current, partly=False)
