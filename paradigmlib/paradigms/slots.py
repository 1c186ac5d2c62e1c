"""The slots that a model is asked about: the blanks of queries, and the words of a corpus.

A corpus is walked through a block at a time. A block's sets are held as a bit for each word, so
that they are counted in V / 64 steps.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import pandas as pd

from corpusio.progress import progress
from paradigmlib._checks import require_type, require_whole
from paradigmlib.corpus import Corpus
from paradigmlib.corpus.numbering import places
from paradigmlib.models import LanguageModel, stream
from paradigmlib.models.protocol import slot_rows

_CACHED_CELLS = 2_000_000  # so many fit a processor's cache, where a second pass is nearly free
_STOPS = tuple(".?!。।؟")
_STOP_EXPECTED = 0.01

STEMS = {"ca": "can", "wo": "will", "sha": "shall"}
"""What is left of English *can't*, *won't* and *shan't* once *n't* is split off."""
_ARTEFACTS = """evalle joyah lucivar jaenelle saetan kaladin dalinar belgarath garion vimes dont
didnt doesnt isnt arent wasnt werent hadnt havent couldnt wouldnt shouldnt theyre youll youve"""
"""Names from fantasy novels, and misspellings. ALBERT has *evalle* high in one blank in six."""

Query = str | Sequence[str]


class Blank(NamedTuple):
    """A query as a model read it, the model's row for its blank, and the entropy in bits."""

    words: list[str]
    position: int
    log_probs: np.ndarray
    entropy: float


def parse_query(model: LanguageModel, query: Query) -> tuple[list[str], int]:
    """A query's words and the position of its blank. A pretrained model has its own way."""
    return getattr(model, "query", model.preprocessing.query)(query)


def unread_words(model: LanguageModel, blank: Blank) -> list[str]:
    """The words round a blank that the model read as unknown."""
    context = dict.fromkeys(blank.words[: blank.position] + blank.words[blank.position + 1 :])
    reads_all = getattr(model, "reads_any_word", False)
    return [word for word in context if not (reads_all or word in model.vocabulary)]


def read_blanks(model: LanguageModel, queries: Sequence[Query]) -> list[Blank]:
    """Ask a model about the blank of each query, in one batch.

    Whoever ends a sentence at its blank has left out the full stop, and is not asking for it. So
    where the model expects a stop there, it is asked again with one after the blank. A list of
    words is read as it stands. Before *n't*, the probability of *ca* goes to *can*.
    """
    vocabulary, parsed = model.vocabulary, [parse_query(model, query) for query in queries]

    def ask(wanted: list[tuple[list[str], int]]) -> tuple[np.ndarray, np.ndarray]:
        sentences, positions = [words for words, _ in wanted], [[slot] for _, slot in wanted]
        if hasattr(model, "distributions"):  # which knows the pieces that are no words
            return model.distributions(sentences, positions)
        rows = slot_rows(model, sentences, positions)
        return rows, -np.sum(np.exp(rows) * np.nan_to_num(rows), axis=1, dtype=float) / np.log(2)

    (rows, entropy), stops, again = ask(parsed), [s for s in _STOPS if s in vocabulary], []
    for i, (words, slot) in enumerate(parsed):
        ends = np.exp(rows[i, vocabulary.encode(stops)])
        if isinstance(queries[i], str) and slot == len(words) - 1 and ends.sum() >= _STOP_EXPECTED:
            words.append(stops[ends.argmax()])
            again.append(i)
    if again:
        rows[again], entropy[again] = ask([parsed[i] for i in again])
    pairs = [pair for pair in map(vocabulary.encode, STEMS.items()) if pair.all()]
    for (words, slot), row in zip(parsed, rows, strict=True):
        for stem, word in pairs if words[slot + 1 : slot + 2] == ["n't"] else []:
            row[word], row[stem] = np.logaddexp(row[word], row[stem]), -np.inf
    return [Blank(*query, *read) for query, *read in zip(parsed, rows, entropy, strict=True)]


def as_read(model: LanguageModel, corpus: Corpus) -> Corpus:
    """The corpus in lower case, if it has capitals and the model reads none."""
    require_type(Corpus, corpus)
    settings = model.preprocessing
    if corpus.preprocessing.lowercase or not settings.lowercase:
        return corpus
    spelt = {w: w if w in model.vocabulary else settings.normalise(w) for w in corpus.types}
    sentences = ([spelt[word] for word in words] for words in corpus)
    labels = corpus.groups, corpus.documents, corpus.tags
    return Corpus.from_sentences(sentences, *labels, preprocessing=settings)


def choose_slots(
    model: LanguageModel,
    corpus: Corpus,
    per_sentence: int | None,
    seed: int,
    count_unknown: bool = False,
    tags: Collection[str] | None = None,
    only: np.ndarray | None = None,
) -> pd.DataFrame:
    """Slots in corpus order: sentence, position, group, column, and tag if the corpus has tags.

    The table's `attrs` count the slots whose word is unknown, which are left out by default.
    """
    sentence, position = places(np.asarray(corpus.lengths, dtype=np.int64))
    slots = pd.DataFrame({"sentence": sentence, "position": position})
    slots["group"] = np.asarray(corpus.groups)[sentence]
    tokens = corpus.tokens[corpus.starts[sentence] + position]
    slots["column"] = model.vocabulary.columns(corpus)[tokens]
    if corpus.tags is not None:
        slots["tag"] = list(chain.from_iterable(corpus.tags))
    if tags is not None:
        has = sorted(set(slots.get("tag", [])))
        if not (wanted := {*([tags] if isinstance(tags, str) else tags)} & {*has}):
            raise ValueError(f"No word has the tags {tags!r}. The corpus has {has or 'no tags'}.")
        slots = slots[slots["tag"].isin(wanted)]
    if only is not None:
        slots = slots.merge(pd.DataFrame(only, columns=["sentence", "position"]))
    unknown = slots["column"] == 0
    if unknown.all():
        raise ValueError(
            f"There is no slot to score: none of the corpus's {len(slots):,} words is in the "
            "model's vocabulary. Check that it has sentences, in the model's language, and that it "
            "was read with the same settings."
        )
    slots = slots[count_unknown | ~unknown]
    if per_sentence is not None:
        require_whole(1, slots_per_sentence=per_sentence)
        shuffled = slots.loc[np.random.default_rng(seed).permutation(slots.index)]
        slots = shuffled.groupby("sentence").head(per_sentence).sort_index()
    slots = slots.reset_index(drop=True)
    slots.attrs = {"unknown_slots": int(unknown.sum()), "unknown_share": float(unknown.mean())}
    return slots


def slot_blocks(
    model: LanguageModel, corpus: Corpus, slots: pd.DataFrame, description: str
) -> Iterator[tuple[slice, np.ndarray, np.ndarray]]:
    """Yield runs of `slots`, with their attested columns and their distributions."""
    pairs, done = slots[["sentence", "position"]].to_numpy(), 0
    with progress(total=len(slots), desc=description, unit=" slots") as bar:
        for block in stream(model, corpus, pairs):
            size, width = block.log_probs.shape
            step = -(-_CACHED_CELLS // width)
            for start in range(0, size, step):
                rows = block.log_probs[start : start + step]
                attested = block.attested[start : start + step]
                if np.isnan(rows[np.arange(len(rows)), attested]).any():
                    raise ValueError(
                        "The model gives NaN for some slots. Has its training diverged?"
                    )
                yield slice(done, done := done + len(rows)), attested, rows
            bar.update(size)


def never_offered(model: LanguageModel) -> list[int]:
    """The columns that are no words: the unknown token, and some pieces of English."""
    pieces = [*STEMS, *(_ARTEFACTS.split() if hasattr(model, "spelt_log_probs") else [])]
    return [0, *model.vocabulary.encode(pieces)] if model.preprocessing.language == "en" else [0]


def no_piece(log_probs: np.ndarray) -> np.ndarray:
    """Where a pretrained model cannot say a word of its vocabulary as one piece.

    It may have *Dogs* after a space, and need two pieces to begin a sentence with it.
    """
    return log_probs < -600


def ranks(rows: Iterable[np.ndarray], columns: np.ndarray) -> np.ndarray:
    """The place of a word in each row, from 1. A tie goes to the more frequent word."""
    ahead = [
        np.count_nonzero(row[1:at] >= row[at]) + np.count_nonzero(row[at + 1 :] > row[at])
        for row, at in zip(rows, columns, strict=True)
    ]
    return np.array(ahead, dtype=np.int64) + 1


def packed(flags: np.ndarray) -> np.ndarray:
    """Booleans along the last axis, 64 to a number."""
    bits = np.zeros((*flags.shape[:-1], -(-flags.shape[-1] // 64)), dtype=np.uint64)
    bits.view(np.uint8)[..., : -(-flags.shape[-1] // 8)] = np.packbits(flags, -1, "little")
    return bits


def count(bits: np.ndarray) -> np.ndarray:
    """The size of each `packed` set."""
    return np.bitwise_count(bits).sum(axis=-1, dtype=np.int32)


def holds(bits: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Whether each `packed` set holds its own one of these words."""
    return (bits.view(np.uint8)[np.arange(len(bits)), columns // 8] >> columns % 8) % 2 == 1
