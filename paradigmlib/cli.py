"""The `paradigmlib` command. Each subcommand imports what it needs, so that `--help` is quick."""

import argparse
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from paradigmlib import __version__, train_command
from paradigmlib.profiles import PROFILES, get_profile
from paradigmlib.publishing.book import Book, BookError

_BOOK_TOOLS = {"ipykernel", "jupyter_client", "nbclient", "nbformat", "papermill"}


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line, and return its exit status."""
    args = _parser().parse_args(argv)
    try:
        return args.handler(args) or 0
    except (BookError, OSError, ValueError) as error:
        message = str(error)
    except ModuleNotFoundError as error:
        if error.name not in _BOOK_TOOLS:
            raise
        message = (
            f"{error.name} is not installed. This command needs the book's tools: "
            "install paradigmlib with its [book] extra, as in pip install '.[book,chapters]'."
        )
    except KeyboardInterrupt:
        print("paradigmlib: interrupted", file=sys.stderr)
        return 130
    print(f"paradigmlib: {message}", file=sys.stderr)
    return 1


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="paradigmlib", description="Run and build the book, fetch its data, train its models."
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(
        name: str, handler: Callable[[argparse.Namespace], int | None], about: str
    ) -> argparse.ArgumentParser:
        subparser = commands.add_parser(name, help=about, description=about, allow_abbrev=False)
        subparser.set_defaults(handler=handler)
        return subparser

    run = command("run", _run, "execute chapters, and build the site from that run")
    run.add_argument("chapters", nargs="*", metavar="CHAPTER", help="numbers or names (all)")
    run.add_argument("--profile", choices=PROFILES, default="quick", help="the size (quick)")
    run.add_argument(
        "-p",
        "--parameter",
        nargs=2,
        action="append",
        default=[],
        metavar=("NAME", "VALUE"),
        help="set a notebook parameter, as in -p data sample",
    )
    run.add_argument("--store", action="store_true", help="write the outputs into notebooks/")
    run.add_argument("--no-build", action="store_true", help="do not build the site")

    command("build", _build, "build the site from the stored outputs, without executing")

    data = command("data", _data, "list the named data sets, or fetch some")
    data.add_argument("names", nargs="*", metavar="NAME", help="data sets to fetch")
    data.add_argument("--all", action="store_true", help="fetch every data set")
    data.add_argument("--profile", choices=PROFILES, help="fetch only what this profile reads")

    train_command.add_arguments(command("train", train_command.main, "train a model: a long job"))

    students = command("students", _students, "write the notebooks of the two tutorials")
    students.add_argument("folder", nargs="?", type=Path, help="where to (_build/students)")
    students.add_argument("--overwrite", action="store_true", help="replace changed notebooks")

    command("check", _check, "fail if stored outputs or generated pages are stale")
    command("results", _results, "regenerate the results page and the headline figures")

    repository = command("repository", _repository, "point the Colab buttons and cells at a URL")
    repository.add_argument("url", help="such as https://github.com/OWNER/NAME")
    repository.add_argument("--branch", default="main", help="the published branch (main)")
    return parser


def _run(args: argparse.Namespace) -> int:
    from paradigmlib.publishing import runner, website

    book = Book.find()
    given = {"profile": args.profile} | dict(args.parameter)
    get_profile(given["profile"])
    outcomes = runner.run(book, args.chapters, given, store=args.store)
    print(f"\n{runner.summary(outcomes)}\nExecuted notebooks: {book.output / 'executed'}")
    if args.store:
        _results(args)
    if failed := [outcome.chapter for outcome in outcomes if outcome.error]:
        raise BookError(f"Failed: {', '.join(failed)}. The errors are above.")
    if not args.no_build:
        print(f"Site: {website.build(book, [outcome.executed for outcome in outcomes])}")
    return 0


def _build(args: argparse.Namespace) -> None:
    from paradigmlib.publishing import website

    print(f"Site: {website.build(Book.find())}")


def _data(args: argparse.Namespace) -> None:
    from paradigmlib import cache, datasets

    names = list(datasets.catalogue()["name"]) if args.all else args.names
    for name in names:
        datasets.fetch(name, profile=args.profile)
    for row in datasets.catalogue().to_dict("records"):
        print("{name:<12}{megabytes:>7.1f} MB  {state:<18}{description}".format_map(row))
    print(f"\nDownloads are kept under {cache.cache_dir()}")
    if not names:
        print("Fetch some with: paradigmlib data NAME...  or  paradigmlib data --all")


def _students(args: argparse.Namespace) -> None:
    from paradigmlib.publishing.students import write_tutorials

    book = Book.find()
    folder = args.folder or book.output / "students"
    print(*write_tutorials(book, folder, overwrite=args.overwrite), sep="\n")


def _check(args: argparse.Namespace) -> None:
    from paradigmlib.publishing import results, stored

    book = Book.find()
    lines = []
    for path in book.chapters():
        if found := stored.problems(path):
            command = f"paradigmlib run {path.stem} --profile {stored.PROFILE} --store"
            lines.append(f"{path.name}: {'; '.join(found)}. Run: {command}")
    for path in results.outdated(book):
        lines.append(f"{path.name} disagrees with the stored outputs. Run: paradigmlib results")
    if lines:
        raise BookError("\n  ".join(["The book is not fit to publish:", *lines]))
    print("The stored outputs and the generated pages are current.")


def _results(args: argparse.Namespace) -> None:
    from paradigmlib.publishing import results

    book = Book.find()
    book.require_checkout("Regenerating the results")
    for path in results.update(book):
        print(f"Updated {path.relative_to(book.root)}")


def _repository(args: argparse.Namespace) -> None:
    from paradigmlib.publishing.repository import set_repository

    on_github = set_repository(Book.find(), args.url, args.branch)
    print("Updated _config.yml and each chapter's set-up cell. Commit and push them.")
    if not on_github:
        print("The site gets no Colab button: Colab opens notebooks from GitHub only.")
