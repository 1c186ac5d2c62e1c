"""Files, folders, archives and DataFrames to a corpus. `corpusio` does the reading."""

import unicodedata
from collections.abc import Iterable
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from corpusio.documents import Document, Options
from corpusio.files import on_disk
from corpusio.languages import UnsegmentedError, identified
from corpusio.preprocessing import Preprocessing
from corpusio.reading import Input, documents_in, paths_of
from corpusio.report import Log
from paradigmlib.cache import cached_folder
from paradigmlib.corpus.building import Tokenizer, build
from paradigmlib.corpus.sentences import Corpus

CACHED_FROM = 100_000  # bytes; smaller sources are read again, which takes no time
_CODE = (
    "corpusio",
    "paradigmlib.corpus",
    "beautifulsoup4",
    "chardet",
    "ftfy",
    "markdown-it-py",
    "conllu",
    "nltk",
    "srt",
    "sacremoses",
    "icu4py",
    "pycld2",
)


def read_corpus(
    source: Input,
    *,
    format: str | None = None,
    encoding: str | None = None,
    layout: str | None = None,
    pattern: str | None = None,
    text_column: str | None = None,
    group_column: str | None = None,
    document_column: str | None = None,
    tag_column: str = "upos",
    word_column: str | None = None,
    group: str | None = None,
    language: str | None = None,
    lowercase: bool | None = None,
    strip_accents: bool | None = None,
    tokenizer: Tokenizer | str | None = None,
    preprocessing: Preprocessing | None = None,
    cache: bool = True,
) -> Corpus:
    """Read a corpus. What is not given is guessed, and ``corpus.report`` says how.

    Parameters
    ----------
    source
        A file, folder or archive, a list of them, or a DataFrame. Subfolders become groups.
    format
        "text", "gutenberg", "csv", "tsv", "xlsx", "jsonl", "parquet", "conllu", "tei",
        "vertical", "tagged", "trees", "chat", "subtitles", "elan", "transcript", "html",
        "markdown", "leipzig", "wikiextractor", "mediawiki" or "kauchak".
    encoding
        Any encoding that Python knows, such as "cp1251".
    layout
        "wrapped" (blank lines separate paragraphs), "paragraphs" (one a line), "sentences" (one a
        line) or "tokenised" (one sentence a line, with spaces between its words).
    pattern
        Read only the files of a folder or archive whose names match, such as ``"*.txt"``.
    text_column, group_column, document_column
        The names of a table's columns. Groups may also be named by a treebank's comment, such as
        "genre", or by "speaker" in a transcript or captions.
    tag_column
        What fills ``corpus.tags``: a treebank's column or feature, such as "xpos" or "Case"; a
        column's number such as "3" in a vertical file; or an attribute of TEI's words.
    word_column
        What to read as the words of those formats in place of their forms, such as "lemma".
    group
        One group name for all that is read.
    language, lowercase, strip_accents
        See `Preprocessing`. By default the language is identified, and text is lower-cased and
        keeps its accents.
    tokenizer
        "auto" (the rules of `language`), "nltk" (those of English), "whitespace", or a function
        from a sentence to its words. No file stores a function: see `Preprocessing`.
    preprocessing
        All the settings at once, such as `PAPER`. The four arguments above override it.
    cache
        Whether to keep the tokens, so that a second read of the same bytes takes no time.
        DataFrames, small files and the work of a custom tokeniser are never kept.

    Examples
    --------
    >>> import pandas as pd
    >>> table = pd.DataFrame({"text": ["Cats eat rats. Rats don't."], "topic": "pets"})
    >>> corpus = read_corpus(table)
    >>> list(corpus), list(corpus.groups)
    ([['cats', 'eat', 'rats', '.'], ['rats', 'do', "n't", '.']], ['pets', 'pets'])
    """
    again = locals() | {"lowercase": False, "cache": False}  # the arguments
    settings = (preprocessing or Preprocessing())._with(
        tokenizer, language=language, lowercase=lowercase, strip_accents=strip_accents
    )
    function = settings.function
    if settings.tokenizer == "custom" and function is None:
        raise ValueError("These settings record a custom tokeniser. Pass it again as tokenizer=.")
    if settings.tokenizer == "whitespace":
        layout = layout or "tokenised"
    columns = (text_column, group_column, document_column, tag_column)
    options = Options(
        format, encoding, layout, pattern, *columns, group, settings.language, word_column
    )
    paths, unknown = paths_of(source), language is None and preprocessing is None

    def read(folder: Path | None) -> Corpus:
        log, name = Log(), ", ".join(map(str, paths)) or "the DataFrame"
        documents: Iterable[Document] = documents_in(source, paths, options, log)
        documents, found = identified(documents, log) if unknown else (documents, None)
        try:
            own = settings._with(tokenizer, language=found)
            corpus = build(documents, own, function, folder, log)
        except UnsegmentedError as error:
            raise ValueError(f"{name}: {error}") from None
        if not len(corpus) or (preprocessing is None and corpus.n_tokens == len(corpus)):
            dropped = "".join(f" Dropped: {n:,} × {why}." for why, n in (+log.dropped).items())
            least = max(settings.min_length, 2)
            raise ValueError(f"Found no sentence of {least} words or more in {name}.{dropped}")
        return corpus

    files = [file for path in paths for file in on_disk(path)]
    if not cache or function or sum(file.stored for file in files) < CACHED_FROM:
        return _remembering(read(None), again)
    contents = [[file.name, file.checksum()] for file in files]
    roots = [path.name for path in paths] if len(paths) > 1 else []
    key = [
        contents,
        roots,
        [unknown, tokenizer],
        asdict(options),
        settings.to_dict(),
        unicodedata.unidata_version,
    ]
    return _remembering(Corpus.load(cached_folder("corpora", key, read, _CODE)), again)


def _remembering(corpus: Corpus, arguments: dict[str, Any]) -> Corpus:
    """Let an export find the capitals. Keeping them would double the size of every corpus."""
    corpus._columns["tokens"].cased = partial(read_corpus, **arguments)
    return corpus
