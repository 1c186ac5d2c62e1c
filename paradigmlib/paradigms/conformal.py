"""Conformal paradigms: sets that hold the attested word in a chosen share of slots."""

import hashlib
import json
import os
import warnings
from collections import Counter
from collections.abc import Hashable, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from paradigmlib import storage
from paradigmlib._checks import require_choice
from paradigmlib.corpus import Corpus
from paradigmlib.models import LanguageModel
from paradigmlib.paradigms.classes import (
    FEWEST_SLOTS,
    TagCounts,
    WordClasses,
    class_bands,
    class_name,
    common_words,
    count_tags,
)
from paradigmlib.paradigms.sets import ParadigmSets
from paradigmlib.paradigms.slots import (
    as_read,
    choose_slots,
    never_offered,
    no_piece,
    packed,
    slot_blocks,
)
from paradigmlib.paradigms.thresholds import (
    conformal_threshold,
    coverage_of_known,
    exact_coverage,
    frequency_bands,
    log_tails,
)

_METHODS = {"lac": "least-ambiguous", "aps": "adaptive"}
_GROUPED = ("group", "domain")
_POOLED = "all"
_LIKELY = 1 / 8  # of what a set may miss. With less, *is* and *are* are too often both members
_COLUMNS = ("sentence", "position", "group", "column", "class", "score", "class_score")
_UNCHANGED: Any = object()


class ConformalSets(ParadigmSets):
    """A calibrated model, as `calibrate` and `load_calibration` return it.

    Attributes
    ----------
    coverage, method, by
        As given to `calibrate`.
    generous : bool
        See `recalibrated`.
    scores : pandas.DataFrame
        A row for each calibration slot: `sentence`, `position`, `group`, the attested word's
        `column`, and its `score`; with tags, also its `class` and that class's probability,
        `class_score`. `scores.attrs["unknown_share"]` is the share of words that the model cannot
        say.
    thresholds : dict
        The lowest score let in, by class, group or frequency band, or under "all" if pooled.
    bands : numpy.ndarray
        For each column, the place of its threshold in `thresholds`, or -1 if it is never a member.
    word_classes, class_threshold
        With tags: p(class | word), and the probability that a class needs to be a member.
    promise : str
        What the coverage means for these sets, in a sentence or two.
    """

    def __init__(
        self,
        model: LanguageModel,
        scores: pd.DataFrame,
        coverage: float = 0.8,
        method: str = "lac",
        by: str | None = None,
        word_classes: WordClasses | None = None,
        generous: bool = True,
    ) -> None:
        _check_settings(coverage, method, by)
        self.model, self.scores, self.word_classes = model, scores, word_classes
        level = exact_coverage(coverage)
        self.coverage, self.method, self.by, self.generous = float(level), method, by, generous
        column = np.broadcast_to(scores.get("column", 1), len(scores))  # pooled, none is needed
        names, self.bands, of_slots = self._banded(column)
        values, known = scores["score"].to_numpy(), column > 0
        self.thresholds: dict[Hashable, float] = {}
        unmet = {}  # the bands in which no threshold makes up for the words that cannot be said
        for i, name in enumerate(names):
            said, slots = values[(of_slots == i) & known], int(np.sum(of_slots == i))
            unknown = Fraction(slots - len(said), slots or 1)
            # No context foretells 4,817: making up for it would let "two" into every slot.
            needed = level if generous and name == "number" else coverage_of_known(level, unknown)
            self.thresholds[name] = conformal_threshold(said, needed, name=self._called(name))
            if needed * (1 - unknown) < level:
                unmet[name] = float(unknown)
        self._eased = generous and by == "class" and method == "lac"
        if self._eased:
            self._ease(conformal_threshold(values[known], level, name=None))
        self.promise = self._promise(unmet, counted=not known.all())
        if by == "class" and np.isneginf(list(self.thresholds.values()))[self.bands].mean() > 0.5:
            warnings.warn(
                f"Too few slots in the calibration set for a coverage of {self.coverage:g}: there "
                f"are {len(scores):,}. The sets are most or all of the whole vocabulary. "
                "Calibrate on more sentences.",
                stacklevel=3,
            )
        if word_classes:  # common words are easy, and would set the bar too high for the others
            easy = np.isin(column, scores.attrs.get("common", []))
            hard = scores["class_score"][~easy | (np.sum(~easy) < FEWEST_SLOTS)]
            self.class_threshold = conformal_threshold(hard.dropna(), level, name=None)

    def __repr__(self) -> str:
        return (
            f"<{_METHODS[self.method]} sets at {100 * self.coverage:g}% coverage, calibrated "
            f"{f'by {self.by} ' if self.by else ''}on {len(self.scores):,} slots>"
        )

    @property
    def threshold(self) -> float:
        """The log-probability cut-off of a pooled least-ambiguous calibration."""
        if self.method != "lac" or self.by is not None:
            raise AttributeError(
                f"{self!r} have no single cut-off. See their `thresholds`, or pool them "
                "with recalibrated(by=None)."
            )
        return self.thresholds[_POOLED]

    def recalibrated(
        self,
        coverage: float | None = None,
        *,
        by: str | None = _UNCHANGED,
        generous: bool | None = None,
    ) -> "ConformalSets":
        """New sets at another coverage or grouping, from the stored scores: no model is run.

        Parameters
        ----------
        generous
            To miss *the* in a fifth of its slots, a set would have to drop it even where it is
            likely. So least-ambiguous sets by class are generous. They also hold a very common word
            with an eighth of the probability that they may miss (2.5%, at a coverage of 80%), and a
            pronoun that one threshold for all words would let in. Punctuation, and words tagged as
            prepositions, get no such help. With False, no word does.
        """
        return ConformalSets(
            self.model,
            self.scores,
            self.coverage if coverage is None else coverage,
            self.method,
            self.by if by is _UNCHANGED else by,
            self.word_classes,
            self.generous if generous is None else generous,
        )

    def members(self, log_probs: np.ndarray, group: Hashable = None) -> np.ndarray:
        log_probs = self._checked(log_probs)
        if self.method == "aps" and log_probs.ndim == 2:
            rows = [self.members(row, group) for row in log_probs]
            return np.array(rows, dtype=bool).reshape(log_probs.shape)
        inside = log_probs >= self._cutoffs(log_probs, group)
        if self.by == "class":  # whose thresholds may all be out of reach
            best = (log_probs + self._not_words).argmax(axis=-1, keepdims=True)
            np.put_along_axis(inside, best, self.bands[best] >= 0, axis=-1)
        return inside

    def save(self, path: str | os.PathLike[str]) -> None:
        """Store the calibration, without its model, in one file for `load_calibration`."""
        codes, groups = pd.factorize(self.scores["group"])
        meta = {
            "coverage": self.coverage,
            "method": self.method,
            "by": self.by,
            "generous": self.generous,
            "groups": groups.tolist(),
            "model": _identity(self.model),
            "attrs": self.scores.attrs,
        }
        arrays = {str(name): part.to_numpy() for name, part in self.scores.items()} | {
            "group": codes
        }
        if classes := self.word_classes:
            meta["classes"] = classes.names
            arrays["class"] = self.scores["class"].cat.codes.to_numpy()
            arrays["words"], arrays["word_class"] = used = np.nonzero(classes.counts)
            arrays["uses"] = classes.counts[used]
        storage.write(path, "calibration", meta, {k: _compact(a) for k, a in arrays.items()})

    def _banded(self, column: np.ndarray) -> tuple[list[Hashable], np.ndarray, np.ndarray]:
        """The names of the thresholds, and which of them judges each word and each slot."""
        vocabulary = self.model.vocabulary
        of_words = np.zeros(len(vocabulary), dtype=np.intp)
        names: Any
        if self.by == "class":
            labels, own = class_bands(vocabulary, self.scores, self.word_classes, self.generous)
            of_slots, names = pd.factorize(own, sort=True)
            of_words = pd.Index(names).get_indexer(labels)
            of_words[never_offered(self.model)] = -1
        elif self.by == "frequency":
            bands = frequency_bands(len(vocabulary))
            starts = [band.start for band in bands.values()]
            names, of_words = list(bands), np.digitize(np.arange(len(vocabulary)), starts[1:])
            of_slots = np.where(column > 0, of_words[column], of_words[-1])
        elif self.by in _GROUPED:
            of_slots, names = pd.factorize(self.scores["group"])
        else:
            names, of_slots = [_POOLED], of_words[column]
        of_words[0] = -1
        return list(names), of_words, of_slots

    def _ease(self, pooled: float) -> None:
        """Lower each threshold to the most that generous sets ask of most of its words."""
        small = ~pd.Index(self.bands).duplicated(keep=False)  # those with a band of their own
        small[self.scores.attrs.get("common", [])] = True
        most = np.where(
            small & (self._not_words == 0), np.log(_LIKELY * (1 - self.coverage)), np.inf
        )
        if classes := self.word_classes:
            most[classes.pronouns] = np.minimum(most[classes.pronouns], pooled)
            most[classes.prepositions] = np.inf
        of_band = pd.Series(most).groupby(self.bands).quantile(0.5, interpolation="lower")
        for i, (name, own) in enumerate(self.thresholds.items()):
            self.thresholds[name] = min(own, float(of_band.get(i, own)))

    def _called(self, name: Hashable) -> str | None:
        """What a warning calls a band. A small class may well be in every set."""
        kind = "the frequency band" if self.by == "frequency" else "the group"
        return {None: "the calibration set", "class": None}.get(self.by, f"{kind} {name!r}")

    def _promise(self, unmet: dict[Hashable, float], counted: bool) -> str:
        text = f"Such sets hold {100 * self.coverage:g}% of the words of text like the calibration"
        text += f" text, in each {self.by}." if self.by else " text, on average."
        if self._eased:
            text += " Pronouns and other small words are held more often."
        kind = f"the {self.by} {{!r}}" if self.by else "all words"
        lacking = ", ".join(f"{part:.0%} of {kind.format(name)}" for name, part in unmet.items())
        if counted:
            text += " A word that the model cannot say counts as a miss."
        elif (share := self.scores.attrs.get("unknown_share", 0)) >= 0.005:
            text += f" That covers only the words that the model can say: it lacks {share:.0%}."
        if lacking:
            text += f" Where it lacks too many ({lacking}), the promise covers only those it has."
        return text

    @cached_property
    def _not_words(self) -> np.ndarray:
        """Minus infinity for punctuation and for what is never a member, and 0 for the others."""
        spelt = [any(map(str.isalnum, word)) for word in self.model.vocabulary]
        return np.where((self.bands >= 0) & spelt, 0, -np.inf).astype(np.float32)

    def _member_bits(self, rows: np.ndarray, groups: Sequence[Hashable]) -> np.ndarray:
        if self.by in _GROUPED:
            return super()._member_bits(rows, groups)
        return packed(self.members(rows))

    def _check_group(self, group: Hashable) -> None:
        if group is not None and self.by not in _GROUPED:  # otherwise `members` does
            require_choice("group", group, pd.unique(self.scores["group"]).tolist())

    def _cutoffs(self, row: np.ndarray, group: Hashable) -> np.ndarray:
        if self.by not in _GROUPED:
            levels = list(self.thresholds.values())
        elif group in self.thresholds:
            levels = [self.thresholds[group]]
        else:
            cause = "Pass group=" if group is None else f"None was called {group!r}. Use"
            raise ValueError(
                f"These sets were calibrated by group. {cause} one of "
                f"{', '.join(map(repr, self.thresholds))}, or pool them with recalibrated(by=None)."
            )
        if self.method == "aps":
            ordered, tails = log_tails(row[1:])
            levels = ordered[np.searchsorted(tails, levels)].tolist()
        return np.array([*levels, np.inf], dtype=np.result_type(row, np.float32))[self.bands]


def calibrate(
    model: LanguageModel,
    corpus: Corpus,
    coverage: float = 0.8,
    method: str = "lac",
    by: str | None = "class",
    slots_per_sentence: int | None = None,
    seed: int = 0,
    *,
    tag_counts: TagCounts | None = None,
    count_unknown: bool = False,
    slots: np.ndarray | None = None,
) -> ConformalSets:
    """Find the cut-offs at which a model's paradigms hold the attested word often enough.

    The guarantee is an average over slots of text like `corpus`.

    Parameters
    ----------
    corpus
        Sentences that the model was not trained on.
    coverage
        The share of slots whose set should hold the attested word.
    method
        "lac", least-ambiguous sets: every word whose probability reaches its cut-off. They are
        the smallest on average. "aps", adaptive sets: the most probable words, until they hold a
        calibrated share of the slot's probability. They are not randomised.
    by
        "class" gives each class of word its own threshold, so that the coverage holds for nouns
        as well as for prepositions. A candidate is judged by the threshold of its own class, and
        the likeliest word is always a member. The classes come from the corpus's tags, or else
        from how frequent the words are. Small words get more than the coverage: see `generous`
        in `ConformalSets.recalibrated`. None is Mickus's one threshold, whose sets may be empty.
        "frequency" gives one to each band of frequency rank (1-10, 11-100, ...). "group", or its
        synonym "domain", gives one to each of `corpus.groups`.
    slots_per_sentence, seed
        Score only so many slots of each sentence, drawn at random. With one, the scores are as
        independent as the sentences are, and each sentence weighs the same.
    tag_counts
        How often words have the corpus's tags in other text, from `count_tags`. Without it, only
        the words of `corpus` get a class.
    count_unknown
        Count a word that the model cannot say as a miss, and widen the sets to make up for it. By
        default such slots are left out. `promise` says where there are too many to make up for.
    slots
        Score only these pairs of sentence and position. The coverage is then of slots like them.
    """
    _check_settings(coverage, method, by)
    given, corpus = corpus, as_read(model, corpus)
    table = choose_slots(model, corpus, slots_per_sentence, seed, count_unknown, only=slots)
    own, classes = count_tags(given), None
    tags = table.pop("tag").tolist() if "tag" in table else []
    if len({tag for _, tag in own}) > 1:
        classes = WordClasses.from_tags(model, own + Counter(tag_counts or {}))
        names = pd.Series([class_name(tag, model.preprocessing.language) for tag in tags])
        table["class"] = pd.Categorical(names.where(names.isin(classes.names)), classes.names)
        # However few slots are scored, the whole corpus says which words are common.
        table.attrs["common"] = common_words(model.vocabulary, corpus)
    elif tag_counts:
        raise ValueError("tag_counts adds to the tags of the corpus, and this one has none.")
    scores, class_scores = np.empty(len(table)), np.empty(len(table))
    for run, attested, rows in slot_blocks(model, corpus, table, "Calibrating"):
        scores[run] = _scores(attested, rows, method)
        if classes:
            class_scores[run] = _class_scores(attested, rows, table["class"][run], classes)
    table.loc[no_piece(scores) & count_unknown, "column"] = 0
    table["score"] = np.where(table["column"] > 0, scores, -np.inf)
    if classes:
        table["class_score"] = class_scores
    return ConformalSets(model, table, coverage, method, by, classes)


def load_calibration(path: str | os.PathLike[str], model: LanguageModel) -> ConformalSets:
    """Open a calibration that `ConformalSets.save` stored, for the model it was made with."""
    meta, arrays = storage.read(path, "calibration")
    if meta["model"] != _identity(model):
        raise ValueError(
            f"{path} was calibrated for another model, and guarantees nothing for this one. "
            "Load the model it was made with, or calibrate again. If that was the bundled model of "
            "an earlier release, give load_model that release's models/english/model.safetensors."
        )
    wide = {k: a.astype(float if a.dtype.kind == "f" else np.int64) for k, a in arrays.items()}
    scores = pd.DataFrame({name: wide[name] for name in _COLUMNS if name in wide})
    scores["group"], scores.attrs = np.asarray(meta["groups"])[wide["group"]], meta["attrs"]
    classes = None
    if names := meta.get("classes"):
        scores["class"] = pd.Categorical.from_codes(wide["class"], names)
        counts = np.zeros((len(model.vocabulary), len(names)), dtype=np.int32)
        counts[wide["words"], wide["word_class"]] = wide["uses"]
        classes = WordClasses(names, counts)
    settings = meta["coverage"], meta["method"], meta["by"]
    return ConformalSets(model, scores, *settings, classes, meta.get("generous", False))


def _compact(array: np.ndarray) -> np.ndarray:
    """The same numbers in as few bytes as hold them."""
    if array.dtype.kind != "f":
        return pd.to_numeric(array, downcast="integer")
    single = array.astype(np.float32)
    return single if np.array_equal(single, array, equal_nan=True) else array


def _scores(attested: np.ndarray, rows: np.ndarray, method: str) -> np.ndarray:
    scores = rows[np.arange(len(rows)), attested].astype(float)
    if method == "aps":
        for i, (ordered, tails) in enumerate(map(log_tails, rows[:, 1:])):
            scores[i] = tails[np.searchsorted(ordered, np.float32(scores[i]), side="right") - 1]
    return scores


def _class_scores(
    attested: np.ndarray, rows: np.ndarray, own: pd.Series, classes: WordClasses
) -> np.ndarray:
    """The probability of each slot's own class, without a word that only this slot has tagged."""
    rows, lone = rows.copy(), np.flatnonzero(classes.uses[attested] == 1)
    rows[lone, attested[lone]] = -np.inf
    found = classes.probabilities(rows)[np.arange(len(rows)), own.cat.codes]
    return np.where(own.notna(), found, np.nan)


def _check_settings(coverage: float, method: str, by: object) -> None:
    exact_coverage(coverage)
    if method not in _METHODS:
        raise ValueError(
            f'There is no method {method!r}. Choose "lac" (least-ambiguous) or "aps" (adaptive).'
        )
    if by is not None and not (isinstance(by, str) and by in ("class", "frequency", *_GROUPED)):
        shown = repr(by) if isinstance(by, str) else f"a {type(by).__name__}"
        raise ValueError(
            f'by must be "class", None, "group" (the labels in corpus.groups) or "frequency", '
            f"not {shown}."
        )


def _identity(model: LanguageModel) -> str:
    """A digest of the weights, or of the vocabulary for a model that has no fingerprint."""
    described = getattr(model, "fingerprint", None) or list(model.vocabulary)
    return hashlib.sha256(json.dumps(described).encode()).hexdigest()
