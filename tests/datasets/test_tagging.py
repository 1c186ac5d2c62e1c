import random

from paradigmlib import datasets
from paradigmlib.corpus.tagging import universal


def test_the_tagger_is_trained_once_and_leaves_the_global_seed_alone(server, monkeypatch):
    sentences = ["The/DT Fish/NN swim/VBP", "They/PRP fish/VBP", '"/`` The/DT swim/NN'] * 5
    text = "".join(
        "".join(
            "\t".join([str(i), pair.split("/")[0], "_", "X", pair.split("/")[1], *"_____"]) + "\n"
            for i, pair in enumerate(sentence.split(), start=1)
        )
        + "\n"
        for sentence in sentences
    )
    server.register("ewt", "treebanks/en-ud-train.conllu", text.encode())
    queries, state = [["the", "fish", "swim"], ["they", "fish"]], random.getstate()
    tags = [["DT", "NN", "VBP"], ["PRP", "VBP"]]
    assert datasets.tagger("real")(queries) == tags
    assert random.getstate() == state
    monkeypatch.delattr("nltk.tag.perceptron.PerceptronTagger.train")
    assert datasets.tagger("real")(iter(queries)) == tags


def test_the_sample_tagger_knows_lower_cased_names():
    (tags,) = datasets.tagger("sample")([["i", "saw", "london", "in", "1990", "."]])
    assert [universal(tag) for tag in tags] == ["PRON", "VERB", "PROPN", "ADP", "NUM", "PUNCT"]
