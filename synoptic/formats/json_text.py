"""JSON as people read, compare and edit it."""

import json
import math
import re
from typing import Any

from synoptic.errors import FileError
from synoptic.formats.files import decode_text

_LINE_WIDTH = 100
_ROWS_A_LINE = {float: 3, int: 6}
_STRING = r'"(?:[^"\\]|\\.)*"'
_CONFLICT = re.compile(r"^(<{7}|={7}|>{7})", re.MULTILINE)
_UNFINISHED_WORD = re.compile(r"[\w.+\-\\]*\s*")

one_line = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode


def lay_out(value: Any, indent: str = "", used: int = 0) -> str:
    """What is short stays on one line, and a long table of numbers has a few rows to a line."""
    line = one_line(value)
    fits = len(indent) + used + len(line) < _LINE_WIDTH
    inner = indent + "  "
    if len(indent) > _LINE_WIDTH:
        return line
    if isinstance(value, dict) and value and not (fits and indent):
        keys = [f"{one_line(key)}: " for key in value]
        lines = [k + lay_out(v, inner, len(k)) for k, v in zip(keys, value.values(), strict=True)]
    elif not isinstance(value, list | tuple) or not value:
        return line
    elif isinstance(value[0], dict):
        lines = [lay_out(item, inner) for item in value]
    elif fits:
        return line
    elif isinstance(value[0], list | tuple):
        step = _ROWS_A_LINE.get(type(value[0][0]), 1) if len(value[0]) == 3 else 1
        lines = [one_line(value[i : i + step])[1:-1] for i in range(0, len(value), step)]
    else:
        lines = [one_line(item) for item in value]
    body = f",\n{inner}".join(lines)
    return f"{line[0]}\n{inner}{body}\n{indent}{line[-1]}"


def parse(data: bytes, name: str) -> Any:
    """Refuses what a lenient reader would guess at: a repeated key, or NaN."""

    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        fields: dict[str, Any] = {}
        for key, value in pairs:
            if key in fields:
                raise FileError(f"'{name}' gives '{key}' twice in one place. Remove one of them.")
            fields[key] = value
        return fields

    def finite(word: str) -> float:
        if not math.isfinite(number := float(word)):
            bare = (m for m in re.finditer(rf"{_STRING}|{re.escape(word)}", text) if m[0] == word)
            line = text.count("\n", 0, next(bare).start()) + 1
            raise FileError(
                f"'{name}' has '{word}' where a number should be, at line {line}. "
                "Put a number there."
            )
        # Some programs write every number with a point, counts and indices too.
        is_whole = number.is_integer() and abs(number) < 2**53 and word != "-0.0"
        return int(number) if is_whole else number

    try:
        text = decode_text(data).replace("\r\n", "\n").replace("\r", "\n")
        return json.loads(text, object_pairs_hook=unique, parse_float=finite, parse_constant=finite)
    except UnicodeDecodeError as error:
        if error.end == len(error.object):
            raise _truncated(name, data.count(b"\n") + 1) from error
        line = data.count(b"\n", 0, error.start) + 1
        raise FileError(
            f"'{name}' has a character on line {line} that is not UTF-8. Save the file as UTF-8."
        ) from error
    except json.JSONDecodeError as error:
        raise _syntax_error(name, error) from error
    except (RecursionError, ValueError) as error:
        raise FileError(
            f"'{name}' is nested too deeply or holds too long a number. Restore it from a copy."
        ) from error


def _syntax_error(name: str, error: json.JSONDecodeError) -> FileError:
    if conflict := _CONFLICT.search(error.doc):
        line = error.doc.count("\n", 0, conflict.start()) + 1
        return FileError(
            f"'{name}' has a merge-conflict marker at line {line}, column 1. "
            "Resolve the conflict, then open it again."
        )
    at_end = _UNFINISHED_WORD.fullmatch(error.doc, error.pos) and error.msg != "Extra data"
    if at_end or error.msg.startswith("Unterminated string"):
        return _truncated(name, error.lineno)
    cause, before = error.msg.removesuffix(" at"), error.doc[: error.pos].rstrip()
    if error.doc.startswith(("//", "/*", "#"), error.pos):
        cause = "a comment is not allowed in JSON"
    elif before.endswith(",") and error.doc.startswith(("}", "]"), error.pos):
        cause = "the last item has a comma after it"
        error = json.JSONDecodeError(cause, error.doc, len(before) - 1)
    return FileError(
        f"'{name}' has a JSON syntax error at line {error.lineno}, column {error.colno}: "
        f"{cause[0].lower()}{cause[1:]}. Correct it in a text editor."
    )


def _truncated(name: str, line: int) -> FileError:
    return FileError(
        f"'{name}' is truncated: it stops at line {line}, before its JSON is complete. "
        "Restore it from a copy."
    )
