"""What every chapter calls: its settings, computed prose, exercise checks and findings.

Each call shows something to the reader and leaves the same fact as plain data in the output's
metadata, where the runner and the results page find it.
"""

import inspect
import re
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any

from IPython.display import publish_display_data

from paradigmlib import cache
from paradigmlib.figures import show, use_style
from paradigmlib.profiles import Profile, get_profile

__all__ = ["Finding", "Setting", "check", "report", "say", "show", "skip", "start"]

_PAPERS = ("Mickus", "Bailly and Gábor")
_VERDICTS = ("replicates", "in part", "does not replicate", "new result")
_DATA = ("auto", "real", "sample")


@dataclass(frozen=True)
class Setting:
    """The sizes at which a chapter runs, and its text: ``"real"`` or the offline ``"sample"``."""

    profile: Profile
    source: str


@dataclass(frozen=True)
class Finding:
    """One table, figure or claim of a paper, with our result beside the paper's.

    Attributes
    ----------
    paper
        ``"Mickus"`` or ``"Bailly and Gábor"``.
    where
        The place in the paper, such as ``"Table 1"``.
    claim
        What is claimed or asked, in a sentence.
    theirs, ours
        The paper's value, and ours with its spread.
    scale
        How much data lies behind ours.
    verdict
        ``"replicates"``, ``"in part"``, ``"does not replicate"`` or ``"new result"``.
    headline
        Whether the README shows it too.
    """

    paper: str
    where: str
    claim: str
    theirs: str
    ours: str
    scale: str
    verdict: str
    headline: bool = False

    def __post_init__(self) -> None:
        _choose("paper", self.paper, _PAPERS)
        _choose("verdict", self.verdict, _VERDICTS)
        for field in fields(self):
            if field.type is str and not isinstance(getattr(self, field.name), str):
                raise TypeError(f"A finding's {field.name} is text: format the value first")


def start(
    profile: str = "quick",
    data: str = "auto",
    cache_dir: str | Path | None = None,
    needs: Sequence[str] = (),
) -> Setting:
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
    """
    chosen = get_profile(profile)
    _choose("data", data, _DATA)
    if cache_dir is not None:
        cache.set_cache_dir(cache_dir)
    use_style()
    source = "sample" if data == "sample" else "real"
    text = f"*The results below were computed at the `{chosen.name}` profile.*"
    if needs:
        from paradigmlib import datasets  # slow to import, and the toy chapters read no data

        source = datasets.resolve(chosen, data, list(needs))
        if source == "sample":
            text = _notice(
                f"**This run uses the offline sample**, at the `{chosen.name}` profile: Wikipedia "
                "articles and news stories that come with gensim stand in for the corpora named "
                "in the text. The method is the same, but the numbers are not those of the "
                'published book. For the real corpora, set `data = "real"` with a network at hand.'
            )
    _publish(text, setting={"profile": chosen.name, "source": source})
    return Setting(chosen, source)


def say(text: str) -> None:
    """Show computed prose. Markdown is rendered; HTML tags and dollar signs stay plain text."""
    publish_display_data({"text/markdown": _plain(text), "text/plain": text})


def skip(part: str, reason: str) -> None:
    """Say that a part of the chapter cannot run here, and what it needs."""
    text = _notice(f"**Skipped: {_plain(part)}.** {_plain(reason)}")
    _publish(text, skipped={"part": part, "reason": reason})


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
    passed = False
    if value is ...:
        text = f"**No answer yet.** Put yours in `{name}`."
    else:
        text = f"**Not yet.** `{name}` is not what the exercise asks for."
        try:
            passed = bool(test(value))
        except Exception as error:  # an answer of the wrong kind can fail in any way
            text += f" Testing it gave {type(error).__name__}: {_plain(str(error))}."
    text = f"**Right.** `{name}` passes the check." if passed else f"{text} Hint: {_plain(hint)}"
    _publish(text, check={"name": name, "passed": passed, "message": text})


def report(*findings: Finding) -> None:
    """Show a chapter's findings as a table, and record them for the results page."""
    if not findings or not all(isinstance(finding, Finding) for finding in findings):
        raise TypeError("report() takes one or more Finding objects; for a list, report(*findings)")
    records = [asdict(finding) | {"headline": bool(finding.headline)} for finding in findings]
    table = _findings_table(findings, [f"{f.paper}, {f.where}" for f in findings])
    _publish(table, findings=records)


def _findings_table(findings: Sequence[Finding], places: Sequence[str]) -> str:
    """A Markdown table, with a label from `places` before each claim."""
    rows = [["Claim", "The paper", "Here", "Verdict"], ["---"] * 4]
    for finding, place in zip(findings, places, strict=True):
        scale = f"<br><small>{_plain(finding.scale)}</small>" if finding.scale else ""
        claim = f"**{place}.** {_plain(finding.claim)}"
        rows.append([claim, _plain(finding.theirs), _plain(finding.ours) + scale, finding.verdict])
    cells = ([" ".join(cell.split()).replace("|", r"\|") for cell in row] for row in rows)
    return "\n".join(f"| {' | '.join(row)} |" for row in cells)


def _plain(text: str) -> str:
    """Keep a corpus word such as ``<script>`` or ``$`` from being read as HTML or mathematics."""
    escapes = {"<": "&lt;", "$": r"\$"}
    code_or_sign = r"(?<![`\\])(`+)(?!`)[^\n]+?(?<!`)\1(?!`)|\\.|[<$]"
    return re.sub(code_or_sign, lambda match: escapes.get(match[0], match[0]), text)


def _notice(text: str) -> str:
    return f'<div class="alert alert-warning">\n\n{text}\n\n</div>'


def _publish(text: str, **record: Any) -> None:
    publish_display_data({"text/markdown": text, "text/plain": text}, {"paradigmlib": record})


def _choose(name: str, value: str, choices: Sequence[str]) -> None:
    if value not in choices:
        raise ValueError(f"Unknown {name} {value!r}; choose from {', '.join(choices)}")
