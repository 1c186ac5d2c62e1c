"""The syntax of frames, such as "a|an * of ___[NOUN]", and the search for them in a corpus."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from corpusio.languages import UNSPACED_LETTERS
from corpusio.preprocessing import BLANK, BLANKS, SLOT
from paradigmlib._checks import require_type
from paradigmlib.corpus.numbering import blocks
from paradigmlib.corpus.sentences import Corpus

SYNTAX = (
    "A frame is words around one blank, as in 'a cup of ___'. * is any word, open* or *ing any of "
    "that shape, and a|an either. [VERB] is any word with that tag, and ___[ADJ] a blank that has "
    "one. For a part of a word, give concordance a shape, such as '*ing'."
)

_TAG = r"\[(?!mask\])([^\s\[\]](?:[^\[\]]*[^\s\[\]])?)\]"
_TAGGED = re.compile(rf"(.*?){_TAG}", re.IGNORECASE)
_BLANK = re.compile(rf"(?:{BLANKS.pattern})(?:{_TAG})?", re.IGNORECASE)
_LETTER = rf"[^\W_{UNSPACED_LETTERS}]"
_IN_A_WORD = re.compile(rf"{_LETTER}-?__|__(?!n['’]t){_LETTER}")
_CLITIC = re.compile(r"n't|['-]\w+|\w+'")
# What the tokeniser must not see: the blank, and whatever has a tag, a star or a bar.
_SPECIAL = re.compile(
    rf"{_BLANK.pattern}|(?<!\S)(?=\S*[*|]|\S*{_TAG})(?:{_TAG}|\S)+", re.IGNORECASE
)
_CHOICE = re.compile(r"(?<!\S)(?![^\s|]*\[[^\]]*\|)\S+\|\S+")
_PIECES = (r"[^ \u00a0]+", r"[\w*]+|\S", r"[\w*]+'?|\S", r"[\w*]+(?=n't)|n't|['-]?[\w*]+|\S")
_FOREIGN = re.compile(r"[(){}\[\]<>\\^]|\.\*|\?(?=.*\w)")  # other tools' syntax


@dataclass(frozen=True, eq=False)
class Item:
    """One word of a frame, and each run of the corpus's tokens that it may be.

    A token of a run is a mask over the corpus's types, and one over its tags or None.
    """

    text: str
    runs: list[list[tuple[np.ndarray, np.ndarray | None]]]


def parse(corpus: Corpus, frame: str | Sequence[str]) -> tuple[list[Item], int]:
    """Read a frame, as the corpus was read: its words, and the place of the blank."""
    words = _words(corpus, frame) if isinstance(frame, str) else list(frame)
    if len(words) > 1 or not (words and _TAGGED.fullmatch(words[0]) and "__" in words[0]):
        # This explains a wrong number of blanks.
        corpus.preprocessing.query([_BLANK.sub(BLANK, word) for word in words])
    slot = next(index for index, word in enumerate(words) if _BLANK.fullmatch(word))
    words[slot] = BLANKS.sub(BLANK, words[slot], count=1)
    return [item(corpus, word) for word in words], slot


def _words(corpus: Corpus, frame: str) -> list[str]:
    """Split a frame as a query is split, but join what the corpus has as one word."""
    if _IN_A_WORD.search(frame):
        raise ValueError(f"In {frame!r} the blank is part of a word. {SYNTAX}")
    settings, known = corpus.preprocessing, set(corpus.types)
    frame = _CHOICE.sub(lambda match: _loosened(corpus, match[0]), _BLANK.sub(r" \g<0> ", frame))
    marks = (match[0] for match in _SPECIAL.finditer(frame))
    pieces, words = settings.forms(_SPECIAL.sub(f" {SLOT} ", frame)), []
    typed = settings.normalise(" ".join(frame.split()))
    while pieces:
        joins = (
            (count, glue.join(pieces[:count]))
            for count in range(6, 1, -1)
            for glue in ((" ", "\u00a0") if " ".join(pieces[:count]) in typed else ("",))
        )
        whole = ((n, w) for n, w in joins if w in known and w.replace("\u00a0", " ") in typed)
        count, word = next(whole, (1, pieces[0]))
        words.append(next(marks) if word == SLOT else word)
        del pieces[:count]
    return words


def _loosened(corpus: Corpus, choice: str) -> str:
    """Part "cat|dog," from its comma. That of "yes,|no," stays, as does the stop of "Sir|Mr."."""
    choice = re.sub(r'^["“«(]+(?=\w)', r"\g<0> ", choice)
    end = re.search(r'([^|]*[\w*\]])([.,;:!?"”»)]+)$', choice)
    if not end or f"{end[2]}|" in choice:
        return choice
    last = corpus.preprocessing.forms(f"{end[0]} {SLOT}")[-2]
    return choice if re.search(r"\w\.$", last) else f"{choice[: end.start(2)]} {end[2]}"


def item(corpus: Corpus, text: str) -> Item:
    """Find what a word, a shape, a tag or a choice among them stands for."""
    runs, spelt = [], []
    for choice in re.findall(r"(?:\[[^\[\]]*\]|[^|])+|^\|$", text):
        shape, tag = match.groups() if (match := _TAGGED.fullmatch(choice)) else (choice, None)
        tags = None if tag is None else _tags(corpus, tag)
        shape = shape and corpus.preprocessing.normalise(shape)
        spelt.append(f"{shape}[{tag}]" if tag else shape)
        for words in _spellings(corpus, "*" if shape in (BLANK, "") else shape):
            masks = [_matching(corpus.types, word) for word in words]
            if all(mask.any() for mask in masks):
                runs.append([(mask, tags) for mask in masks])
    return Item("|".join(spelt), runs)


def _spellings(corpus: Corpus, shape: str) -> set[tuple[str, ...]]:
    """The ways in which a corpus may hold what is written as one word: don't, du, Mr., l'*."""
    settings = corpus.preprocessing
    found = {(shape,), *(tuple(re.findall(piece, shape)) for piece in _PIECES)}
    if "*" not in shape and (settings.tokenizer != "custom" or settings.function):
        found.add(tuple(settings.tokenize(f"{shape} {SLOT}")[:-1]))
        found.add(tuple(settings.rarely_split.get(shape, [shape])))
    if re.fullmatch(f"[{UNSPACED_LETTERS}]+", shape):  # where segmenters disagree
        found |= {(shape[:cut], shape[cut:]) for cut in range(1, len(shape))}
    return found - {()}


def _matching(names: Sequence[str], shape: str) -> np.ndarray:
    """Which of the words or tags have a shape."""
    if shape == "*":
        return np.ones(len(names), dtype=bool)
    star = ".+" if re.search(r"^\*+[^\w*]|['.,-]\*+$", shape) else ".*"  # *, is not a comma alone
    starred = re.compile(star.join(map(re.escape, re.split(r"\*+", shape))))
    fits = starred.fullmatch if "*" in shape else shape.__eq__
    return np.fromiter(map(bool, map(fits, names)), dtype=bool)


def _tags(corpus: Corpus, wanted: str) -> np.ndarray:
    """Which of the corpus's tags are meant by ADJ, adj, NN* or NOUN|PROPN."""
    if "tags" not in corpus._columns:
        raise ValueError(
            f"[{wanted}] asks for a tag, and this corpus has none. Read a treebank, or give it "
            f"learned tags with learn_tagger(corpus).annotate(corpus). {SYNTAX}"
        )
    names = corpus._columns["tags"].names
    if wanted in names:
        return np.array([name == wanted for name in names])
    masks = [_matching([n.lower() for n in names], each) for each in wanted.lower().split("|")]
    if not all(mask.any() for mask in masks):
        raise ValueError(
            f"The corpus has no tag [{wanted}]. Its tags are {', '.join(sorted(names)[:100])}. "
            f"{SYNTAX}"
        )
    return np.any(masks, axis=0)


def explain_absence(corpus: Corpus, items: Sequence[Item]) -> None:
    """Refuse a frame that was not found, if the fault seems to lie in how it is written."""
    unknown = [each.text for each in items if not each.runs]
    tags = corpus._columns["tags"].names if "tags" in corpus._columns else []
    meant = [f"[{tag}]" for tag in tags if tag.lower() in unknown]
    meant += [s for w in filter(_CLITIC.fullmatch, unknown) for s in (f"*{w}", f"{w}*")]
    if shape := next((shape for shape in meant if item(corpus, shape).runs), None):
        raise ValueError(f"The corpus has no word {shape.strip('[*]')}. Write {shape}. {SYNTAX}")
    written = re.sub(rf"{_TAG}|{BLANK}", "x", " ".join(each.text for each in items))
    if sign := _FOREIGN.search(written) or re.search(
        r"[=/+~]|(?<!_)_(?!_)|\|(?!\S)", " ".join(unknown)
    ):
        raise ValueError(
            f"The corpus does not have this frame, in which {sign[0]} stands only for itself. "
            f"{SYNTAX}"
        )


def follow(
    corpus: Corpus, items: Sequence[Item], places: np.ndarray, room: np.ndarray, step: int
) -> np.ndarray:
    """Count how many of the items are met, in turn, by going on from each place of the token array.

    `step` is 1 or -1, and `room` says how many tokens each sentence has in that direction.
    """
    met, origins = np.zeros(len(places), dtype=np.int64), np.arange(len(places))
    for number, each in enumerate(items, start=1):
        reached = [np.empty((3, 0), dtype=np.int64)]
        for run in each.runs:
            fits = room >= len(run)
            for distance, token in enumerate(run[::step], start=1):
                fits &= _holds(corpus, token, places + step * distance)
            kept, gone = np.flatnonzero(fits), len(run)
            reached.append(np.stack([origins[kept], places[kept] + step * gone, room[kept] - gone]))
        origins, places, room = np.concatenate(reached, axis=1)
        met[origins] = number
    return met


def _holds(
    corpus: Corpus, token: tuple[np.ndarray, np.ndarray | None], at: np.ndarray
) -> np.ndarray:
    """Whether the token fits at each place. One outside the array is read as the nearest."""
    words, tags = token
    fits = words.take(corpus.tokens.take(at, mode="clip"))
    if tags is not None:
        fits &= tags.take(corpus._columns["tags"].codes.take(at, mode="clip"))
    return fits


def find(corpus: Corpus, items: Sequence[Item], slot: int) -> tuple[np.ndarray, np.ndarray]:
    """The sentence of each run of words that fits the items, and where its `slot` falls."""
    found = [np.empty((2, 0), dtype=np.int64)]
    for run, places, positions in blocks(corpus.starts, corpus.lengths):
        sentences = np.repeat(np.arange(run.start, run.stop), corpus.lengths[run])
        fits = np.zeros(len(places), dtype=bool)
        for token, *more in items[slot].runs:
            fits |= _holds(corpus, token, places) & (not more)
        kept = np.flatnonzero(fits)
        kept = kept[follow(corpus, items[:slot][::-1], places[kept], positions[kept], -1) == slot]
        after, room = items[slot + 1 :], corpus.lengths[sentences[kept]] - positions[kept] - 1
        kept = kept[follow(corpus, after, places[kept], room, 1) == len(after)]
        found.append(np.stack([sentences[kept], positions[kept]]))
    sentences, positions = np.concatenate(found, axis=1)
    return sentences, positions


def occurrences(corpus: Corpus, wanted: str | Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """The sentence and position of each occurrence of a word, a shape or a frame's filler."""
    require_type(Corpus, corpus)
    if isinstance(wanted, str):
        word = wanted if wanted in corpus.types else corpus.preprocessing.normalise(wanted)
        if word in corpus.types:  # exactly that, even if it holds a star or a bar
            exact = np.array([each == word for each in corpus.types])
            return find(corpus, [Item(word, [[(exact, None)]])], 0)
    elif not (isinstance(wanted, list | tuple) and any(map(_BLANK.fullmatch, wanted))):
        raise TypeError(f"Give one word or a frame as a string, not a {type(wanted).__name__}.")
    if isinstance(wanted, str) and not BLANKS.search(wanted):
        items, slot = [item(corpus, wanted)], 0
        _require_one_word(corpus, items[0])
    else:
        items, slot = parse(corpus, wanted)
    sentences, positions = find(corpus, items, slot)
    if not len(sentences):
        explain_absence(corpus, items)
    return sentences, positions


def _require_one_word(corpus: Corpus, wanted: Item) -> None:
    settings, custom = corpus.preprocessing, corpus.preprocessing.tokenizer == "custom"
    for choice in re.sub(rf"{_TAG}|\*", "x", wanted.text).split("|"):
        parts = choice.split() if custom else settings.tokenize(f"{choice} {SLOT}")[:-1]
        whole = choice not in settings.contractions and 1 in map(len, wanted.runs)
        if len(parts) != 1 and not whole:
            raise ValueError(
                "Give one word, or a frame such as 'the ___ of'. The corpus would have "
                f"{choice!r} as {parts}."
            )
