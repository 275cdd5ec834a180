"""From typed text to clauses: who is to do it, and the stems of what."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from synoptic.crowd.person import Person
from synoptic.scenes.commands import words
from synoptic.scenes.commands.surroundings import Surroundings, Unclear

LONGEST_COMMAND = 500
_MOST_WORDS = 24
_BREAK = re.compile(r"\s*(?:;|\n|\b(?:and\s+)?then\b|\.\s)\s*", re.IGNORECASE)
_AND = re.compile(r"\band\b|,", re.IGNORECASE)
_NEGATION = re.compile(r"\b(?:\w+n['’]t|dont|not|never)\b", re.IGNORECASE)
_OWNER = re.compile(r"(\w+)['’]s\b", re.IGNORECASE)
_CHUNK = re.compile(r"[^\s:,]+")
_QUOTES = "\"'“”‘’«»"


@dataclass(frozen=True)
class Clause:
    text: str
    subjects: tuple[Person, ...]
    said: tuple[str, ...]
    speech: str = ""
    listener: Person | None = None


class Parser:
    def __init__(self, around: Surroundings) -> None:
        self._around = around
        self._vocabulary = around.vocabulary()
        self._known = set(map(words.stem, self._vocabulary))
        self._names: dict[tuple[str, ...], list[Person]] = {}
        for person, agent in around.agents.items():
            for name in dict.fromkeys([words.stems(person.name), words.stems(agent.name)]):
                self._names.setdefault(name, []).append(person)
        self._names |= {words.stems(p.name): [p] for p in around.agents}
        self._names |= {(word,): list(around.agents) for word in words.EVERYONE}
        actions = (action for item in around.objects() for action in item.obj.actions)
        self._verbs = {stems[0] for action in actions if (stems := words.stems(action.name))}
        self._verbs |= words.GOING | words.LEAVING | words.SAYING | words.STOPPING | words.USING
        self._verbs |= words.SYNONYMS.keys() | words.SYNONYMS_WITH_TARGET.keys()

    def clauses(self, text: str) -> list[Clause]:
        """What is said aloud runs to the end of the text, or to a semicolon."""
        if len(text) > LONGEST_COMMAND:
            raise Unclear("too-long", f"A command can have {LONGEST_COMMAND} characters at most.")
        found, rest = [], text.strip()
        while rest:
            if speech := self._speech(rest.partition(";")[0]):
                found.append(speech)
                rest = rest.partition(";")[2].strip()
                continue
            head, rest = self._first_clause(rest)
            if words.split(head):
                said = self._stems(head)
                subjects, taken = self.subjects(said)
                found.append(Clause(head, subjects, said[taken:]))
        if not found:
            raise Unclear("no-match", "The command is empty. Say what to do.")
        return found

    def subjects(self, said: Sequence[str]) -> tuple[tuple[Person, ...], int]:
        """The agents named at the start, and how many words that takes."""
        people: list[Person] = []
        at = taken = 0
        while at < len(said):
            ends = (end for end in range(len(said), at, -1) if tuple(said[at:end]) in self._names)
            if end := next(ends, 0):
                people += self._names[tuple(said[at:end])]
                at = taken = end
            elif said[at] in ("and", "the") or (not people and said[at] in words.ASKING):
                at += 1
            else:
                break
        # As in "tell Ann to open it".
        return tuple(dict.fromkeys(people)), taken + (taken and tuple(said[taken:][:1]) == ("to",))

    def _first_clause(self, text: str) -> tuple[str, str]:
        """It ends at "then", or at an "and" that has a verb on each side."""
        stop = _BREAK.search(text)
        head, rest = (text[: stop.start()], text[stop.end() :]) if stop else (text, "")
        for joint in _AND.finditer(head):
            before, after = (self._guessed(s) for s in (head[: joint.start()], head[joint.end() :]))
            before = [word for word in before if word not in words.GOING]
            starts = after[self.subjects(after)[1] :][:1]
            only_going = len(words.meaningful(before[self.subjects(before)[1] :])) == 0
            if words.any_of(starts, self._verbs) and not only_going:
                return text[: joint.start()], text[joint.end() :]
        return head, rest

    def _speech(self, text: str) -> Clause | None:
        for chunk in _CHUNK.finditer(text):
            *before, verb = self._guessed(text[: chunk.end()]) or [""]
            subjects, taken = self.subjects(before)
            if words.meaningful(before[taken:]):
                break
            if verb not in words.SAYING:
                continue
            speech, listener = text[chunk.end() :].strip(" :,\t\r\n"), None
            for pattern in (r"to (?P<who>[^:,]+)[:,](?P<what>.+)", r"(?P<what>.+)\sto (?P<who>.+)"):
                match = re.fullmatch(pattern, speech, re.IGNORECASE)
                if match and len(named := self._names.get(words.stems(match["who"]), [])) == 1:
                    speech, listener = match["what"].strip(), named[0]
                    break
            if len(speech) > 1 and speech[0] in _QUOTES and speech[-1] in _QUOTES:
                speech = speech[1:-1].strip()
            if not speech:
                raise Unclear("no-match", "Say what? Give the words too.", ["say hello"])
            return Clause(text, subjects, (), " ".join(speech.split()), listener)
        return None

    def _guessed(self, text: str) -> list[str]:
        return [words.stem(next(iter(self._meant(word)), word)) for word in words.split(text)]

    def _meant(self, word: str) -> list[str]:
        if words.stem(word) in self._known:
            return [word]
        return words.near_misses(word, self._vocabulary)

    def _stems(self, text: str) -> tuple[str, ...]:
        if (negation := _NEGATION.search(text)) and negation[0].casefold() not in self._vocabulary:
            raise Unclear(
                "unsure", "A command cannot say what not to do. Say what to do.", ["stop"]
            )
        for owner in _OWNER.finditer(text):
            is_person = words.stems(owner[1]) in self._names
            if is_person and not any(_OWNER.search(i.obj.name) for i in self._around.objects()):
                sentence = "A command cannot say whose a thing is. Name the thing alone."
                raise Unclear("unsure", sentence, [text.replace(owner[0], "the")])
        typed = words.split(text)
        if len(typed) > _MOST_WORDS:
            raise Unclear("too-long", f"That is {len(typed)} words. Join short ones with 'then'.")
        said: list[str] = []
        for word in typed:
            meant = self._meant(word)
            # "pickup" and "puton" are two words run together.
            halves = [(word[:cut], word[cut:]) for cut in range(2, len(word) - 1)]
            both = next((pair for pair in halves if set(pair) <= self._vocabulary), None)
            if both and meant != [word]:
                said += both
            elif len(meant := words.meaningful(meant) or meant[:1]) == 1:
                said += meant
            elif meant:
                options = [" ".join(each if w == word else w for w in typed) for each in meant]
                sentence = f"'{word}' could be {' or '.join(map(repr, meant))}."
                raise Unclear("unsure", sentence, options)
            else:
                sentence = (
                    f"Nothing in the scene is called '{word}', or has an action of that name."
                )
                raise Unclear("no-match", sentence)
        return tuple(map(words.stem, said))
