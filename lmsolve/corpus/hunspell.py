"""What the .aff file beside a Hunspell dictionary says of it."""

import re
from pathlib import Path

from lmsolve import files

# An entry with one of these flags is a misspelling, or cannot stand alone.
_NO_WORD = re.compile(r"^(?:FORBIDDENWORD|ONLYINCOMPOUND|NEEDAFFIX|PSEUDOROOT)[ \t]+(\S+)", re.M)
_FLAGGED = re.compile(r"^[^/\t\n]+/(\S+).*", re.M)
_FLAG_STYLES = {"long": "..", "num": r"\d+"}  # or else each character is a flag


def decode(data: bytes, dictionary: Path, encoding: str | None) -> str:
    """A dictionary's text, in its declared encoding and without the entries that are no words."""
    path = dictionary.with_suffix(".aff")
    raw = files.read_bytes(path)
    if declared := re.search(rb"^(?:\xef\xbb\xbf)?SET\s+(?:microsoft-)?([\w-]+)", raw, re.M):
        encoding = encoding or declared[1].decode()
    entries = files.decode(data, str(dictionary), encoding)
    affixes = raw.decode(encoding or "latin-1", "replace")  # its comments may be in any encoding
    unwanted = set(_NO_WORD.findall(affixes))
    style = re.search(r"^FLAG[ \t]+(\w+)", affixes, re.M)
    flag = re.compile(_FLAG_STYLES.get(style[1] if style else "", "."))
    # Entries may give a number in place of their flags. The first such line only counts the rest.
    aliases = {str(n): flags for n, flags in enumerate(re.findall(r"(?m)^AF[ \t]+(\S+)", affixes))}

    def kept(entry: re.Match[str]) -> str:
        flags = flag.findall(aliases.get(entry[1]) or entry[1])
        return entry[0] if unwanted.isdisjoint(flags) else ""

    return _FLAGGED.sub(kept, entries) if unwanted else entries
