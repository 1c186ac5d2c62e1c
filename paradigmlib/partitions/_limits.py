"""The sizes beyond which a request is refused before any work is done."""

import math

#: Entries of a dense table of category sequences (8 bytes each).
CELLS = 20_000_000
#: Sequences written out one by one.
SEQUENCES = 20_000_000
#: Non-zero entries in the product of two partitions.
PRODUCT_SHARES = 50_000_000
#: Multiplications in one projection, a few minutes' work.
OPERATIONS = 200_000_000_000
#: Hard partitions tried in turn; 12 words have 4,213,597.
PARTITIONS = 5_000_000
#: Partitions times words of the language in one exhaustive search.
SEARCH_STEPS = 2_000_000_000


class TooLargeError(ValueError):
    """A request that is too large to compute. The message gives its size and the limit."""


def spell(size: float) -> str:
    """Write a size in full, or as a power of ten if it is astronomical."""
    if size < 10**15:
        return f"{round(size):,}"
    return "more than 10^308" if size == math.inf else f"about 10^{round(math.log10(size))}"


def require(size: float, limit: int, *, what: str, unit: str, advice: str) -> None:
    """Raise `TooLargeError` if `size` is over `limit`."""
    if size > limit:
        raise TooLargeError(f"{what} needs {spell(size)} {unit}; the limit is {limit:,}. {advice}")
