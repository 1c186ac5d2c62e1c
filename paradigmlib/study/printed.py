"""The figures printed in Timothee Mickus, *Language Models and the Paradigmatic Axis* (2024).

They are his results, for the chapters to show beside ours: means of three runs, each trained on
20 million sentences with a vocabulary of 100,000 words.
"""

import pandas as pd

_DOMAINS = ("BookCorpus", "Wikipedia")


def mickus_table_1() -> pd.DataFrame:
    """Mean probability of the attested word: `mean` and `sd`, by model and domain.

    It has no accuracies, of which the paper's prose says that all are under 0.5.
    """
    rows = {
        "pos": [(0.346, 0.003), (0.290, 0.003)],
        "nopos": [(0.200, 0.002), (0.103, 0.002)],
        "w2v": [(0.003, 0.000), (0.005, 0.000)],
    }
    index = pd.MultiIndex.from_product([list(rows), _DOMAINS], names=["model", "domain"])
    return pd.DataFrame([cell for row in rows.values() for cell in row], index, ["mean", "sd"])


def mickus_table_2() -> pd.DataFrame:
    """Percentage of members of a valid part of speech: `mean` and `sd`, by sets, model, domain."""
    rows = {
        ("baseline", "whole vocabulary"): [(47.135, 0.0), (47.385, 0.0)],
        ("conformal", "pos"): [(87.250, 0.207), (84.087, 0.239)],
        ("conformal", "nopos"): [(76.895, 0.198), (71.981, 0.093)],
        ("conformal", "w2v"): [(60.337, 0.097), (60.775, 0.079)],
        ("top 10", "pos"): [(81.929, 0.254), (80.490, 0.367)],
        ("top 10", "nopos"): [(72.074, 0.180), (68.820, 0.233)],
        ("top 10", "w2v"): [(71.961, 0.111), (71.551, 0.058)],
    }
    index = pd.MultiIndex.from_tuples(
        [(*key, domain) for key in rows for domain in _DOMAINS], names=["sets", "model", "domain"]
    )
    return pd.DataFrame([cell for row in rows.values() for cell in row], index, ["mean", "sd"])


def mickus_table_3() -> pd.DataFrame:
    """Number of `slots`, and each model's mean conformal set size, by part of speech and for "all".

    Parts of speech are spelt as DBnary's `lexinfo:` values.
    """
    rows = {
        "adjective": (106_908, 46.1, 306.1, 26386.5),
        "adverb": (91_442, 34.7, 297.0, 26897.5),
        "article": (27_229, 21.3, 294.5, 26693.2),
        "conjunction": (28_683, 34.7, 286.8, 26840.7),
        "determiner": (31_388, 30.9, 284.5, 27024.4),
        "infix": (7, 71.0, 314.4, 26917.3),
        "interjection": (30_691, 35.6, 287.9, 26765.7),
        "noun": (241_535, 46.6, 308.6, 26443.9),
        "numeral": (19_047, 22.3, 237.1, 26226.1),
        "particle": (27_708, 19.0, 208.4, 26855.1),
        "phraseologicalUnit": (6_563, 28.7, 294.3, 26832.1),
        "postposition": (868, 47.9, 316.8, 26596.1),
        "prefix": (1_400, 8.2, 82.1, 26721.6),
        "preposition": (80_831, 27.3, 291.5, 26824.7),
        "pronoun": (45_210, 28.7, 277.7, 26922.3),
        "properNoun": (13_776, 42.6, 303.4, 26489.7),
        "suffix": (19_321, 26.7, 297.6, 26583.3),
        "symbol": (19_906, 24.4, 282.0, 26414.7),
        "verb": (159_314, 51.0, 319.0, 26489.1),
        "all": (354_388, 42.0, 285.0, 26440.6),
    }
    index = pd.Index(list(rows), name="part of speech")
    return pd.DataFrame(list(rows.values()), index, ["slots", "pos", "nopos", "w2v"])
