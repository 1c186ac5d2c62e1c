"""Files and documents to a corpus. `corpusio` gives the words, which are numbered here."""

import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import asdict, replace
from functools import partial
from itertools import islice
from os import PathLike
from pathlib import Path
from tempfile import TemporaryFile, gettempdir
from typing import IO, Any

import numpy as np

from corpusio.documents import Document, Options
from corpusio.drafts import explaining
from corpusio.files import on_disk
from corpusio.languages import TELLING, UnsegmentedError, identified
from corpusio.preprocessing import Encoder, Preprocessing, Tokenizer
from corpusio.reading import Input, documents_in, paths_of
from corpusio.report import Log
from paradigmlib.cache import cached_folder
from paradigmlib.corpus.numbering import Coded, mapped, numbering, offsets
from paradigmlib.corpus.sentences import Corpus, unused_folder

_WIDTH = 4  # bytes in a code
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
    again: dict[str, Any] = locals() | {"lowercase": False, "cache": False}  # the arguments
    settings = (preprocessing or Preprocessing())._with(
        tokenizer, language=language, lowercase=lowercase, strip_accents=strip_accents
    )
    if settings.tokenizer == "custom" and settings.function is None:
        raise ValueError("These settings record a custom tokeniser. Pass it again as tokenizer=.")
    if settings.tokenizer == "whitespace":
        layout = layout or "tokenised"
    columns = (text_column, group_column, document_column, tag_column)
    options = Options(
        format, encoding, layout, pattern, *columns, group, settings.language, word_column
    )
    paths, unknown = paths_of(source), language is None and preprocessing is None

    def read() -> Corpus:
        log, name = Log(), ", ".join(map(str, paths)) or "the DataFrame"
        documents: Iterable[Document] = documents_in(source, paths, options, log)
        documents, found = identified(documents, log) if unknown else (documents, None)
        try:
            corpus = _numbered(documents, settings._with(tokenizer, language=found), log)
        except UnsegmentedError as error:
            raise ValueError(f"{name}: {error}") from None
        if not len(corpus) or (preprocessing is None and corpus.n_tokens == len(corpus)):
            dropped = "".join(f" Dropped: {n:,} × {why}." for why, n in (+log.dropped).items())
            least = max(settings.min_length, 2)
            raise ValueError(f"Found no sentence of {least} words or more in {name}.{dropped}")
        return corpus

    files = [file for path in paths for file in on_disk(path)]
    if not cache or settings.function or sum(file.stored for file in files) < CACHED_FROM:
        corpus = Corpus.concatenate([read()])
    else:
        key = {
            "files": [[file.name, file.checksum()] for file in files],
            "roots": [path.name for path in paths] if len(paths) > 1 else [],
            "arguments": [unknown, tokenizer, asdict(options), settings.to_dict()],
            "unicode": unicodedata.unidata_version,
        }
        corpus = Corpus.load(cached_folder("corpora", key, lambda to: read().save(to), _CODE))
    # An export reads the files again for their capitals, which would double a corpus's size.
    corpus._columns["tokens"].cased = partial(read_corpus, **again)
    return corpus


def build_corpus(
    documents: Iterable[Document],
    *,
    preprocessing: Preprocessing | None = None,
    tokenizer: Tokenizer | None = None,
    folder: str | PathLike[str] | None = None,
    max_sentences: int | None = None,
) -> Corpus:
    """Tokenise documents into a memory-mapped corpus, holding one document at a time.

    Parameters
    ----------
    documents
        The texts, from `read_documents` or of your own making.
    preprocessing
        The settings; by default, ``Preprocessing()`` in the language that the text seems to be in.
    tokenizer
        A function from a sentence to its words, to use in place of the language's rules.
    folder
        A new or empty folder in which the corpus stays, for `Corpus.load`. By default the files
        are temporary.
    max_sentences
        Stop reading once the corpus has this many sentences.
    """
    folder = None if folder is None else unused_folder(folder)
    log = Log()
    if preprocessing is None:
        documents, language = identified(documents, log, min(max_sentences or TELLING, TELLING))
        preprocessing = Preprocessing(language=language)
    corpus = _numbered(documents, preprocessing._with(tokenizer), log, max_sentences)
    if folder is None:
        return Corpus.concatenate([corpus])
    corpus.save(folder)
    return replace(Corpus.load(folder), preprocessing=corpus.preprocessing)


def _numbered(
    documents: Iterable[Document],
    settings: Preprocessing,
    log: Log,
    max_sentences: int | None = None,
) -> Corpus:
    """Stream documents through the tokeniser into temporary files.

    The types still have the words of what was left out, which `concatenate` and `save` forget.
    """
    encoder = Encoder(settings)
    group_names, document_names = numbering(), numbering()
    rows = array("i")  # each sentence's length, group and document
    with explaining(Path(gettempdir())), TemporaryFile() as tokens, ExitStack() as stack:
        beside: defaultdict[str, tuple[dict[str, int], IO[bytes]]] = defaultdict(
            lambda: (numbering(), stack.enter_context(TemporaryFile()))
        )
        for document, codes, values in islice(_kept(documents, encoder, log), max_sentences):
            tokens.write(codes)
            rows.extend(
                (len(codes) // _WIDTH, group_names[document.group], document_names[document.name])
            )
            for name, own in values.items():
                table, file = beside[name]
                file.write(array("i", map(table.__getitem__, own)))
        lengths, groups, names = np.asarray(rows, dtype=np.int32).reshape(-1, 3).T
        columns = {
            "tokens": Coded(list(encoder.types), mapped(tokens)),
            "groups": Coded(list(group_names), groups),
            "documents": Coded(list(document_names), names),
        }
        for name, (table, file) in beside.items():
            if file.tell() == lengths.sum() * _WIDTH:
                columns[name] = Coded(list(table), mapped(file))
            elif name == "tags":
                log.dropped["word's tag, as other sentences have none"] += file.tell() // _WIDTH
    log.kept += len(lengths)
    return Corpus(columns, offsets(lengths), lengths, encoder.query_settings(), log)


def _kept(
    documents: Iterable[Document], encoder: Encoder, log: Log
) -> Iterator[tuple[Document, bytes, dict[str, Sequence[str]]]]:
    """The document, codes, tags and annotations of each sentence, within the settings' lengths."""
    shortest, longest = encoder.settings.min_length, encoder.settings.max_length or 2**31 - 1
    too_short = "one-word sentence" if shortest == 2 else f"sentence of under {shortest} words"
    for document in documents:
        # Annotations are left out if the words have been changed or split again.
        shape = [len(words) for words in document.words or ()]
        columns = {n: c for n, c in document.annotations.items() if list(map(len, c)) == shape}
        columns |= {} if document.tags is None else {"tags": document.tags}
        for index, codes in enumerate(encoder.sentences(document)):
            length = len(codes) // _WIDTH
            values = {n: c[index][:longest] for n, c in columns.items() if len(c[index]) == length}
            if length < shortest:
                log.dropped[too_short] += 1
            elif document.tags is not None and "tags" not in values:
                raise ValueError(f"{document.name}: sentence {index + 1} needs one tag a word.")
            else:
                log.truncated += length > longest
                yield document, codes[: longest * _WIDTH], values
