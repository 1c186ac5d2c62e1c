"""Find partitions in unlabelled text: syntactic categories, and contextual ones."""

from paradigmlib.partitions.learning.categories import (
    Categories,
    grow_categories,
    learn_categories,
)
from paradigmlib.partitions.learning.context import learn_context
from paradigmlib.partitions.learning.scores import Agreement, agreement

__all__ = [
    "Agreement",
    "Categories",
    "agreement",
    "grow_categories",
    "learn_categories",
    "learn_context",
]
