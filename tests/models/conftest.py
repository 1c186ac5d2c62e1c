import numpy as np
import pytest

from paradigmlib import Corpus


@pytest.fixture(scope="session")
def grammar_corpus():
    """Determiner, optional adjectives, noun, verb, determiner, noun, with Zipfian word choice."""
    random = np.random.default_rng(0)

    def word(category, size):
        weights = 1 / np.arange(1, size + 1)
        return f"{category}{random.choice(size, p=weights / weights.sum())}"

    def sentence():
        adjectives = [word("adj", 15) for _ in range(random.integers(3))]
        subject = [word("det", 3), *adjectives, word("noun", 40)]
        return [*subject, word("verb", 20), word("det", 3), word("noun", 40)]

    return Corpus.from_sentences([sentence() for _ in range(601)])
