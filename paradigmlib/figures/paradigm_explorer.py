"""An interactive figure: choose a slot, move the coverage, and watch the paradigms change.

All values are computed here. The script only shows them, so the figure needs no kernel and no
network, and where scripts do not run it stays as a static picture of the first sentence.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from IPython.display import HTML
from jinja2 import Template

from paradigmlib.figures import COLOURS, PALETTE
from paradigmlib.paradigms import ConformalSets

_LEVELS = range(20, 96, 5)  # coverages, per cent
_START = 80
_BEST, _LAST = 8, 3  # words shown from the top of a ranking, and from the edge of a set

# The static form of what the script's `draw` shows. Without autocomplete="off", Back restores the
# controls and not what they showed.
_FIGURE = """\
{% set first, level = data[0], levels.index(start) -%}
<div class="paradigm-explorer tex2jax_ignore mathjax_ignore" role="group" \
aria-label="Paradigms by sentence, slot and coverage">
<style>{{ style | safe }}</style>
<label class="pe-row"><span>Sentence</span><select class="pe-sentence" autocomplete="off" disabled>
{%- for text in sentences %}<option>{{ text }}</option>{% endfor -%}
</select></label>
<div class="pe-row"><span>Slot</span>\
<div class="pe-words" role="group" aria-label="The word to hide">
{%- for word in first.words -%}
<button type="button" class="pe-word" aria-pressed="{{ (loop.index0 == first.start) | lower }}" \
disabled>{{ word }}</button>
{%- endfor -%}
</div></div>
<div class="pe-row"><span>Coverage</span><div class="pe-slider">\
<input class="pe-coverage" type="range" aria-label="Coverage, per cent" min="{{ levels[0] }}" \
max="{{ levels[-1] }}" step="{{ levels.step }}" value="{{ start }}" autocomplete="off" disabled>\
<output class="pe-level">{{ start }}%</output></div></div>
<div class="pe-models">
{%- for name, colour in colours.items() -%}
{% set slot = first.slots[first.start][loop.index0] -%}
{% set size, last = slot.sizes[level], slot.last[level] -%}
<div class="pe-model" style="--colour:{{ colour }}">\
<p class="pe-head" aria-live="polite" aria-atomic="true"><b>{{ name }}</b> \
<span class="pe-size">{{ "{:,}".format(size) }} word{{ "s" if size != 1 }}</span></p><ol>
{%- for word, percent in slot.best -%}
<li class="{{ "pe-in" if loop.index <= size else "pe-out" }}" style="--share:{{ percent }}%">\
<span>{{ word }}</span><span>{{ percent }}%</span></li>
{%- endfor -%}
</ol><p class="pe-own">
{%- if slot.rank -%}
{{ "Has" if slot.rank <= size else "Misses" }} the hidden word (rank {{ "{:,}".format(slot.rank) }})
{%- else %}Does not know the hidden word{% endif -%}
</p><p class="pe-last">{{ "Ends with: " ~ last if last }}</p></div>
{%- endfor -%}
</div>
<p class="pe-static">This is a static view. The controls work on the book's website, and in a \
trusted notebook.</p>
<script type="application/json" class="pe-values">{{ data | tojson }}</script>
<script>{{ script | safe }}</script>
</div>"""


def paradigm_explorer(sets: Mapping[str, ConformalSets], sentences: Mapping[str, int]) -> HTML:
    """Make the figure, for a notebook cell to display.

    Parameters
    ----------
    sets
        Pooled calibrations, by the name of their model.
    sentences
        Each sentence, with the position of the slot that it opens on, counted from 0.
    """
    if not sets or not sentences or any(rule.by for rule in sets.values()):
        raise ValueError("The explorer needs a sentence and a calibration, pooled (by=None).")
    levels = [[rule.recalibrated(level / 100) for level in _LEVELS] for rule in sets.values()]
    data: list[dict[str, Any]] = []
    for text, start in sentences.items():
        words = levels[0][0].model.preprocessing.tokenize(text)
        if not 0 <= start < len(words):
            raise ValueError(f"{text!r} has {len(words)} words, and so no position {start}.")
        by_model = [_slots(rules, words) for rules in levels]
        data.append({"words": words, "start": start, "slots": list(zip(*by_model, strict=True))})

    style, script = (Path(__file__).with_suffix(s).read_text("utf-8") for s in (".css", ".js"))
    return HTML(
        Template(_FIGURE, autoescape=True).render(
            data=data,
            sentences=sentences,
            colours={n: COLOURS.get(n, PALETTE[i % len(PALETTE)]) for i, n in enumerate(sets)},
            levels=_LEVELS,
            start=_START,
            style=style,
            script=script,
        )
    )


def _slots(rules: list[ConformalSets], words: list[str]) -> list[dict[str, Any]]:
    """One model's values for each slot of a sentence; `rules` has its sets at each coverage."""
    model, slots = rules[0].model, []
    for word, row in zip(words, model.log_probs(words), strict=True):
        order = np.argsort(-row[1:], kind="stable") + 1
        ranking = [model.vocabulary[column] for column in order.tolist()]
        sizes = [int(rule.members(row).sum()) for rule in rules]
        percents = 100 * np.exp(row[order[:_BEST]].astype(float))
        slots.append(
            {
                "best": [[w, f"{p:.2f}"] for w, p in zip(ranking, percents, strict=False)],
                "rank": ranking.index(word) + 1 if word in model.vocabulary else None,
                "sizes": sizes,
                "last": [", ".join(ranking[max(_BEST, size - _LAST) : size]) for size in sizes],
            }
        )
    return slots
