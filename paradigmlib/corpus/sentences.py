"""A corpus: sentences as integer arrays, with a group and a document for each.

On disk it is a folder, with a little-endian int32 array for each column and one of sentence
lengths, and a JSON file that describes them.
"""

from __future__ import annotations

import hashlib
import json
import tempfile
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, pairwise
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from corpusio.documents import DEFAULT_LABEL
from corpusio.drafts import checksum, draft_folder, explaining, place
from corpusio.preprocessing import PAPER, Preprocessing
from corpusio.report import MARKUP, Log, Report
from corpusio.tables import refuse_blanks
from paradigmlib._checks import require_choice
from paradigmlib.corpus import splits
from paradigmlib.corpus.numbering import Coded, blocks, join, mapped, number, offsets

FORMAT_VERSION = 1
_LABELS = ("groups", "documents")  # the columns with an entry a sentence; others have one a token


class Splits(NamedTuple):
    """The parts of a corpus that `Corpus.split` gives. No two share a sentence."""

    training: Corpus
    calibration: Corpus
    test: Corpus
    development: Corpus


@dataclass(frozen=True, eq=False, repr=False)
class Corpus:
    """Sentences, each a list of words. Make one with `read_corpus` or `Corpus.from_sentences`.

    Sentence ``i`` is ``tokens[starts[i] : starts[i] + lengths[i]]``, as indices into `types`.
    The token array may be memory-mapped, and selections share it.

    Examples
    --------
    >>> corpus = Corpus.from_sentences([["cats", "eat", "rats"], ["rats", "fear", "cats"]])
    >>> len(corpus), corpus.n_tokens, corpus[1]
    (2, 6, ['rats', 'fear', 'cats'])
    """

    _columns: dict[str, Coded]  # "tokens", "groups", "documents", and maybe "tags" and annotations
    starts: NDArray[np.int64]
    lengths: NDArray[np.int32]
    preprocessing: Preprocessing
    _log: Log

    @classmethod
    def from_sentences(
        cls,
        sentences: Iterable[Sequence[str]],
        groups: Iterable[str] | None = None,
        documents: Iterable[str] | None = None,
        tags: Iterable[Sequence[str]] | None = None,
        *,
        preprocessing: Preprocessing | None = None,
    ) -> Corpus:
        """Make a corpus of the words as given, with nothing changed or dropped.

        `groups` and `documents` give a label for each sentence, and `tags` one for each word.
        `preprocessing` says how to read queries. By default they are lower-cased if the words are.
        """
        rows = list(sentences)
        if any(isinstance(row, str) for row in rows):
            raise TypeError(
                "Each sentence must be a list of words, as in [['cats', 'eat', 'rats']]. "
                "For running text, use read_corpus."
            )
        columns = {"tokens": Coded(*number(chain.from_iterable(rows)))}
        types, lengths = columns["tokens"].names, np.fromiter(map(len, rows), dtype=np.int32)
        if others := [word for word in types if not isinstance(word, str)]:
            raise TypeError(f"Words must be strings; got {others[0]!r}.")
        if tags is not None:
            tags = list(tags)
            if [len(row) for row in tags] != lengths.tolist():
                raise ValueError("`tags` must have one list a sentence, with one tag a word.")
            refuse_blanks("the tag of", zip(chain(*rows), chain(*tags), strict=True))
            columns["tags"] = Coded(*number(chain(*tags)))
        for name, given in zip(_LABELS, (groups, documents), strict=True):
            given = [DEFAULT_LABEL] * len(rows) if given is None else list(given)
            if len(given) != len(rows):
                raise ValueError(f"Got {len(rows)} sentences but {len(given)} {name}.")
            refuse_blanks(f"the {name[:-1]} of sentence", enumerate(given, start=1))
            columns[name] = Coded(*number(map(str, given)))
        # Only queries are read by these. They are in the fingerprint that a checkpoint is found by.
        lowercase = all(word == word.lower() for word in types)
        settings = preprocessing or replace(PAPER, lowercase=lowercase, strip_accents=False)
        return cls(columns, offsets(lengths), lengths, settings, Log())

    @classmethod
    def concatenate(cls, corpora: Iterable[Corpus]) -> Corpus:
        """Join corpora that have the same preprocessing. Tags are kept if all have them."""
        parts = list(corpora)
        if len({part.preprocessing for part in parts}) != 1:
            raise ValueError("Give at least one corpus, and read all with the same preprocessing.")
        with explaining(Path(tempfile.gettempdir())):
            columns = {
                name: join((part._columns[name], part._indices(name)) for part in parts)
                for name in parts[0]._columns
                if all(name in part._columns for part in parts)
            }
        lengths = np.concatenate([part.lengths for part in parts])
        log = sum({id(part._log): part._log for part in parts}.values(), Log())
        return cls(columns, offsets(lengths), lengths, parts[0].preprocessing, log)

    def save(self, folder: str | PathLike[str]) -> None:
        """Write these sentences to a new or empty folder."""
        folder, own = unused_folder(folder), Corpus.concatenate([self])
        arrays = {"lengths": own.lengths} | {name: c.codes for name, c in own._columns.items()}
        description = {
            "format_version": FORMAT_VERSION,
            "preprocessing": own.preprocessing.to_dict(),
            "log": vars(own._log),
            "names": {name: column.names for name, column in own._columns.items()},
            "checksums": {name: hashlib.sha256(a.data).hexdigest() for name, a in arrays.items()},
        }
        files = {f"{name}.bin": array.data for name, array in arrays.items()}
        files["corpus.json"] = memoryview(json.dumps(description).encode())  # last: all is whole
        with explaining(folder), draft_folder(folder) as draft:
            for name, content in files.items():
                (draft / name).write_bytes(content)
            for name in files:
                (draft / name).replace(folder / name)

    @classmethod
    def load(cls, folder: str | PathLike[str]) -> Corpus:
        """Memory-map a corpus that `save` or `build_corpus` wrote."""
        folder = place(folder)
        if not (folder / "corpus.json").is_file():
            raise FileNotFoundError(
                f"{folder} holds no saved corpus. To read text, use read_corpus."
            )
        try:
            return _read(folder, json.loads((folder / "corpus.json").read_bytes()))
        except (
            json.JSONDecodeError,
            UnicodeError,
            KeyError,
            TypeError,
            FileNotFoundError,
        ) as error:
            raise ValueError(
                f"The corpus in {folder} is damaged or incomplete ({error})."
            ) from error

    @property
    def types(self) -> Sequence[str]:
        """The distinct words that `tokens` indexes. A selection may not use them all."""
        return self._columns["tokens"].names

    @property
    def tokens(self) -> NDArray[np.int32]:
        """The token array, which may hold other sentences besides this selection's."""
        return self._columns["tokens"].codes

    @cached_property
    def n_tokens(self) -> int:
        """The number of words in these sentences."""
        return int(self.lengths.sum())

    @cached_property
    def groups(self) -> NDArray[Any]:
        """The domain or topic of each sentence, as an array of strings."""
        return self._columns["groups"].strings()

    @cached_property
    def documents(self) -> NDArray[Any]:
        """The source document of each sentence, as an array of strings."""
        return self._columns["documents"].strings()

    @cached_property
    def tags(self) -> list[list[str]] | None:
        """A list of tags for each sentence, if the corpus is tagged."""
        return list(self._spell("tags")) if "tags" in self._columns else None

    @cached_property
    def annotations(self) -> dict[str, list[list[str]]]:
        """What the source says of each word, as it was written: a list for each sentence.

        A treebank gives "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps" and
        "misc". Other files that mark their words give "form", and running text gives nothing.
        """
        own = ("tokens", "tags", *_LABELS)
        return {name: list(self._spell(name)) for name in self._columns if name not in own}

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the sentences, their labels and the preprocessing, however they are stored."""
        digest = hashlib.sha256(json.dumps(self.preprocessing.to_dict(), sort_keys=True).encode())
        for name in ("tokens", *_LABELS, "tags"):
            if name in self._columns:
                digest.update(self._hashes(name).data)
        return digest.hexdigest()

    @cached_property
    def report(self) -> Report:
        """What was read, guessed, dropped and truncated."""
        groups, counts, log = self._columns["groups"], self.counts(), self._log
        sizes = zip(groups.names, np.bincount(groups.codes).tolist(), strict=False)
        return Report(
            sentences=len(self),
            tokens=self.n_tokens,
            types=int(np.count_nonzero(counts)),
            documents=int(np.count_nonzero(np.bincount(self._columns["documents"].codes))),
            groups={group: size for group, size in sizes if size},
            repeated=int(np.sum(np.diff(np.sort(self._hashes())) == 0)),
            markup=[word for i, word in enumerate(self.types) if word in MARKUP and counts[i]],
            **vars(log + Log()),  # a copy, without what was counted no times
        )

    def counts(self) -> NDArray[np.int64]:
        """Count each of `types` in these sentences."""
        counts = np.zeros(len(self.types), dtype=np.int64)
        for _, indices, _ in blocks(self.starts, self.lengths):
            np.add.at(counts, self.tokens[indices], 1)
        return counts

    def select(self, indices: ArrayLike | slice) -> Corpus:
        """Take sentences by index, slice or Boolean mask, without copying their tokens."""
        rows: Any = indices if isinstance(indices, slice) else np.atleast_1d(indices)
        if not isinstance(rows, slice) and not rows.size:
            rows = slice(0)
        columns = {
            name: Coded(column.names, column.codes[rows]) if name in _LABELS else column
            for name, column in self._columns.items()
        }
        return Corpus(columns, self.starts[rows], self.lengths[rows], self.preprocessing, self._log)

    def without(self, *others: Corpus) -> Corpus:
        """The sentences that none of the other corpora has, word for word."""
        taken = np.concatenate([other._hashes() for other in others])
        return self.select(~np.isin(self._hashes(), taken))

    def sample(self, n_sentences: int, seed: int = 0) -> Corpus:
        """Draw sentences, as many from each group as its size allows, and keep them in order.

        A corpus that has no more than `n_sentences` is returned whole.
        """
        if n_sentences < 0:
            raise ValueError(f"Cannot draw {n_sentences} sentences.")
        if n_sentences >= len(self):
            return self
        groups = self._columns["groups"].codes
        order = np.random.default_rng(seed).permutation(len(self))
        return self.select(np.sort(splits.evenly(n_sentences, order, groups, np.bincount(groups))))

    def split(
        self,
        calibration: float = 0.05,
        test: float = 0.05,
        development: float = 0,
        seed: int = 0,
        *,
        by: str = "auto",
    ) -> Splits:
        """Hold out sentences, with the groups in the corpus's proportions, and train on the rest.

        Parameters
        ----------
        calibration, test, development
            Counts of sentences, or fractions of the corpus.
        seed
            Fixes the draw.
        by
            "auto" gives exactly those sizes. In each group that has about ten documents or more,
            it draws them from documents that no other set shares, so that what is measured holds
            for new documents. "sentence" ignores documents. "document" holds out whole ones until
            each size is reached. "paper" draws sentences equally from each group, as Mickus
            (2024) does.

        Notes
        -----
        No two sets share a sentence. The sets' reports count what is left out: copies, and what a
        held-out document has beyond the size asked for.
        """
        require_choice("way to split", by, ["auto", "sentence", "document", "paper"])
        sizes = splits.sizes(len(self), calibration=calibration, test=test, development=development)
        groups, documents = (self._columns[name].codes for name in _LABELS)
        if by == "auto":
            parts = splits.by_document_or_sentence(self._hashes(), groups, documents, sizes, seed)
        elif by == "document":
            parts = splits.by_document(self._hashes(), groups, documents, sizes, seed)
        else:
            parts = splits.by_sentence(self._hashes(), groups, sizes, seed, equal=by == "paper")
        left_out = {why: int(np.sum(parts == code)) for code, why in splits.LEFT_OUT.items()}
        noted = replace(self, _log=self._log + Log(dropped=Counter(left_out)))
        return Splits(*(noted.select(parts == part) for part in range(4)))

    def shuffled(self, seed: int = 0) -> Corpus:
        """Shuffle the words within each sentence. Tags move with their words."""
        own, rng = Corpus.concatenate([self]), np.random.default_rng(seed)
        for _, indices, positions in blocks(own.starts, own.lengths):
            order = np.lexsort((rng.random(len(indices)), indices - positions))
            for name in own._columns.keys() - _LABELS:
                own._columns[name].codes[indices] = own._columns[name].codes[indices[order]]
        return own

    def _with_tags(self, tags: Iterable[Sequence[str]]) -> Corpus:
        """These sentences with other tags."""
        codes = np.zeros(len(self.tokens), dtype=np.int32)
        names, codes[np.concatenate([*self._indices("tokens")])] = number(chain(*tags))
        return replace(self, _columns=self._columns | {"tags": Coded(names, codes)})

    def _forms(self) -> list[list[str]]:
        """The words with their capitals, for which running text is read again from its files."""
        own = self._columns["tokens"]
        with suppress(OSError, TypeError, ValueError):  # the files may be gone
            cased = own.cased()._columns["tokens"] if own.cased else own
            folded = Coded([*map(self.preprocessing.normalise, cased.names)], cased.codes)
            if cased is own or np.array_equal(folded.hashes[folded.codes], own.hashes[own.codes]):
                return list(replace(self, _columns={"tokens": cased}))
        warnings.warn("The corpus's files have changed, so its capitals are lost.", stacklevel=3)
        return list(self)

    def _indices(self, name: str) -> Iterable[Any]:
        """Where a column holds these sentences, a block at a time."""
        return (
            [slice(None)] if name in _LABELS else (b[1] for b in blocks(self.starts, self.lengths))
        )

    def _hashes(self, name: str = "tokens") -> NDArray[np.uint64]:
        """A hash of what a column holds for each sentence."""
        column = self._columns[name]
        if name in _LABELS:
            return column.hashes[column.codes]
        return column.sentence_hashes(self.starts, self.lengths)

    def _spell(self, name: str) -> Iterator[list[str]]:
        column = self._columns[name]
        for run, indices, _ in blocks(self.starts, self.lengths):
            words = [column.names[code] for code in column.codes[indices].tolist()]
            yield from (
                words[a:b] for a, b in pairwise([0, *np.cumsum(self.lengths[run]).tolist()])
            )

    def __len__(self) -> int:
        return len(self.lengths)

    def __iter__(self) -> Iterator[list[str]]:
        return self._spell("tokens")

    @overload
    def __getitem__(self, index: int) -> list[str]: ...
    @overload
    def __getitem__(self, index: slice) -> Corpus: ...
    def __getitem__(self, index: int | slice) -> list[str] | Corpus:
        if isinstance(index, slice):
            return self.select(index)
        start, types = self.starts[index], self.types
        return [types[code] for code in self.tokens[start : start + self.lengths[index]].tolist()]

    def __repr__(self) -> str:
        return f"<Corpus of {len(self):,} sentences and {self.n_tokens:,} tokens>"


def unused_folder(name: str | PathLike[str]) -> Path:
    """Refuse to put a corpus where it would replace anything."""
    folder = place(name)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise FileExistsError(f"{folder} is not empty. Give a new or empty folder for the corpus.")
    return folder


def _read(folder: Path, description: dict[str, Any]) -> Corpus:
    if description["format_version"] > FORMAT_VERSION:
        raise ValueError(f"{folder} was saved by a later paradigmlib. Upgrade to read it.")
    arrays, checksums = {}, description.get("checksums", {})  # the first release wrote none
    for name in ["lengths", *description["names"]]:
        with open(folder / f"{name}.bin", "rb") as file:
            arrays[name] = mapped(file)
        lengths = arrays["lengths"]
        if len(arrays[name]) != (len(lengths) if name in ("lengths", *_LABELS) else lengths.sum()):
            raise ValueError(f"{file.name} has the wrong size. Delete {folder} and rebuild.")
        if name in checksums and checksum(file.name) != checksums[name]:
            raise ValueError(f"{file.name} is damaged. Delete {folder} and rebuild.")
    columns = {name: Coded(names, arrays[name]) for name, names in description["names"].items()}
    settings = Preprocessing.from_dict(description["preprocessing"])
    return Corpus(columns, offsets(lengths), lengths, settings, Log.from_dict(description["log"]))
