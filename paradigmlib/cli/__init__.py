"""The `paradigmlib` command and its options.

Each subcommand names a function, which takes the options as keywords. It is imported only when it
is called, so that `--help` is quick. The book's own commands are in `bookbuild.commands`.
"""

import sys
from argparse import ArgumentParser
from pathlib import Path
from pkgutil import resolve_name

import bookbuild.commands
from corpusio.files import inert
from paradigmlib import __version__
from paradigmlib.profiles import PROFILES


def main(argv: list[str] | None = None) -> int:
    """Run the command line, and return its exit status."""
    options = vars(_parser().parse_args(argv))
    function = options.pop("function")
    try:
        resolve_name(function)(**options)
        return 0
    except (OSError, ValueError, ImportError) as error:
        status, message = 1, str(error)
        if isinstance(error, ImportError) and function.startswith("bookbuild"):
            message = (
                f"{error.name} is not installed. This command needs the book's tools. Type:\n"
                f'"{sys.executable}" -m pip install "paradigmlib[book,chapters]"'
            )
    except KeyboardInterrupt:
        status, message = 130, "interrupted"
    print(f"paradigmlib: {inert(message)}", file=sys.stderr)
    return status


def data(names: list[str], everything: bool, profile: str | None) -> None:
    """`paradigmlib data`: list the named data sets, or fetch some."""
    from paradigmlib import cache, datasets

    for name in datasets.catalogue()["name"] if everything else names:
        datasets.fetch(name, profile=profile)
    for row in datasets.catalogue().to_dict("records"):
        print("{name:<12}{megabytes:>7.1f} MB  {state:<18}{description}".format_map(row))
    print(f"\nDownloads are kept under {cache.cache_dir()}")
    if not (names or everything):
        print("Fetch some with: paradigmlib data NAME...  or  paradigmlib data --all")


def _parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="paradigmlib", description="Run and build the book, fetch its data, train its models."
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, function: str, about: str) -> ArgumentParser:
        subparser = commands.add_parser(name, help=about, description=about, allow_abbrev=False)
        subparser.set_defaults(function=function)
        return subparser

    ask = command("ask", "paradigmlib.cli.ask:ask", "print the paradigm of a blank").add_argument
    ask("sentence", nargs="+", help='one or several, each with one blank: "A cup of ___."')
    ask("--model", default="bundled", help="a pretrained model's name or folder (default: bundled)")
    ask("--all", dest="everything", action="store_true", help="print every word of the paradigm")

    score = command(
        "score", "paradigmlib.cli.ask:score", "score a table of stimuli, and write one for R"
    ).add_argument
    score("items", type=Path, help="a CSV, TSV or Excel file with a row for each item")
    score("--sentence", default="sentence", help="the column of sentences (default: sentence)")
    score("--words", nargs="+", action="extend", help="the columns of words (default: target, ...)")
    score("--model", action="append", help="a name or folder; may be repeated (default: bundled)")
    score("--output", type=Path, help="a new CSV file (default: ITEMS-scores.csv)")
    for add in (ask, score):
        add("--language", default="en", help="a code or a name, such as fr or French (default: en)")
        add("--coverage", type=float, default=0.8, help="default: 0.8")

    add = command(
        "report",
        "paradigmlib.cli.report:main",
        "write a report on your own corpus: word classes, paradigms and groups",
    ).add_argument
    add("path", nargs="+", help="files, folders or archives; subfolders become groups")
    add("--query", action="append", default=[], help="a sentence with one ___; may be repeated")
    add("--word", action="append", default=[], help="find its substitutes; may be repeated")
    add("--model", help="a pretrained model's name or folder (default: train one on the corpus)")
    add("--output", default="paradigm-report", help="each run gets a new folder inside this one")
    add("--coverage", type=float, default=0.8, help="default: 0.8")
    add("--classes", type=int, default=17, help="how many word classes to find (default: 17)")
    add("--seed", type=int, default=0, help="fixes every random choice (default: 0)")
    for option, about in {
        "--language": "a code or a name, such as fr or French (default: identified)",
        "--encoding": "such as cp1252 (default: detected)",
        "--format": "such as text, csv or conllu (default: detected)",
        "--layout": "wrapped, paragraphs, sentences or tokenised (default: detected)",
        "--text-column": "for a table: the column with the text",
        "--group-column": "and the one with the author, genre or period",
    }.items():
        add(option, help=about)

    train = command("train", "paradigmlib.cli.train:main", "train a model: a long job")
    add, text = train.add_argument, train.add_mutually_exclusive_group(required=True)
    add("output", type=Path, help="the file to save the model in")
    text.add_argument("--corpus", type=Path, help="train on all of this file, folder or archive")
    text.add_argument("--profile", choices=PROFILES, help="train on the book's training text")
    add("--language", help="of --corpus, for lower-casing and segmenting")
    add("--kind", choices=("deep", "pos", "nopos", "w2v", "counts"), default="pos")
    add("--loss", choices=("auto", "exact", "sampled"), default="auto")
    add("--device", help="cpu, cuda or mps (default: the fastest)")
    add("--precision", choices=("auto", "float32", "bfloat16", "float16"))
    for option in ("--seed", "--vocab-size", "--dim", "--epochs", "--batch-size"):
        add(option, type=int, help="default: the profile's, or the kind's")
    add("--checkpoint-dir", type=Path, help="such as a mounted Drive (default: OUTPUT.checkpoints)")
    add("--checkpoint-seconds", type=float, help="between saves (default: 300; on a Drive, 1800)")

    add = command(
        "data", "paradigmlib.cli:data", "list the named data sets, or fetch some"
    ).add_argument
    add("names", nargs="*", metavar="NAME", help="data sets to fetch")
    add("--all", dest="everything", action="store_true", help="fetch every data set")
    add("--profile", choices=PROFILES, help="fetch only what this profile reads")

    bookbuild.commands.declare(command)
    return parser
