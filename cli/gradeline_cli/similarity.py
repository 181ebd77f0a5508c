"""`gradeline similarity`: finds submissions that are alike, with no server."""

from pathlib import Path

import click


@click.command("similarity", short_help="Find submissions that are alike.")
@click.argument(
    "folder", required=False, type=click.Path(exists=True, file_okay=False, path_type=Path)
)
@click.option(
    "--from-lms",
    "download",
    metavar="ZIP",
    type=click.Path(exists=True, path_type=Path),
    help="Compare a class's download from an LMS, in place of FOLDER.",
)
@click.option(
    "--base",
    "bases",
    metavar="DIR",
    multiple=True,
    type=click.Path(exists=True, path_type=Path),
    help="Code that was handed out, and doesn't count. Of an assignment's folder, only starter/ "
    "and provided/ are used. Can be repeated.",
)
@click.option(
    "--earlier",
    metavar="DIR",
    multiple=True,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Submissions of an earlier term, which are compared only with FOLDER's. Can be repeated.",
)
@click.option("--all", "every_pair", is_flag=True, help="List every pair, not only the closest.")
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON per pair.")
@click.option(
    "--html",
    "html_folder",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="Also write a report into DIR, with the closest pairs' passages side by side.",
)
def command(
    folder: Path | None,
    download: Path | None,
    bases: tuple[Path, ...],
    earlier: tuple[Path, ...],
    every_pair: bool,
    as_json: bool,
    html_folder: Path | None,
) -> None:
    """Compare the submissions in FOLDER: each folder, archive or file in it is one.

    Similarity runs from 0 to 1. It is evidence for a person to judge, and no proof of copying.
    A submission that can't be read is named on standard error, and the others are compared.
    """
    from .similarity_input import children_of, read_base, students_of
    from .similarity_output import report

    others = [*bases, *earlier, *([html_folder] if html_folder else [])]
    past = {
        f"{term}/{name}": read
        for term in earlier
        for name, read in children_of(term, others).items()
    }
    if download and not folder:
        present, partners = students_of(download)
    elif folder and not download:
        present, partners = children_of(folder, others), []
    else:
        raise click.UsageError("Give either a FOLDER or --from-lms.")
    report(
        {**present, **past}, [past, *partners], read_base(bases), every_pair, as_json, html_folder
    )
