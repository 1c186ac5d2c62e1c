"""A table of stimuli in, a table of scores out: a row for each item and word."""

import os
import re
import warnings
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from corpusio import read_table
from corpusio.progress import progress
from corpusio.tables import key
from paradigmlib.models import LanguageModel
from paradigmlib.paradigms.slots import Blank, parse_query, read_blanks, unread_words

Items = pd.DataFrame | str | os.PathLike[str]
Scorer = Callable[[Sequence[Blank], Sequence[Sequence[str]]], pd.DataFrame]

_WORD_COLUMN = re.compile(r"(word|target|competitor|candidate|distractor|foil)(word)?(\d*|[a-z])")
_NUMBER = r"[-+]?(0|[1-9]\d{0,14})(\.\d+)?([eE][-+]?\d+)?|NA|"  # 007 is a name
_CELLS = 10_000_000  # slots by words, in one batch
_NAMED = 10  # rows, in a warning


class Stimuli(NamedTuple):
    """A table as it was read. Each part is indexed by the numbers of its rows."""

    own: pd.DataFrame  # all its columns
    text: pd.DataFrame  # the sentence, and then the words
    unreadable: dict[int, str]


def read_stimuli(items: Items, sentence: str, words: str | Sequence[str] | None) -> Stimuli:
    """Read a table, given the arguments of `score_table`."""
    unreadable: dict[int, str] = {}
    asked = [words] if isinstance(words, str) else list(dict.fromkeys(words or []))
    rows = read_table(items, [sentence, *asked], faults=unreadable)
    table = pd.DataFrame.from_dict(rows, orient="index")
    asked = asked or [name for name in table.columns if _WORD_COLUMN.fullmatch(key(str(name)))]
    if not asked:
        raise ValueError(
            "No column is called word, target or competitor. Say which hold the words to score, "
            f"with words= or --words: the table has {', '.join(map(repr, table))}."
        )
    text = table[[sentence, *asked]]
    if isinstance(items, pd.DataFrame):
        return Stimuli(items.iloc[table.index - 1].set_axis(table.index), text, unreadable)
    # As text, a contrast code of -1 would be written out with a guard against formulas.
    for name in table.columns.difference(text.columns):
        if table[name].str.fullmatch(_NUMBER).all():
            table[name] = pd.to_numeric(table[name], errors="coerce").convert_dtypes()
    return Stimuli(table, text, unreadable)


def score_stimuli(model: LanguageModel, score: Scorer, stimuli: Stimuli) -> pd.DataFrame:
    """Score what `read_stimuli` read, in batches of sentences of like length."""
    own, text, unreadable = stimuli
    sentences, words = text.iloc[:, 0], text.iloc[:, 1:].stack().rename_axis(["row", "column"])
    faults = sentences.map(lambda sentence: _fault(model, sentence))
    faults.update(pd.Series(unreadable))
    good = sentences[faults == ""].str.len().sort_values().index
    if good.empty:
        raise ValueError(f"No row can be scored. Row {faults.index[0]}: {faults.iloc[0]}")

    unread: set[str] = set()
    scored, step = [], max(32, _CELLS // len(model.vocabulary))
    with progress(total=len(good), desc="Scoring", unit=" items") as bar:
        for rows in (good[start : start + step] for start in range(0, len(good), step)):
            blanks = read_blanks(model, sentences[rows].tolist())
            table = score(blanks, text.loc[rows].iloc[:, 1:].to_numpy().tolist())
            scored.append(table.set_axis(pd.MultiIndex.from_product([rows, text.columns[1:]])))
            unread.update(*(unread_words(model, blank) for blank in blanks))
            bar.update(len(rows))

    table = pd.concat(scored).reindex(words.index).assign(word=words.to_numpy()).reset_index()
    fault = table["row"].map(faults)
    table["note"] = np.select(
        [fault != "", table["word"] == "", table["probability"].isna()],
        [fault, "The cell is empty.", "The model cannot score this word."],
        "",
    )
    _warn(table, unread)
    own = own.loc[table["row"]].reset_index(drop=True)
    own = own.rename(columns={name: f"item_{name}" for name in table})
    return pd.concat([own, table], axis=1)


def _fault(model: LanguageModel, sentence: str) -> str:
    try:
        parse_query(model, sentence)
    except ValueError as error:
        return str(error)
    return ""


def _warn(table: pd.DataFrame, unread: set[str]) -> None:
    missing = table[table["note"] != ""].drop_duplicates(["row", "note"])
    lines = [
        f"Row {row} ({word!r:.40}): {note:.200}"
        for row, word, note in missing[["row", "word", "note"]].to_numpy()
    ]
    if lines[_NAMED:]:
        lines[_NAMED:] = [f"There are {len(lines) - _NAMED:,} more: see the column `note`."]
    if unread:
        listed = ", ".join(map(repr, sorted(unread)))
        lines.append(f"Context words outside the vocabulary were read as unknown: {listed:.300}")
    if lines:
        warnings.warn("\n".join(lines), stacklevel=4)
