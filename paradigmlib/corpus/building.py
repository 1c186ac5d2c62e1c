"""Documents to a corpus, streamed through the tokeniser into files."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import islice
from os import PathLike
from pathlib import Path
from tempfile import TemporaryFile, gettempdir
from typing import IO

import numpy as np

from corpusio.documents import Document
from corpusio.drafts import explaining
from corpusio.languages import TELLING, identified
from corpusio.preprocessing import Encoder, Preprocessing, Tokenizer
from corpusio.report import Log
from paradigmlib.corpus.numbering import Coded, mapped, numbering, offsets
from paradigmlib.corpus.sentences import Corpus, unused_folder

_WIDTH = 4  # bytes in a code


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
    log = Log()
    if preprocessing is None:
        documents, language = identified(documents, log, min(max_sentences or TELLING, TELLING))
        preprocessing = Preprocessing(language=language)
    return build(documents, preprocessing, tokenizer, folder, log, max_sentences)


def build(
    documents: Iterable[Document],
    settings: Preprocessing,
    tokenizer: Tokenizer | None,
    folder: str | PathLike[str] | None,
    log: Log,
    max_sentences: int | None = None,
) -> Corpus:
    """Do the work of `build_corpus`, adding to a log that the documents' reader also writes in."""
    folder = None if folder is None else unused_folder(folder)
    encoder = Encoder(settings._with(tokenizer))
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
    corpus = Corpus(columns, offsets(lengths), lengths, encoder.query_settings(), log)
    if folder is None:
        return Corpus.concatenate([corpus])  # which forgets the words of what was left out
    corpus.save(folder)
    return replace(Corpus.load(folder), preprocessing=corpus.preprocessing)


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
