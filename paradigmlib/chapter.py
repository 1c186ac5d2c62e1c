"""What every chapter calls: its settings, computed prose, exercise checks and findings.

Each call shows something to the reader and leaves the same fact as plain data in the output's
metadata, where the runner and the results page find it.
"""

import inspect
import math
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

import numpy as np
from IPython.display import publish_display_data

from paradigmlib import cache
from paradigmlib._checks import require_choice
from paradigmlib.figures import show, use_style
from paradigmlib.profiles import Profile, get_profile

__all__ = [
    "ChapterRun",
    "check",
    "claim",
    "finding",
    "literal",
    "needing",
    "plus_minus",
    "say",
    "show",
    "skip",
    "start",
    "stop",
    "tell",
]

#: Each verdict, and the rule for giving it.
VERDICTS = {
    "replicates": "The paper measured it, and our experiment agrees.",
    "in part": "Some of what the paper reports holds here, and some does not.",
    "does not replicate": "The paper measured it, and our experiment disagrees.",
    "checked exactly": "Arithmetic on a toy example agrees with the paper. It tests no real text.",
    "inconclusive": "Our data allow either answer, or a control explains the result as well.",
    "known result": "The paper does not measure it, but the source named reports or proves it.",
    "new result": "The paper does not measure it, and we know of no source. It may be negative.",
}


@dataclass(frozen=True)
class ChapterRun:
    """The sizes at which a chapter runs, and its text: ``"real"`` or the offline ``"sample"``."""

    profile: Profile
    source: str


_run = ChapterRun(get_profile("quick"), "real")  # `start` sets it, for `claim`
# An error halts "Run all". papermill takes one of this name for an early end and not a failure,
# while the built-in one would make IPython print advice on quitting.
_Stop = type("SystemExit", (Exception,), {"_render_traceback_": lambda _: ["Stopped."]})


def start(
    profile: str = "quick",
    data: str = "auto",
    cache_dir: str | Path | None = None,
    needs: Sequence[str] = (),
    *,
    sample: bool = True,
) -> ChapterRun:
    """Settle a chapter's parameters, set the plot style and say what the chapter runs on.

    Parameters
    ----------
    profile
        ``"quick"``, ``"laptop"``, ``"gpu"`` or ``"paper"``.
    data
        ``"real"``, ``"sample"``, or ``"auto"`` for real text wherever it can be had.
    cache_dir
        A folder for downloads and models, in place of the user's cache.
    needs
        The names of the data sets that the chapter reads.
    sample
        Whether the offline sample can stand in for them. If not, the chapter stops without them.
    """
    global _run
    chosen = get_profile(profile)
    require_choice("choice of data", data, ("auto", "real", "sample"))
    cache.set_cache_dir(cache_dir)
    use_style()
    source = "sample" if data == "sample" else "real"
    text = f"*The results below were computed at the `{chosen.name}` profile.*"
    if needs:
        from paradigmlib import datasets  # slow to import, and the toy chapters read no data

        with needing("its data"):
            source = datasets.resolve(chosen, "sample" if data == "sample" else "auto", needs)
        if source == "sample" and (data == "real" or not sample):
            stop(
                'It needs real data. With a network at hand, run it with `data = "real"`, or '
                f"fetch the data first: `paradigmlib data {' '.join(needs)}`."
            )
        if source == "sample":
            text = _notice(
                f"**This run uses the offline sample**, at the `{chosen.name}` profile: Wikipedia "
                "articles and news stories that were installed with the library stand in for the "
                "book's corpora. The method is the same, but on so little text some findings may "
                'not show. For the real corpora, set `data = "real"` with a network at hand.'
            )
    _publish(text, setting={"profile": chosen.name, "source": source})
    _run = ChapterRun(chosen, source)
    return _run


def stop(remedy: str) -> NoReturn:
    """End the chapter here, saying what it lacks and what to do. No later cell runs."""
    _publish(f"**The notebook stops here.** {plain(remedy)}", stopped=remedy)
    raise _Stop


@contextmanager
def needing(what: str) -> Iterator[None]:
    """`stop` if the block cannot get a download or a package, such as "a pretrained model"."""
    try:
        yield
    except (ImportError, OSError) as error:
        stop(f"It needs {what}. {error}")


def say(text: str) -> None:
    """Show computed prose. Markdown is rendered; HTML tags and dollar signs stay plain text."""
    publish_display_data({"text/markdown": plain(text), "text/plain": text})


def tell(text: str, *, warning: bool = False) -> None:
    """Show plain text, which ``paradigmlib run`` also prints when it ends."""
    shown = _notice(f"**Warning.** {literal(text)}") if warning else literal(text)
    _publish(shown, text, told={"text": text, "warning": warning})


def literal(text: object) -> str:
    """Write a reader's own word or name so that Markdown shows it as it is, for use in `say`."""
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", " ".join(str(text).split()))


def skip(part: str, reason: str) -> None:
    """Say that one part cannot run here, and what it needs. The chapter carries on."""
    _publish(f"*Skipped: {plain(part)}.* {plain(reason)}", skipped={"part": part, "reason": reason})


def claim(
    statement: str, holds: bool | np.bool_ | Callable[[], bool | np.bool_], *, on: str = "real"
) -> None:
    """Assert a result that the chapter's prose states.

    Where it is meant to hold and does not, ``paradigmlib run`` fails, though the chapter carries
    on. At the profiles above ``quick``, which CI does not run, the reader gets a notice too.

    Parameters
    ----------
    statement
        What the prose says, in a few words.
    holds
        Whether this run supports it. Give a function if the test needs something that other data
        may lack, such as a word: a failed look-up then counts as no support.
    on
        Where it is meant to hold: ``"real"`` text at every profile, ``"any"`` text including the
        offline sample, or only the published run at ``"laptop"``.
    """
    real = _run.source == "real"
    meant = {"any": True, "real": real, "laptop": real and _run.profile.name == "laptop"}
    require_choice("place for a claim", on, meant)
    try:
        supported = not meant[on] or (holds() if callable(holds) else holds)
    except LookupError:
        supported = False
    if not isinstance(supported, bool | np.bool_):  # any list or generator would pass as true
        raise TypeError(f"A claim is True or False, not {type(supported).__name__}: use all()")
    if not supported:
        text = f"**Unlike the text, this run does not show that** {plain(statement)}."
        _publish("" if _run.profile.name == "quick" else _notice(text), unsupported=statement)


def plus_minus(value: float, error: float, *, percent: bool = False, signed: bool = False) -> str:
    """Write an estimate with one significant digit of its error, and no more of its own.

    An error that is missing or zero is left out, and the value gets three significant digits.

    Examples
    --------
    >>> plus_minus(0.3214, 0.012), plus_minus(15_081, 156), plus_minus(0.7991, 0.006, percent=True)
    ('0.32 ± 0.01', '15,100 ± 200', '79.9 ± 0.6%')
    """
    value, error = (100 * value, 100 * error) if percent else (value, error)
    known = 0 < error < math.inf
    leading = f"{error:.0e}" if known else f"{value:.2e}"
    places = (0 if known else 2) - int(leading.partition("e")[2] or 0)
    value_text, error_text = (
        f"{round(float(number), places):{sign}z,.{max(places, 0)}f}"
        for number, sign in [(value, "+" * signed), (error, "")]
    )
    return value_text + f" ± {error_text}" * bool(known) + "%" * percent


def check(name: str, test: Callable[[Any], Any], *, hint: str) -> None:
    """Test the answer to an exercise, and give a hint if it is wrong.

    A wrong or missing answer raises nothing, so a student can carry on. ``paradigmlib run``
    treats it as a failure of the chapter.

    Parameters
    ----------
    name
        The notebook variable that holds the answer.
    test
        Takes the answer, and returns whether it is right.
    hint
        What to try next.
    """
    value = inspect.stack(0)[1].frame.f_globals.get(name, ...)
    passed, text = False, f"**Not yet.** `{name}` is not what the exercise asks for."
    if value is ...:
        text = f"**No answer yet.** Put yours in `{name}`."
    else:
        try:
            passed = bool(test(value))
        except Exception as error:  # an answer of the wrong kind can fail in any way
            text += f" Testing it gave {type(error).__name__}: {plain(str(error))}."
    text = f"**Right.** `{name}` passes the check." if passed else f"{text} Hint: {plain(hint)}"
    _publish(text, check={"name": name, "passed": passed, "message": text})


def finding(
    claim: str,
    ours: str,
    verdict: str,
    *,
    where: str = "",
    theirs: str = "",
    source: str = "",
    scale: str = "",
    gist: str = "",
) -> None:
    """Show a result, and give it a row of the results page, which links back to this section.

    Parameters
    ----------
    claim
        What is claimed or asked, in a sentence.
    ours
        Our value, with its spread.
    verdict
        ``"replicates"``, ``"in part"`` or ``"does not replicate"`` for what a paper measured;
        ``"checked exactly"`` for arithmetic on a toy example; ``"known result"`` or
        ``"new result"`` for what neither paper measured; or ``"inconclusive"``.
    where, theirs
        The place in a paper, such as ``"Mickus, Table 1"``, and the value that it gives there.
    source
        Who reported or proved a known result, such as ``"Shannon (1948); Vovk (2013)"``.
    scale
        How much data lies behind ours.
    gist
        The finding in plain words, if the book's first page and the README are to show it.
    """
    row = dict(locals())
    require_choice("verdict", verdict, list(VERDICTS))
    if verdict == "known result" and not source:
        raise ValueError('A known result needs its source, as in source="Shannon (1948)"')
    if not all(isinstance(value, str) for value in row.values()):
        raise TypeError("Each part of a finding is text: format its numbers first")
    parts = {"Here": ours, where or "The paper": theirs, "Verdict": verdict, "Source": source}
    lines = "".join(f"\n> - *{name}:* {plain(text)}" for name, text in parts.items() if text)
    _publish(f"> **{plain(claim)}**\n>{lines}", finding=row)


def plain(text: str) -> str:
    """Keep a corpus word such as ``<script>`` or ``$`` from being read as HTML or mathematics."""
    escapes = {"<": "&lt;", "$": r"\$"}
    code_or_sign = r"(?<![`\\])(`+)(?!`)[^\n]+?(?<!`)\1(?!`)|\\.|[<$]"
    return re.sub(code_or_sign, lambda match: escapes.get(match[0], match[0]), text)


def _notice(text: str) -> str:
    return f'<div class="alert alert-warning">\n\n{text}\n\n</div>'


def _publish(markdown: str, text: str = "", **record: Any) -> None:
    shown = {"text/markdown": markdown, "text/plain": text or markdown}
    publish_display_data(shown, {"paradigmlib": record})
