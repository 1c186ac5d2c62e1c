"""What was said, in CHAT as in CHILDES, in subtitles, in ELAN's exports and in transcripts."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise

import srt

from corpusio.documents import NO_GROUP, Documents, Sentence, Source, paragraphs
from corpusio.tidying import rewritten

CHAT = r"\A@(UTF8|Begin)\b"

_SAID = r"(?<![^\s<])(<[^<>]*>|[^\s<>\[\]]+)"
_DEEPEST = 4  # of retracings within retracings
_REWRITTEN = [
    (r"\d{1,9}_\d+|\+<|\[[^/:\[\]][^\[\]]*\]", ""),  # times, overlaps, and codes such as [= points]
    *[
        (rf"{_SAID}\s*\[::? ([^\[\]]*)\]", r"<\2>"),  # a word with its usual form: wif [: with]
        (rf"{_SAID}\s*\[/[^\[\]]*\]", ""),  # what the speaker repeats or takes back
        (r"<([^<>]*)>(?!\s*\[)", r"\1"),
    ]
    * _DEEPEST,
    (r"(?<!\S)\+\S*([.?!])(?!\S)", r"\1"),  # an utterance that trails off or is interrupted
    (r"(?<!\S)([&+0]\S*|xxx|yyy|www|\([\d:.]+\))(?!\S)", ""),  # fillers, gaps and pauses
    (r"↫[^↫]*↫|[@$]\S*|[<>():^“”]", ""),  # marks within a word: ↫b-b↫ball, woof@o, (be)cause, no:
    (r"[⌈⌉⌊⌋↑↓⇗↗→↘⇘∞≈≋≡≠∙°∆∇◉▁▔☺♋⁎⁇∬§∾↻⤆⤇ˈˌ‹›]", ""),  # overlap, pitch, pace and voice
    (r"[‡„]|,", " , "),
]

_TIME = r"\d+:[\d:]+(?:[,.]\d+)?"
_SBV = rf"({_TIME}),({_TIME}) *\n"
SUBTITLES = rf"\A(WEBVTT|(\d+\s*\n)?[\d:]+[,.]\d+ *--> *{_TIME}\s*\n|{_SBV})"

_TO_SUBRIP = [
    (rf"(?m)^{_SBV}", r"\1 --> \2\n"),
    (r"(?m)^[ \t]+|\n\n(NOTE|STYLE|REGION)\b.*(\n.+)*", ""),
    # WebVTT's header, and the names of cues
    (rf"\A(?>(.*\n)*?(?={_TIME} *-->))|\AWEBVTT(?s:.*)|(?<=\n\n)\S.*\n(?={_TIME} *-->)", ""),
]
_UNSAID = [
    (r"<v(?:\.\S+)? ([^<>:]+)>\s*", r"\n\1:\t"),  # a voice
    (r"(?m)<r[tp]\b[^<>]*>[^<>]*|^\d+:.*-->.*", ""),  # ruby, and stray times
    (r"(?i)\[[^\[\]]*\]|\(\(?[^()]{1,80}\)+|（[^（）]*）|[♪♫]|<br ?/?>|\\[Nh]", " "),  # sounds
    (r"<[^<>]*>|\{[^{}]*\}", ""),  # styles
]
_TURN = re.compile(  # a dash, a label and its colon, each of which may be missing; and the rest
    r"\A((?:[-–—]|>>+)\s*)?(?:([^\W\d][^:\t?!]{0,40}?)\s?(:\t|:(?:\s|$)|：))?\s*(.*)"
)
_STOP = re.compile(r"[.?!。？！।](\W|$)")

_DATE = r"\d+[./-]\d+[./-]\d+,? "
_STAMP = re.compile(  # at the start of a line, or after a name on a line of their own
    rf"^[\[(#]?(?:{_DATE})?{_TIME}(?:\s?[APap][Mm])?(?: *[-–>]+ *{_TIME})?(?:[\])#]|\s|$)(?: ?- )?"
    rf"|^\[?([^\W\d][^:\]\t]{{0,40}}?)(?:\] |  +|\t| \(){_TIME}\)?:?\s*$"
)

_ANNOTATION = r"([^\t\n]+)\t(?:((?![\d:.]+\t)[^\t\n]*)\t)?((?:\d[\d:.]*\t){2,})([^\t\n]*)"
ELAN = (  # after any titles, a line with a clock's times or with three in seconds or milliseconds
    r"\A([^\t\n]*\n){0,5}(?=.*\t(\d+:\d\d:\d\d\.\d+|[\d.]+(\t[\d.]{3,}){2})\t)"
    rf"{_ANNOTATION}(\t.*\.eaf)?\t?(\n|\Z)"
)


def utterances(source: Source) -> Iterator[Sentence]:
    """CHAT's main tiers, with the tags of the %mor tier below each."""
    tiers = re.sub(r"\n[ \t]+", " ", "\n".join(source.lines()))  # a transcript is short
    for speaker, said, below in re.findall(r"(?m)^\*([^:\s]+):(.*)((?:\n+%.*)*)", tiers):
        words = rewritten(said, _REWRITTEN).split()
        analyses = "".join(re.findall(r"(?m)^%mor:(.*)", below)).split()
        tags = [analysis.partition("|")[0].rpartition("#")[2] for analysis in analyses]
        tags = tags if len(tags) == len(words) else [""] * len(words)
        yield Sentence("", list(zip(words, tags, strict=True)), group=_group(source, speaker))


def read_subtitles(source: Source) -> Documents:
    """SubRip, WebVTT or SBV. Automatic captions scroll, and what they show again is read once."""
    text = "\n".join(source.lines())  # subtitles are short
    try:
        cues = [_lines(cue.content) for cue in srt.parse(rewritten(text, _TO_SUBRIP) + "\n")]
    except (srt.SRTParseError, ValueError, OverflowError) as error:
        raise ValueError(
            f"{source.file.label} has a cue whose times are malformed: {str(error)[:200]}"
        ) from error
    fresh = [_new_in(*pair) for pair in pairwise(["", *cues])]
    scrolled = sum(new not in ("", cue) for new, cue in zip(fresh, cues, strict=True))
    rolling = scrolled > max(1, len(cues) / 5) or "><c>" in text  # YouTube times each word
    return _spoken(source, fresh if rolling else cues)


def _new_in(before: str, cue: str) -> str:
    """What a cue adds to the last lines of the one before it."""
    lines = before.split("\n")
    tails = ("\n".join(lines[start:]) for start in range(max(0, len(lines) - 5), len(lines)))
    shown = (tail for tail in tails if f"{cue} ".startswith((f"{tail}\n", f"{tail} ")))
    return cue.removeprefix(next(shown, "")).strip()


def looks_like_transcript(start: str) -> bool:
    """Whether a third of the lines open with a time, or with the names of people who take turns."""
    lines = list(filter(str.strip, start.split("\n")))
    names = [n for name, n in _labels(lines).items() if n > 1 and _is_name(name)]
    timed = sum(bool(_STAMP.match(line)) for line in lines)
    return max(timed, sum(names) if names[1:] else 0) >= max(2, len(lines) / 3)


def read_transcript(source: Source) -> Documents:
    """Plain text whose lines open with times or speakers: an interview, a play or a chat."""
    lines = (_STAMP.sub(lambda m: f"{m[1]}:\t" if m[1] else "", line) for line in source.lines())
    return _spoken(source, list(map(_lines, lines)))


def read_elan(source: Source) -> Documents:
    """ELAN's tab-delimited text: a tier, a participant, times and an annotation on each line."""
    every = [row.groups("") for line in source.lines() if (row := re.match(_ANNOTATION, line))]
    wanted = source.options.text_column
    rows = [row for row in every if wanted in (None, row[0], row[0].partition("@")[0])]
    speakers = {tier: who or tier.rpartition("@")[2] for tier, who, _, _ in rows}
    parallel = len({*speakers.values()}) < len(speakers) or len({r[2] for r in rows}) < len(rows)
    if not rows or (parallel and len({tier.partition("@")[0] for tier in speakers}) > 1):
        raise ValueError(
            f"{source.file.label} is ELAN's tab-delimited text. Choose the tier of what was said "
            f"with text_column=, from {sorted({row[0].partition('@')[0] for row in every})}."
        )
    return _spoken(source, [_lines(f"{speakers[tier]}:\t{said}") for tier, _, _, said in rows])


def _spoken(source: Source, cues: list[str]) -> Documents:
    """Sentences run on across cues if there are stops, but never from one speaker to the next."""
    cues, layout = list(filter(None, cues)), source.options.layout
    end = "" if 10 * sum(bool(_STOP.search(cue)) for cue in cues) > len(cues) else "\n"
    lines = [line for cue in cues for line in (cue + end).split("\n")]
    labels = _labels(lines)
    usual = labels.total() > len(cues) / 4  # otherwise a colon is the speaker's own
    names = {name for name, n in labels.items() if usual and (n > 2 or _is_name(name))}
    said, speaker = [], NO_GROUP  # with an empty line wherever a sentence cannot run on
    for line in lines:
        dash, name, colon, rest = _TURN.findall(line)[0]
        named = name in names or name.isupper() or colon == ":\t"
        words = rest if named else line[len(dash) :]
        if dash or (named and not (name == speaker and words[:1].islower())):
            speaker = name if named else speaker
            said.append((_group(source, speaker), ""))
        said.append((_group(source, speaker), words))
    for group, run in groupby(said, lambda pair: pair[0]):
        texts = (words for _, words in run)
        joined = paragraphs(texts) if layout in (None, "wrapped") else texts
        yield from source.running(joined, layout, group=group)


def _labels(lines: list[str]) -> Counter[str]:
    return Counter(name for line in lines if (name := _TURN.findall(line)[0][1]))


def _is_name(label: str) -> bool:
    return not (label[0].islower() or label.split()[-1][0].islower()) and label.count(" ") < 4


def _group(source: Source, speaker: str) -> str:
    wanted = (source.options.group_column or "").lower()
    if wanted not in ("", "speaker"):
        raise ValueError(f"{source.file.label} has no group_column but 'speaker'.")
    return speaker if wanted else ""


def _lines(cue: str) -> str:
    """A cue's lines that hold anything said."""
    lines = html.unescape(rewritten(cue, _UNSAID)).replace("\u00a0", " ").split("\n")
    return "\n".join(filter(None, (line.strip(" ") for line in lines)))
