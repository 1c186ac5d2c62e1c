"""`paradigmlib report`: the library's calls on a user's corpus. `report.html` lays them out."""

import signal
import sys
import warnings
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import jinja2
import pandas as pd

from corpusio.drafts import check_folder, place
from corpusio.files import inert
from corpusio.languages import language_name
from paradigmlib import concordance, fillers, keywords, learn_tagger, read_corpus, substitutes
from paradigmlib._checks import require_whole
from paradigmlib.corpus import Corpus, Vocabulary
from paradigmlib.figures.export import export_results
from paradigmlib.figures.groups import plot_groups
from paradigmlib.models.pretrained import load_pretrained
from paradigmlib.paradigms import calibrate
from paradigmlib.paradigms.thresholds import exact_coverage
from paradigmlib.study.own_corpus import MOST_GROUPS, own_model, tested


def main(
    path: list[str],
    query: list[str],
    word: list[str],
    model: str | None,
    output: str,
    coverage: float,
    classes: int,
    seed: int,
    **reading: Any,
) -> None:
    """Write the page and its tables. Whatever can be refused is refused before the training."""
    exact_coverage(coverage)
    require_whole(2, classes=classes)
    parent = place(output).resolve()
    if any(parent.is_relative_to(Path(source).expanduser().resolve()) for source in path):
        raise ValueError(
            f"The report would go into {parent}, and be read as part of the corpus next time. "
            "Give another folder as --output."
        )
    check_folder(parent)
    with suppress(ValueError):  # only the main thread may ask
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that a draft is deleted

    with warnings.catch_warnings(record=True, action="always", category=UserWarning) as caught:
        _tell("1/5 Reading")
        text = corpus = read_corpus(path, **reading)
        tables, fold = _attested(corpus, query), corpus.preprocessing.normalise
        words = [each for each in word if len(concordance(corpus, each, n=1))]

        _tell(f"2/5 {'Loading' if model else 'Training'} the model")
        models: dict[str, Any] = {}
        if model:
            models[model] = load_pretrained(model, language=corpus.preprocessing.language)
            if not models[model].preprocessing.lowercase:
                text = read_corpus(path, **reading, lowercase=False)
        spelling = {fold(each): each for each in Vocabulary.from_corpus(text)[:0:-1]}  # the usual
        held_out = min(1_000, max(1, len(text) // 10))
        splits = text.split(held_out, held_out, seed=seed)
        for name in ["counts"] if model else ["deep", "counts"]:
            models[name] = own_model(splits, name, seed=seed)

        _tell("3/5 Calibrating and testing")
        # A pretrained model is slow, and has other words than its baseline.
        slots: dict = {"slots_per_sentence": 2, "count_unknown": True} if model else {}
        rules = {n: calibrate(m, splits.calibration, coverage, **slots) for n, m in models.items()}
        sets, tables["models"] = rules[model or "deep"], tested(rules, splits, **slots)
        for number, sentence in enumerate(query, start=1):
            attested = tables[f"fillers-{number}"].set_index("word")["count"]
            paradigm = sets.paradigm(sentence)
            found = attested.reindex(paradigm["word"].map(fold), fill_value=0).to_numpy()
            tables[f"paradigm-{number}"] = paradigm.assign(attested=found, query=sentence)
            with warnings.catch_warnings(action="ignore"):  # the page marks the unknown fillers
                scores = sets.score(sentence, [spelling.get(w, w) for w in attested.index[:15]])
            tables[f"scores-{number}"] = scores.assign(query=sentence)
        for number, each in enumerate(words, start=1):
            written = spelling.get(fold(each), each)
            table = substitutes(sets, text, written, n=100 if model else 500, seed=seed)
            tables[f"substitutes-{number}"] = table.assign(replaces=each)

        _tell("4/5 Learning word classes")
        classes = min(classes, max(2, corpus.report.types // 4))
        tagger = learn_tagger(corpus, classes, seed=seed)
        tables["classes"] = tagger.table

    _tell("5/5 Writing")
    absent = [
        f"The corpus does not have {each!r}, so it has no substitutes."
        for each in sorted({*word} - {*words})
    ]
    raised = [str(notice.message) for notice in caught if notice.category is UserWarning]
    notices = list(dict.fromkeys([*corpus.report.warnings, *absent, *raised]))
    settings = {"query": query, "word": word, "model": model, "coverage": coverage}
    figures = {name: plot_groups(t) for name, t in tables.items() if "p" in t and len(t)}
    template = Path(__file__).with_suffix(".html").read_text(encoding="utf-8")
    page = jinja2.Template(template, autoescape=True, undefined=jinja2.StrictUndefined).render(
        args=settings,
        title=", ".join(Path(source).resolve().name for source in path),
        corpus=corpus,
        language=language_name(corpus.preprocessing.language),
        groups=pd.Series(corpus.report.groups).nlargest(MOST_GROUPS).index,
        promise=sets.promise,
        classes=tagger.overview,
        splits=splits,
        tables=tables,
        words=words,
        notices=notices,
    )
    folder = export_results(
        parent,
        tables=tables,
        figures=figures,
        objects={
            "report.html": SimpleNamespace(save=lambda to: to.write_text(page, encoding="utf-8")),
            "tagged.conllu": SimpleNamespace(save=lambda to: tagger.write_conllu(corpus, to)),
            "classes.tagger": tagger,
            "model.calibration": sets,
            **({} if model else {"deep.model": sets.model}),
        },
        data={"files": path, "corpus": corpus},
        settings=settings | {"reading": reading, "classes": classes, "warnings": notices},
        seeds=seed,
    )
    for notice in notices:
        _tell(f"Warning: {notice}")
    print(inert(f"The report and its tables are in {folder}\nOpen {folder / 'report.html'}"))


def _tell(text: str) -> None:
    print(inert(text), file=sys.stderr, flush=True)


def _attested(corpus: Corpus, queries: list[str]) -> dict[str, pd.DataFrame]:
    """The corpus's words, and what it has in as much of each query as occurs ten times."""
    vocabulary, grouped = Vocabulary.from_corpus(corpus), len(corpus.report.groups) > 1
    tables = {"words": pd.DataFrame({"word": vocabulary[1:], "count": vocabulary.counts[1:]})}
    if grouped:
        tables["keywords"] = keywords(corpus)
    for number, query in enumerate(queries, start=1):
        found = {"fillers": fillers(corpus, query, at_least=10)}
        frame = found["fillers"].attrs["frame"]
        found["concordance"] = concordance(corpus, frame, n=1000, like=query)
        if grouped:
            found["groups"] = fillers(corpus, query, by="group", at_least=10)
        for name, table in found.items():
            tables[f"{name}-{number}"] = table.assign(frame=" ".join(frame), query=query)
    return tables
