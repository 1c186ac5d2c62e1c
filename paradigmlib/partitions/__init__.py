"""Bailly and Gábor (2020): languages, partitions of their words, and the information in them."""

from paradigmlib.partitions._limits import TooLargeError
from paradigmlib.partitions.language import Language
from paradigmlib.partitions.measures import SequenceModel, entropy, information, mutual_information
from paradigmlib.partitions.partition import Partition

__all__ = [
    "Language",
    "Partition",
    "SequenceModel",
    "TooLargeError",
    "entropy",
    "information",
    "mutual_information",
]
