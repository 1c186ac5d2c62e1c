"""What every way of cutting a distribution down to a set has in common, and the simplest way."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Mapping, Sequence
from html import escape

import numpy as np
import pandas as pd

from paradigmlib._checks import require_whole
from paradigmlib.models import LanguageModel
from paradigmlib.paradigms.classes import FITTING_SHARE, WordClasses
from paradigmlib.paradigms.lexicon import Lexicon
from paradigmlib.paradigms.slots import (
    Blank,
    Query,
    never_offered,
    no_piece,
    packed,
    ranks,
    read_blanks,
    unread_words,
)
from paradigmlib.paradigms.stimuli import Items, read_stimuli, score_stimuli
from paradigmlib.paradigms.thresholds import best_columns

_SHOWN = 20  # a longer paradigm is displayed in short
_EXAMPLES = 5

EMPTY_SET = (
    "A set is empty when no word reaches the cut-off: the model spreads its probability thinly, "
    "or expects a word outside its vocabulary. It counts as a miss. Raise the coverage, or use "
    'method="aps".'
)


class Paradigm(pd.DataFrame):
    """The members of a paradigm: a DataFrame that displays its first words and its size."""

    def by_class(self, n: int = 8) -> pd.DataFrame:
        """A row a class, likeliest first: its members' `probability`, `size` and first `words`."""
        grouped = self.groupby(self["class"].fillna("unclassified"), sort=False)
        table = grouped.agg(
            probability=("probability", "sum"),
            size=("word", "size"),
            words=("word", lambda words: ", ".join(words[:n])),
        )
        return table.sort_values("probability", ascending=False).reset_index()

    def _short(self) -> tuple[pd.DataFrame, str]:
        size = f"{len(self):,} word{'s' * (len(self) != 1)}. {self.attrs.get('promise', '')}"
        grouped = len(self) > _SHOWN and {"word", "probability", "class"} == set(self.columns)
        return self.by_class() if grouped else pd.DataFrame(self[:_SHOWN]), size.strip()

    def __repr__(self) -> str:
        table, size = self._short()
        return f"{table.to_string()}\n{size}"

    def _repr_html_(self) -> str:
        table, size = self._short()
        return f"<div>{table.to_html()}<p>{escape(size)}</p></div>"


class ParadigmSets(ABC):
    """A model, and a rule that says which words belong to the paradigm of a slot."""

    model: LanguageModel
    promise = "No coverage is promised."
    word_classes: WordClasses | None = None
    class_threshold = 0.0

    @abstractmethod
    def members(self, log_probs: np.ndarray, group: Hashable = None) -> np.ndarray:
        """Which words are in the set of each slot. The unknown token never is.

        Parameters
        ----------
        log_probs
            Shape (V,) for one slot, or (slots, V), as the model gives them.
        group
            The group of the slots' sentences, if the calibration was by group.

        Returns
        -------
        numpy.ndarray
            Booleans, in the same shape.
        """

    @abstractmethod
    def _cutoffs(self, row: np.ndarray, group: Hashable) -> np.ndarray:
        """The log-probability that each word needs in this slot."""

    def _member_bits(self, rows: np.ndarray, groups: Sequence[Hashable]) -> np.ndarray:
        """`members` for a block of slots, `packed`."""
        return packed(np.array(list(map(self.members, rows, groups))))

    def paradigm(
        self, query: Query, *, group: Hashable = None, lexicon: Lexicon | None = None
    ) -> Paradigm:
        """The words that may fill a blank, most probable first.

        Parameters
        ----------
        query
            A sentence with one blank, such as "The shop is closed on ___.", or its words.
        group
            The group that the sentence belongs to, if the calibration was by group.
        lexicon
            Adds a column `pos` with each word's parts of speech.

        Returns
        -------
        pandas.DataFrame
            Columns `word`, `probability` and, where the sets know classes, the word's `class` in
            this slot. If it is empty, a warning says why. A long one is displayed in short, but
            has a row for every member. `attrs["promise"]` says what the coverage means, and
            `attrs["left_out"]` is the probability of all that is outside the vocabulary.
        """
        self._check_group(group)
        row = read_blank(self.model, query).log_probs
        columns = np.flatnonzero(self.members(row, group))
        if not len(columns):
            warnings.warn(f"This paradigm is empty. {EMPTY_SET}", stacklevel=2)
        columns = columns[np.argsort(-row[columns], kind="stable")]
        table = Paradigm(word_table(self.model, row, columns, lexicon))
        if classes := self.word_classes:
            table.insert(2, "class", classes.likeliest(columns, row))
        table.attrs = {"left_out": float(np.exp(row[0])), "promise": self.promise}
        return table

    def classes(self, query: Query) -> pd.DataFrame:
        """The classes of word that may fill a blank: what is possible there, however improbable.

        Returns
        -------
        pandas.DataFrame
            A row for each `class`, likeliest first, with its `probability`, whether it is a
            `member` of the conformal set of classes, and its likeliest words as `examples`.
        """
        if not (classes := self.word_classes):
            raise ValueError(
                "These sets know no word classes. Calibrate them on a corpus with tags: a "
                "treebank, or your own text with the classes that learn_tagger gives it."
            )
        row, words = read_blank(self.model, query).log_probs, self.model.vocabulary
        probability = classes.probabilities(row)
        usual = (classes.shares >= FITTING_SHARE).T
        usual[:, never_offered(self.model)] = False
        best = [(own, best_columns(np.where(own, row, -np.inf), _EXAMPLES)) for own in usual]
        table = pd.DataFrame(
            {
                "class": classes.names,
                "probability": probability.astype(float),
                "member": self._member_classes(probability),
                "examples": [", ".join(words[i] for i in top[own[top]]) for own, top in best],
            }
        )
        return table.sort_values("probability", ascending=False, ignore_index=True)

    def score(
        self, query: Query, candidates: Iterable[str], *, group: Hashable = None
    ) -> pd.DataFrame:
        """Compare some words in one blank. `query` and `group` are as for `paradigm`.

        A pretrained model also scores words of several pieces, by multiplying the probabilities of
        the pieces from left to right. No such word was in the calibration, so it has no rank, and
        is neither in the paradigm nor out of it.

        Returns
        -------
        pandas.DataFrame
            A row for each candidate, in order:

            - `word`, as the model spells it; its `probability`, and its `surprisal` in bits.
            - `rank` among the model's words, from 1, and whether it is a `member` of the paradigm.
            - `fits`, where the sets know classes: whether a tenth of the word's uses are in classes
              that are members here.

            What cannot be said of a word is missing, and a warning names the word.
            `attrs["left_out"]` is the probability of all that is outside the model's vocabulary.
        """
        self._check_group(group)
        given = [candidates] if isinstance(candidates, str) else list(candidates)
        if not all(isinstance(word, str) and word.strip() for word in given):
            raise TypeError(
                f"Give the candidates as words, such as ['is', 'are'], not {given!r:.80}."
            )
        blank = read_blank(self.model, query)
        table = self.score_blanks([blank], [given], group).drop(columns=["entropy", "size"])
        if outside := ", ".join(map(repr, dict.fromkeys(table["word"][table["rank"].isna()]))):
            fault = "are outside the model's vocabulary, and have no probability"
            if hasattr(self.model, "spelt_log_probs"):
                fault = "were scored piece by piece, which the coverage guarantee does not cover"
            warnings.warn(f"These candidates {fault}: {outside}.", stacklevel=2)
        table.attrs["left_out"] = float(np.exp(blank.log_probs[0]))
        return table

    def score_table(
        self, items: Items, sentence: str = "sentence", words: str | Sequence[str] | None = None
    ) -> pd.DataFrame:
        """Score a table of stimuli, in batches.

        Parameters
        ----------
        items
            A DataFrame, or a CSV, TSV or Excel file, with a row for each item.
        sentence
            The column whose cells are sentences with one blank.
        words
            The column or columns whose cells are words to score in that blank. By default, those
            called word, target, competitor, candidate, distractor or foil, numbered or not.

        Returns
        -------
        pandas.DataFrame
            A row for each item and word, in order:

            - The item's own columns. One whose name is needed below gets `item_` before it.
            - `row`, the item's line in the file or its place in the DataFrame, from 1; and
              `column`, the one that the `word` came from.
            - The columns of `score`, and the slot's `entropy` in bits and its paradigm's `size`.
            - `note`: why a row has no scores, if it has none. A warning names such rows.
        """
        return score_stimuli(self.model, self.score_blanks, read_stimuli(items, sentence, words))

    def score_blanks(
        self, blanks: Sequence[Blank], candidates: Sequence[Sequence[str]], group: Hashable = None
    ) -> pd.DataFrame:
        """`score`, with `entropy` and `size`, for blanks of `read_blanks` and the words of each."""
        model, rows = self.model, np.array([blank.log_probs for blank in blanks])
        given = [word for listed in candidates for word in listed]
        words = [w if w in model.vocabulary else model.preprocessing.normalise(w) for w in given]
        slots = np.repeat(np.arange(len(blanks)), list(map(len, candidates)))
        columns = model.vocabulary.encode(words)
        unknown = columns == 0
        scores = np.where(unknown, np.nan, rows[slots, columns].astype(float))
        if hasattr(model, "spelt_log_probs"):
            unknown |= no_piece(scores)
            long = np.flatnonzero(unknown).tolist()
            queries = [blanks[slots[i]][:2] for i in long]
            spelt = model.spelt_log_probs(queries, [given[i].strip() for i in long])
            scores[long] = np.where(np.isfinite(spelt), spelt, np.nan)
        members = self.members(rows, group)
        places = ranks((rows[slot] for slot in slots), columns)
        table = {
            "word": words,
            "probability": np.exp(scores),
            "surprisal": -scores / np.log(2),
            "rank": pd.arrays.IntegerArray(places, unknown.copy()),
            "member": pd.arrays.BooleanArray(members[slots, columns], unknown.copy()),
        }
        if classes := self.word_classes:
            fitting = np.array(list(map(self._member_classes, classes.probabilities(rows))))
            share = np.sum(classes.shares[columns] * fitting[slots], axis=1)
            no_class = (columns == 0) | (classes.uses[columns] == 0)
            table["fits"] = pd.arrays.BooleanArray(share >= FITTING_SHARE, no_class)
        table["entropy"] = np.array([blank.entropy for blank in blanks])[slots]
        table["size"] = pd.array(np.count_nonzero(members, axis=1)[slots], dtype="Int64")
        return pd.DataFrame(table)

    def _member_classes(self, probability: np.ndarray) -> np.ndarray:
        return probability >= min(self.class_threshold, probability.max())

    def _check_group(self, group: Hashable) -> None:  # noqa: B027
        """Refuse a query's group if the rule has never met it. By default, groups play no part."""

    def _checked(self, log_probs: np.ndarray) -> np.ndarray:
        log_probs = np.asarray(log_probs)
        size = len(self.model.vocabulary)
        if log_probs.ndim not in (1, 2) or log_probs.shape[-1] != size:
            raise ValueError(
                f"Expected log-probabilities of shape ({size},) or (slots, {size}), with a column "
                f"for each word of the model's vocabulary, not {log_probs.shape}."
            )
        return log_probs


class TopK(ParadigmSets):
    """The sets that `top_k` returns."""

    def __init__(self, model: LanguageModel, k: int) -> None:
        self.model = model
        self.k = k

    def __repr__(self) -> str:
        return f"<top-{self.k} sets>"

    def members(self, log_probs: np.ndarray, group: Hashable = None) -> np.ndarray:
        log_probs = self._checked(log_probs)
        inside = np.zeros(log_probs.shape, dtype=bool)
        for row, flags in zip(np.atleast_2d(log_probs), np.atleast_2d(inside), strict=True):
            flags[best_columns(row, self.k)] = True
        return inside

    def _cutoffs(self, row: np.ndarray, group: Hashable) -> np.ndarray:
        return np.full_like(row, row[best_columns(row, self.k)[-1]])


def top_k(model: LanguageModel, k: int = 10) -> ParadigmSets:
    """Paradigms made of the `k` most probable words. A tie goes to the more frequent word."""
    require_whole(1, k=k)
    return TopK(model, int(k))


def compare_paradigms(
    sets: Mapping[str, ParadigmSets],
    query: Query,
    lexicon: Lexicon | None = None,
    *,
    n: int = 10,
    group: Hashable = None,
) -> pd.DataFrame:
    """The `n` most probable words of each model for one blank, and whether they make the cut.

    Parameters
    ----------
    sets
        From `calibrate` or `top_k`, by name.
    query, lexicon, group
        As for `ParadigmSets.paradigm`.

    Returns
    -------
    pandas.DataFrame
        A row a rank. Under each name are the columns `word`, `probability`, `pos` (given a
        lexicon), `cutoff` (the probability that the word needs here) and `member`.
        `attrs["set_size"]` has the full size of each paradigm, by name.
    """
    if not isinstance(sets, Mapping) or not sets:
        raise ValueError('Give the sets by name, such as {"pos": sets, "nopos": other_sets}.')
    require_whole(1, n=n)
    tables, sizes = {}, {}
    for name, rule in sets.items():
        rule._check_group(group)
        row = read_blank(rule.model, query).log_probs
        members, columns = rule.members(row, group), best_columns(row, n)
        tables[name] = word_table(rule.model, row, columns, lexicon).assign(
            cutoff=np.exp(rule._cutoffs(row, group)[columns].astype(float)),
            member=members[columns],
        )
        sizes[name] = int(members.sum())
    table = pd.concat(tables, axis=1)
    table.index = pd.RangeIndex(1, len(table) + 1, name="rank")
    table.attrs["set_size"] = sizes
    return table


def read_blank(model: LanguageModel, query: Query) -> Blank:
    """Ask a model about one query, with a warning of context words that it cannot read."""
    (blank,) = read_blanks(model, [query])
    if unknown := unread_words(model, blank):
        warnings.warn(
            f"These context words are outside the model's vocabulary, and were read as unknown: "
            f"{', '.join(map(repr, unknown))}.",
            stacklevel=3,
        )
    return blank


def word_table(
    model: LanguageModel, row: np.ndarray, columns: np.ndarray, lexicon: Lexicon | None
) -> pd.DataFrame:
    """Some words of a slot, with their probabilities and, given a lexicon, parts of speech."""
    words = [model.vocabulary[column] for column in columns.tolist()]
    table = pd.DataFrame(
        {"word": pd.Series(words, dtype=str), "probability": np.exp(row[columns].astype(float))}
    )
    if lexicon is not None:
        table["pos"] = [", ".join(sorted(lexicon.get(word, ()))) for word in words]
    return table
