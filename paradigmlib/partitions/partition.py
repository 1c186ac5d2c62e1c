"""Hard and probabilistic partitions of a vocabulary (Definitions 2, 6 and 9)."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cached_property
from os import PathLike

import numpy as np
import pandas as pd
from scipy import sparse

from corpusio.tables import is_blank
from paradigmlib import storage
from paradigmlib._checks import require_whole
from paradigmlib.corpus.numbering import number, places
from paradigmlib.partitions.language import SHOWN, Language, counted, html_table
from paradigmlib.partitions.sequences import (
    Block,
    Encoded,
    Label,
    Sentence,
    encode,
    first_few,
    project,
    require,
    words_of,
)

_CELLS = 200_000_000  # in a dense table of words by categories
_PRODUCT_SHARES = 50_000_000  # non-zero entries in the product of two partitions


class Partition:
    """An assignment of each word to categories, outright (hard) or in shares (probabilistic).

    Two partitions are equal if they divide the same words in the same way, whatever their
    categories are called. ``p * q`` is the product of Definition 9.

    Parameters
    ----------
    table : DataFrame
        Words by categories. Each row is non-negative and sums to 1.

    Attributes
    ----------
    words, categories : tuple

    Examples
    --------
    >>> syntax = Partition.from_groups({"Noun": ["cats", "rats"], "Verb": ["eat"]})
    >>> dict(syntax.project(Language.from_sentences(["cats eat rats"])).items())
    {('Noun', 'Verb', 'Noun'): 1.0}
    """

    def __init__(self, table: pd.DataFrame) -> None:
        self.words, self.categories, self._matrix = _checked(*_from_frame(table), counts=False)

    @classmethod
    def _of(
        cls,
        words: Iterable[Label],
        categories: Iterable[Label],
        shares: sparse.csr_array | tuple,
        *,
        counts: bool = False,
    ) -> Partition:
        self = cls.__new__(cls)
        self.words, self.categories, self._matrix = _checked(
            tuple(words), tuple(categories), shares, counts=counts
        )
        return self

    @classmethod
    def _from_entries(
        cls, entries: list[tuple[Label, Label, float]], *, counts: bool = False
    ) -> Partition:
        """Add up (word, category, weight) triples."""
        (words, rows), (names, columns) = (number(e[j] for e in entries) for j in (0, 1))
        weights = [weight for *_, weight in entries]
        return cls._of(words, names, (weights, (rows, columns)), counts=counts)

    @classmethod
    def _from_tokens(cls, text: Encoded, columns: np.ndarray, names: Iterable[Label]) -> Partition:
        """Count each word under the column that each of its tokens has."""
        entries = (np.ones(len(columns)), (text.tokens, columns))
        return cls._of(text.words, names, entries, counts=True)

    @classmethod
    def from_groups(cls, groups: Mapping[Label, Iterable[Label]]) -> Partition:
        """From each category's words: a list, a string with spaces, or ``{word: share}``."""
        return cls._from_entries(
            [
                (word, name, share)
                for name, members in groups.items()
                for word, share in shares_of(members).items()
            ]
        )

    @classmethod
    def from_labels(cls, labels: Mapping[Label, Label]) -> Partition:
        """The hard partition that gives each word the stated category."""
        return cls._from_entries([(word, name, 1) for word, name in labels.items()])

    @classmethod
    def from_counts(cls, table: pd.DataFrame) -> Partition:
        """From a table of counts, words by categories, by scaling each row to sum to 1."""
        return cls._of(*_from_frame(table), counts=True)

    @classmethod
    def total(cls, words: Iterable[Label]) -> Partition:
        """P_tot: each word in a category of its own."""
        return cls.from_labels({word: word for word in words})

    @classmethod
    def null(cls, words: Iterable[Label]) -> Partition:
        """P_nul: all words in one category."""
        return cls.from_labels(dict.fromkeys(words, "word"))

    @classmethod
    def random(cls, words: Iterable[Label], k: int, *, seed: int = 0) -> Partition:
        """A hard partition that draws one of the categories 1 to `k` for each word."""
        require_whole(1, k=k)
        words = list(words)
        labels = np.random.default_rng(seed).integers(1, k + 1, len(words)).tolist()
        return cls.from_labels(dict(zip(words, labels, strict=True)))

    @classmethod
    def by_group(
        cls, corpus: Iterable[Sentence], groups: Iterable[Label] | None = None
    ) -> Partition:
        """Each word's relative frequency in the groups (topics): the paper's P_con.

        `groups` has a label for each sentence, and defaults to ``corpus.groups``.
        """
        groups = getattr(corpus, "groups", None) if groups is None else groups
        if groups is None:
            raise ValueError("These sentences have no groups. Pass groups=, a label a sentence.")
        text, labels = encode(corpus), encode([_plain(groups)])
        if len(labels.tokens) != len(text.lengths):
            raise ValueError(
                f"There are {len(labels.tokens):,} group labels for {len(text.lengths):,} "
                "sentences. Give one label for each sentence."
            )
        columns = np.repeat(labels.tokens, text.lengths)
        return cls._from_tokens(text, columns, labels.words)

    @classmethod
    def by_tag(
        cls, corpus: Iterable[Sentence], tags: Iterable[Sentence] | None = None
    ) -> Partition:
        """Each word's relative frequency under the tags: the paper's P_syn.

        `tags` has a list of tags for each sentence, and defaults to ``corpus.tags``.
        """
        text, labels = tagged(corpus, getattr(corpus, "tags", None) if tags is None else tags)
        return cls._from_tokens(text, labels.tokens, labels.words)

    @classmethod
    def by_sentence(cls, corpus: Iterable[Sentence]) -> Partition:
        """Each word's relative frequency in sentences 1, 2, ...: the paper's P_sent."""
        text = encode(corpus)
        return cls._from_tokens(text, places(text.lengths)[0], range(1, len(text.lengths) + 1))

    @classmethod
    def by_position(cls, corpus: Iterable[Sentence]) -> Partition:
        """Each word's relative frequency at positions 1, 2, ...: the paper's P_posi."""
        text = encode(corpus)
        return cls._from_tokens(text, places(text.lengths)[1], range(1, text.lengths.max() + 1))

    @property
    def table(self) -> pd.DataFrame:
        """A copy as a dense table of words by categories."""
        require(
            len(self.words) * len(self.categories),
            _CELLS,
            what="The table of this partition",
            unit="cells",
            advice="Use partition.groups, which leaves out the zeros.",
        )
        return pd.DataFrame(self._matrix.toarray(), list(self.words), list(self.categories))

    @property
    def groups(self) -> dict[Label, dict[Label, float]]:
        """For each category, its words and their shares, as `from_groups` takes them."""
        groups: dict[Label, dict[Label, float]] = {name: {} for name in self.categories}
        entries = self._matrix.tocoo()
        for i, j, share in zip(entries.row, entries.col, entries.data.tolist(), strict=True):
            groups[self.categories[j]][self.words[i]] = share
        return groups

    @property
    def is_hard(self) -> bool:
        """Whether every word has just one category."""
        return bool(self._matrix.nnz == len(self.words))

    def hard(self) -> Partition:
        """Give each word wholly to its likeliest category (the first, in a tie)."""
        whole = sparse.eye_array(len(self.categories), format="csr")[self._matrix.argmax(axis=1)]
        return self._of(self.words, self.categories, whole)

    def project(self, language: Language) -> Language:
        """π(L): the language of category sequences."""
        return language._project(self._rows_for(language.vocabulary), self.categories)

    def merge(self, categories: Iterable[Label], name: Label | None = None) -> Partition:
        """Make one category of several. It is called "A+B" unless `name` is given."""
        merged = words_of(categories if isinstance(categories, str) else list(categories))
        columns = [self._column(category) for category in merged]
        if not columns:
            raise ValueError("Name at least one category to merge.")
        names = list(self.categories)
        names[min(columns)] = "+".join(map(str, merged)) if name is None else name
        target = [min(columns) if j in columns else j for j in range(len(names))]
        kept = sorted(set(target))
        move = sparse.eye_array(len(names), format="csr")[target][:, kept]
        return self._of(self.words, [names[j] for j in kept], self._matrix @ move)

    def split(self, category: Label, by: Partition) -> Partition:
        """Divide one category along another partition, which must cover that category's words.

        Each word's share in the category is multiplied by its row in `by`.
        """
        j = self._column(category)
        column = self._matrix[:, [j]].tocoo()
        shares = sparse.diags_array(column.data) @ by._rows_for(self.words[i] for i in column.row)
        parts = sparse.eye_array(len(self.words), format="csr")[:, column.row] @ shares
        matrix = sparse.hstack([self._matrix[:, :j], parts, self._matrix[:, j + 1 :]], format="csr")
        new = [f"{category}·{name}" for name in by.categories]
        return self._of(self.words, [*self.categories[:j], *new, *self.categories[j + 1 :]], matrix)

    def __mul__(self, other: Partition) -> Partition:
        if not isinstance(other, Partition):
            return NotImplemented
        both = product(self, other, self.words)
        names = (f"{self.categories[i]}·{other.categories[j]}" for i, j in both.categories)
        return self._of(self.words, names, both._matrix)

    def save(self, path: str | PathLike[str]) -> None:
        """Write one file, with a format version. Labels other than numbers become strings."""
        meta = {"words": _storable(self.words), "categories": _storable(self.categories)}
        matrix = self._matrix
        arrays = {"shares": matrix.data, "columns": matrix.indices, "starts": matrix.indptr}
        storage.write(path, "partition", meta, arrays)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Partition:
        """Read a file written by `save`. Nothing is unpickled."""
        meta, arrays = storage.read(path, "partition")
        try:
            words, categories = (tuple(_storable(meta[key])) for key in ("words", "categories"))
            parts = (arrays["shares"], arrays["columns"], arrays["starts"])
            matrix = sparse.csr_array(parts, shape=(len(words), len(categories)))
            matrix.check_format(full_check=True)
            return cls._of(words, categories, matrix)
        except (KeyError, TypeError, ValueError) as error:
            raise ValueError(f"{path} does not hold a whole partition: {error}") from error

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Partition):
            return NotImplemented
        return self._canonical == other._canonical

    def __hash__(self) -> int:
        return hash(self._canonical)

    def __repr__(self) -> str:
        if len(self.words) > SHOWN or len(self.categories) > SHOWN:
            return f"<Partition: {self._summary()}>"
        return " ".join(f"{{{_members(shares)}}}" for shares in self.groups.values() if shares)

    def _repr_html_(self) -> str:
        lines = [(str(name), _members(shares)) for name, shares in self.groups.items()]
        if len(lines) > 2 * SHOWN:
            lines[2 * SHOWN :] = [("…", f"{len(lines) - 2 * SHOWN:,} more categories")]
        return html_table(self._summary(), ("category", "words"), lines)

    def _summary(self) -> str:
        categories = counted(len(self.categories), "category", "categories")
        kind = "hard" if self.is_hard else "probabilistic"
        return f"{counted(len(self.words), 'word')} in {categories}, {kind}"

    @cached_property
    def _canonical(self) -> frozenset[object]:
        columns = (
            frozenset((word, round(share, 10)) for word, share in shares.items())
            for shares in self.groups.values()
            if shares
        )
        return frozenset(Counter(columns).items())

    @cached_property
    def _index(self) -> dict[Label, int]:
        return {word: i for i, word in enumerate(self.words)}

    def _rows_for(self, words: Iterable[Label]) -> sparse.csr_array:
        words = tuple(words)
        if words == self.words:
            return self._matrix
        if missing := [word for word in words if word not in self._index]:
            raise ValueError(
                f"The partition has no category for {first_few(missing)}. "
                "Give every word a category; a catch-all such as 'other' will do."
            )
        return self._matrix[np.array([self._index[word] for word in words], dtype=np.int64)]

    def _column(self, category: Label) -> int:
        if category not in self.categories:
            known = first_few(self.categories, 20)
            raise ValueError(f"There is no category {category!r}. The categories are {known}.")
        return self.categories.index(category)


def product(first: Partition, second: Partition, words: tuple[Label, ...]) -> Partition:
    """The product over `words`. Each category that occurs is named by a pair of column numbers."""
    left, right = first._rows_for(words), second._rows_for(words)
    require(
        np.diff(left.indptr).astype(float) @ np.diff(right.indptr),
        _PRODUCT_SHARES,
        what=f"The product of partitions with {left.shape[1]:,} and {right.shape[1]:,} categories",
        unit="shares of words",
        advice="Use fewer categories, or partition.hard().",
    )
    ours = left.tocoo()
    theirs = right[ours.row].tocoo()  # for each share of ours, the same word's row of theirs
    pairs = ours.col[theirs.row].astype(np.int64) * right.shape[1] + theirs.col
    used, columns = np.unique(pairs, return_inverse=True)
    matrix = sparse.csr_array(
        (ours.data[theirs.row] * theirs.data, (ours.row[theirs.row], columns))
    )
    return Partition._of(words, (divmod(j, right.shape[1]) for j in used.tolist()), matrix)


def side_by_side(block: Block, both: Partition) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The patterns of a `product`: the rows of its two factors, and their joint probability."""
    rows, weights = project(block, both._matrix)
    left, right = np.array(both.categories).T
    return left[rows], right[rows], weights / weights.sum()


def tagged(corpus: Iterable[Sentence], tags: Iterable[Sentence] | None) -> tuple[Encoded, Encoded]:
    """Number the words of some sentences, and their tags, which must match them one for one."""
    if tags is None:
        raise ValueError(
            "These sentences have no tags. Read them from CoNLL-U, or pass tags=, a list for each."
        )
    text, labels = encode(corpus), encode(tags)
    if len(labels.lengths) != len(text.lengths):
        raise ValueError(
            f"There are {len(labels.lengths):,} lists of tags for "
            f"{len(text.lengths):,} sentences. Give one list for each sentence."
        )
    if wrong := (np.flatnonzero(labels.lengths != text.lengths) + 1).tolist():
        raise ValueError(f"Give one tag for each word. Check sentences {first_few(wrong)}.")
    return text, labels


def shares_of(members: Iterable[Label]) -> Mapping[Label, float]:
    """The words of one category, from a list, a string with spaces, or ``{word: share}``."""
    return members if isinstance(members, Mapping) else dict.fromkeys(words_of(members), 1)  # type: ignore[arg-type]


def refuse_blank_words(words: Iterable[Label]) -> None:
    """Raise if a word is a missing value."""
    if any(map(is_blank, words)):
        raise ValueError(
            "A word is blank (NaN). pandas reads empty cells and the words null, nan and NA as "
            "that: read the table with keep_default_na=False, and drop its empty rows."
        )


def _from_frame(frame: pd.DataFrame) -> tuple[tuple, tuple, sparse.csr_array]:
    """Read a DataFrame of words by categories."""
    if not isinstance(frame, pd.DataFrame):
        raise TypeError(
            f"Expected a DataFrame of words by categories, not {type(frame).__name__}. "
            "For lists of words use Partition.from_groups."
        )
    try:
        values = frame.to_numpy(dtype=float, na_value=np.nan)
    except (TypeError, ValueError):
        text = [name for name, kind in frame.dtypes.items() if kind.kind not in "biuf"]
        raise ValueError(
            f"The table must hold numbers only, but these columns do not: {first_few(text)}. "
            "Put the words in the index, with table.set_index(...)."
        ) from None
    return tuple(frame.index), tuple(frame.columns), sparse.csr_array(values)


def _checked(
    words: tuple[Label, ...],
    categories: tuple[Label, ...],
    shares: sparse.csr_array | tuple,
    *,
    counts: bool,
) -> tuple[tuple, tuple, sparse.csr_array]:
    """Check a table, and scale its rows to sum to 1. Unless `counts`, they nearly must already.

    `shares` is a matrix, or its entries as (values, (rows, columns)).
    """
    if not words or not categories:
        raise ValueError("A partition needs at least one word and one category.")
    refuse_blank_words(words)

    def refuse(rows: np.ndarray, fault: str, advice: str = "") -> None:
        if len(rows):
            names = first_few(words[i] for i in np.unique(rows))
            raise ValueError(f"These words have {fault}: {names}. {advice}".strip())

    matrix = sparse.csr_array(shares, (len(words), len(categories)), float, copy=True)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    row, totals = matrix.tocoo().row, matrix.sum(axis=1)
    refuse(
        row[np.array([*map(is_blank, categories)])[matrix.indices]],
        "a blank in place of their category, group or tag",
        "Fill the empty cells, as with labels.fillna('other'), or drop their rows.",
    )
    for kind, labels in (("word", words), ("category", categories)):
        if twice := [label for label, times in Counter(labels).items() if times > 1]:
            raise ValueError(f"Each {kind} may be named once; repeated: {first_few(twice)}.")
    refuse(row[~np.isfinite(matrix.data)], "missing or infinite entries", "Write 0 for none.")
    refuse(row[matrix.data < 0], "negative entries")
    if not counts:
        refuse(
            np.flatnonzero(np.abs(totals - 1) > 1e-5),
            "rows that do not sum to 1",
            "A word in several categories needs a share in each, such as {'fear': 0.5}; "
            "for raw counts use Partition.from_counts.",
        )
    refuse(np.flatnonzero(totals == 0), "no counts in any category")
    matrix.data /= totals[row]
    return words, categories, matrix


def _plain(labels: Iterable[Label]) -> list[Label]:
    return [label.item() if isinstance(label, np.generic) else label for label in labels]


def _storable(labels: Iterable[Label]) -> list[Label]:
    return [x if isinstance(x, str | int | float) and x == x else str(x) for x in _plain(labels)]


def _members(shares: dict[Label, float]) -> str:
    words = sorted(shares, key=lambda word: -round(shares[word], 2))[:SHOWN]
    named = [str(w) if shares[w] > 0.995 else f"{w} ({shares[w]:.2g})" for w in words]
    return ", ".join(named) + (f", … ({len(shares):,} in all)" if len(shares) > SHOWN else "")
