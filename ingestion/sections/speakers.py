"""Cut a call's transcript into turns, in the layouts that transcript vendors and Chinese companies use."""

import re
from collections import Counter
from dataclasses import dataclass, field

from cogdebias.core.text.lines import is_title
from cogdebias.core.text.script import HAN

_WORD = r"[A-ZÀ-Þ][\w.'’-]*"
_NAME = rf"{_WORD}(?: (?:(?:van|von|der|den|de|del|la|le|da|di|bin|al) )*{_WORD}){{0,3}}"
_ENGLISH = re.compile(
    rf"(?:(?P<side>[QA]) ?[-–—] ?)?(?P<name>{_NAME})"
    r"(?: ?(?:--|[-–—,(\[]) ?(?P<role>[A-Z][^:]{1,160}?)[)\]]?)?(?: ?: ?(?P<words>.*))?"
)
_CHINESE = re.compile(
    rf"(?:\d+[、.])? ?(?P<side>)(?P<name>[{HAN}、 ]{{1,16}}?|[QA]) ?[\d一二三四五六七八九十]*"
    r"(?:[（(](?P<role>[^）)]{1,20})[）)])? ?[:：] ?(?P<words>.*)"
)
_CLUTTER = re.compile(r"^<|>(?=:|$)| ?[(\[](?:\d+:[\d:]+|\d+)[)\]](?=:|$)|^[-=.\s]{10,}$")
_NUMBERED = re.compile(r"[(（]?[\d一二三四五六七八九十]+[、.)）]")
HOST = re.compile(r"(?i)operator|moderator|host|主持人")
ASKER = re.compile(
    r"(?i)Q|question|(?:unidentified |unknown )?(?:analyst|participant)|问题?|提问|投资者(?:提?问)?|.*(?:分析师|研究员)"
)
ANSWERER = re.compile(
    r"(?i)A|answer|(?:unidentified|unknown) (?:company|corporate|executive).*|回?答复?|回复|.*(?:董事|经理|总裁"
    r"|总监|董秘|行长|负责人).*"
)
ROLE = re.compile(
    r"(?i)\b(?:chief|C[EFOT]O|president|chair\w*|treasurer|founder|officer|relations|IR|[SE]?VP|head of"
    r"|executives?|director|controller|analysts?|research)\b"
)


@dataclass
class Turn:
    name: str
    role: str = ""
    side: str = ""  # Q or A, where the transcript says
    lines: list[str] = field(default_factory=list)

    @property
    def words(self) -> str:
        return " ".join(self.lines).strip()


def plain_lines(text: str) -> list[str]:
    return [_CLUTTER.sub("", " ".join(line.replace("**", "").strip("#*• \t\f").split())) for line in text.split("\n")]


def speaker(line: str) -> Turn | None:
    """The turn that a line would open, if it is a speaker's label."""
    match = _CHINESE.fullmatch(line) or _ENGLISH.fullmatch(line)
    if not match:
        return None
    is_prose = not is_title(match["role"][:60]) if match["role"] else line.endswith(".")
    if match["words"] is None and is_prose:
        return None
    return Turn(match["name"].strip(), match["role"] or "", match["side"] or "", [match["words"] or ""])


def _labels(lines: list[str]) -> dict[int, Turn]:
    """Possible labels by line. A role on the line below a bare name belongs to that name, and is blanked."""
    labels: dict[int, Turn] = {}
    filled = [index for index, line in enumerate(lines) if line]
    for index, below in zip(filled, [*filled[1:], None], strict=True):
        following = "" if below is None else lines[below]
        if turn := speaker(lines[index]) if lines[index] else None:
            is_bare = not turn.role and not turn.words and not HOST.fullmatch(turn.name)
            is_role = ROLE.search(following) and is_title(following) and ":" not in following
            if below is not None and is_bare and is_role and ROLE.search((speaker(following) or Turn(following)).name):
                turn.role, lines[below] = following, ""
            labels[index] = turn
        elif _NUMBERED.match(lines[index]) and (lines[index].endswith("？") or following.startswith(("答", "回复"))):
            labels[index] = Turn("问", lines=[lines[index]])
    return labels


def turns(text: str) -> list[Turn]:
    """A label with no role, seen once, may be a sub-heading: it counts only if it asks, answers or was announced."""
    lines = plain_lines(text)
    labels = _labels(lines)
    seen = Counter(turn.name for turn in labels.values())
    found = [Turn("")]
    for index, line in enumerate(lines):
        turn, last = labels.get(index), found[-1]
        is_speaker = turn is not None and (
            bool(turn.side or (turn.role and (turn.words or " " in turn.name or not turn.name.isascii())))
            or any(kind.fullmatch(turn.name) for kind in (HOST, ASKER, ANSWERER))
            or seen[turn.name] > 1
            or (
                (" " in turn.name or len(turn.name) < 4)
                and (
                    HOST.fullmatch(last.name) is not None
                    or any(words.endswith(("?", "？")) for words in (last.words, turn.words))
                )
            )
        )
        if turn and is_speaker:
            found.append(turn)
        else:
            last.lines.append(line)
    return found[1:]
