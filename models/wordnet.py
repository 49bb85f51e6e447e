"""Reading WordNet's data files."""

import re
from collections.abc import Iterator
from typing import NamedTuple

PARTS = ("adj", "adv", "noun", "verb")


class Synset(NamedTuple):
    field: int  # its lexicographer file, such as 13 for foods
    lemmas: list[str]
    definitions: list[str]
    examples: list[str]


def synsets(files: dict[str, bytes]) -> Iterator[Synset]:
    for part in PARTS:
        for line in files[f"data.{part}"].decode().splitlines():
            if line.startswith(" "):  # the licence
                continue
            head, _, gloss = line.partition(" | ")
            _, field, _, count, *rest = head.split()
            lemmas = [re.sub(r"\(\w+\)$", "", w) for w in rest[: 2 * int(count, 16) : 2]]
            gloss = gloss.replace("`", " ")
            definitions = re.split("[;:()]", gloss.partition('"')[0])
            examples = re.findall('"([^"]+)"', gloss)
            yield Synset(int(field), [w.replace("_", " ") for w in lemmas], definitions, examples)
