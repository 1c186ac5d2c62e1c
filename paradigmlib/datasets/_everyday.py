"""Everyday English: short sentences of several sources, in which people would put a blank."""

import json
import re
import zlib
from collections.abc import Iterator
from dataclasses import replace

import pandas as pd
from fsspec import open as open_file

from paradigmlib._checks import require_choice
from paradigmlib.corpus import PAPER, Corpus, Document
from paradigmlib.datasets import _catalogue, _corpora, _texts
from paradigmlib.profiles import Profile, get_profile

STOCK_NAMES = "tom mary sami layla ziri yanni rima skura fadil mennad baya".split()  # noqa: SIM905
"""The people of thousands of Tatoeba's sentences."""

_NAME = re.compile(rf"(?<=.)\b[A-Z][a-z]+|\b(?:{'|'.join(map(str.title, STOCK_NAMES))})\b")
_EWT_PARTS = {"calibration": "train", "development": "dev", "test": "test"}
_CASED = replace(PAPER, lowercase=False)
_LENGTHS = range(4, 26)  # tokens
_SENTENCES = 400  # of each source
_HARDER = 1_200  # of each genre of the treebank, to calibrate on: the other sources are easier


def tatoeba(lowercase: bool = True) -> Corpus:
    """Tatoeba's sentences, preprocessed as the book's are, with their part as their group.

    "calibration", "test" and "development" have a sixtieth each, and "training" the rest.
    Sentences that differ only in a name count once, and near-copies are in the same part.
    """
    key, settings = (
        [_catalogue.data_key("real", "tatoeba"), lowercase],
        PAPER if lowercase else _CASED,
    )
    return _texts.cached_corpus(__name__, key, lambda: _texts.clean_corpus(_tatoeba(), settings))


def _tatoeba() -> Iterator[Document]:
    kept: dict[str, str] = {}
    for path in _catalogue.fetch("tatoeba"):
        with open_file(str(path), compression="infer") as file:
            for sentences in json.load(file).values():
                for sentence in sentences:
                    kept.setdefault(_NAME.sub("X", sentence), sentence)
    parts = {1: "calibration", 2: "test", 3: "development"}
    for number, sentence in enumerate(kept.values()):
        words = sorted(set(re.findall(r"\b[a-z]{4,}\b", sentence))) or [sentence]
        lot = zlib.crc32(" ".join(words).encode()) % 60
        yield Document(sentence, f"tatoeba {number}", parts.get(lot, "training"))


def cloze_norms() -> pd.DataFrame:
    """People's endings for sentences (Peelle and others 2020): a row a `question` and `word`.

    `people` is the percentage who gave the word. A question's `part` is "test" in three cases of
    four. Test on those alone: the ready-made sets were made with "calibration" and "development".
    """
    table = pd.read_table(*_catalogue.fetch("cloze"), keep_default_na=False, na_values=[""])
    words, shares = table.filter(like="Answer_"), table.filter(like="Percent_of_Responses_")
    norms = pd.DataFrame(
        {
            "question": table["Question"].repeat(words.shape[1]),
            "word": words.to_numpy().ravel(),
            "people": (100 * shares).round().to_numpy().ravel(),
        }
    ).dropna()
    norms = norms[norms["word"] != "No Response"].astype({"people": int})
    norms["word"] = norms["word"].str.strip().str.lower()
    norms = norms.groupby(["question", "word"], as_index=False)[["people"]].sum()
    parts = ["calibration"] * 3 + ["development"] * 2 + ["test"] * 15
    return norms.assign(part=[parts[zlib.crc32(q.encode()) % 20] for q in norms["question"]])


def everyday(part: str, profile: str | Profile = "laptop") -> Corpus:
    """Whole sentences of 4 to 25 tokens, with their capitals and Penn tags, up to 400 a source.

    The bundled model has read none, and nor have the profile's models. The groups are the sources:

    - "answers", "email", "newsgroup", "reviews", "weblog": the genres of the English treebank,
      with gold tags. Its training part gives the calibration sentences, up to 1,200 a genre. The
      others' tags are automatic.
    - "tatoeba", and "fiction" from the held-out novels of the profile's `book_splits`.
    - "cloze": `cloze_norms`, each ended by one person drawn at random.

    Parameters
    ----------
    part
        "calibration", on which the ready-made sets are calibrated, "development" or "test".
    """
    require_choice("part", part, _EWT_PARTS)
    profile = get_profile(profile)
    held_out = getattr(_corpora.book_splits(profile, "real"), part)

    def make() -> Corpus:
        most = _HARDER if part == "calibration" else _SENTENCES
        tagged = _tagged(_untagged(part, held_out, profile))
        return Corpus.concatenate([_drawn(_treebank(_EWT_PARTS[part]), most), tagged])

    key = [part, held_out, _catalogue.data_key("real", "tatoeba", "cloze", "ewt")]
    return _texts.cached_corpus(__name__, key, make)


def _treebank(part: str) -> Corpus:
    rows = list(_corpora.sentences(_corpora.treebank_files("english", part)[part], "xpos", part))
    return Corpus.from_sentences(
        ([_CASED.normalise(word) for word, _ in row.tokens] for row in rows),
        groups=(re.split(r"\W", row.document)[0] for row in rows),
        documents=(row.document for row in rows),
        tags=([tag for _, tag in row.tokens] for row in rows),
        preprocessing=_CASED,
    )


def _untagged(part: str, held_out: Corpus, profile: Profile) -> Corpus:
    """The sentences of Tatoeba, the cloze norms and the novels."""
    documents = [replace(each, group="tatoeba") for each in _tatoeba() if each.group == part]
    norms = cloze_norms().loc[lambda rows: (rows["part"] == part) & rows["word"].str.isalpha()]
    drawn = norms.groupby("question").sample(weights=norms["people"], random_state=0)
    for number, question, word in drawn[["question", "word"]].itertuples():
        documents.append(Document(re.sub("_+", word, question), f"cloze {number}", "cloze"))
    # The book's corpus has lost its capitals, so its sentences are found again in the novels.
    files = _catalogue.files("novels", quick=profile.name == "quick")
    novels = (replace(novel, group="fiction") for novel in _texts.novels(files))
    key = ["with capitals", [file.sha256 for file in files]]
    fiction = _texts.cached_corpus(__name__, key, lambda: _texts.clean_corpus(novels, _CASED))
    wanted = set(map(" ".join, held_out))
    fiction = fiction.select([" ".join(words).lower() in wanted for words in fiction])
    return _drawn(Corpus.concatenate([_texts.clean_corpus(documents, _CASED), fiction]))


def _drawn(corpus: Corpus, most: int = _SENTENCES) -> Corpus:
    """Some short, whole sentences of each group, none of them twice."""
    table = pd.DataFrame({"text": map(" ".join, corpus), "group": corpus.groups})
    whole = table["text"].str.contains(r'[.?!](?: ")?$') & ~table["text"].str.contains("[@/]")
    table = table[whole & pd.Series(corpus.lengths).isin(_LENGTHS)].drop_duplicates("text")
    drawn = table.sample(frac=1, random_state=0).groupby("group").head(most)
    return corpus.select(drawn.index.sort_values())


def _tagged(corpus: Corpus) -> Corpus:
    """Add the perceptron's tags."""
    guessed = _corpora.tagger("real")([word.lower() for word in words] for words in corpus)
    labels = corpus.groups, corpus.documents, map(_with_names, corpus, guessed)
    return Corpus.from_sentences(corpus, *labels, preprocessing=_CASED)


def _with_names(words: list[str], tags: list[str]) -> list[str]:
    """The perceptron reads lower case, so capitals know better which words are names."""
    from textblob.en import lexicon

    for i, word in enumerate(words):
        inside = i > 0 and words[i - 1][-1].isalnum() and word != "I"
        if word.lower() in STOCK_NAMES or (inside and word.istitle() and tags[i][0] in "NV"):
            tags[i] = "NNP"
        elif word.islower() and tags[i].startswith("NNP"):
            tags[i] = lexicon.get(word, "NNS" if word.endswith("s") else "NN")
    return tags
