"""The text of an ARPA file: a header of sizes, then a section of entries for each order."""

import io
import math
import re
from array import array
from collections.abc import Iterator, Sequence

import numpy as np

from lmsolve.errors import InputError
from lmsolve.lm.backoff import NEVER, Section
from lmsolve.lm.ngram import MAX_ORDER
from lmsolve.lm.symbols import END, MARKERS


def blocks(names: Sequence[str], sections: Sequence[Section]) -> Iterator[str]:
    """The text of a file, a piece at a time. `names` spells each symbol."""
    yield "\n\\data\\\n"
    yield from (f"ngram {n}={len(section.grams)}\n" for n, section in enumerate(sections, 1))
    spelled = np.array(names, object)
    for n, (grams, probability, backoff) in enumerate(sections, 1):
        yield f"\n\\{n}-grams:\n"
        for start in range(0, len(grams), 2**16):
            rows = slice(start, start + 2**16)
            logs = np.log10([np.clip(probability[rows], NEVER, 1), backoff[rows]]).tolist()
            yield "".join(
                f"{p:.7f}\t{' '.join(gram)}\t{b:.7f}\n" if b else f"{p:.7f}\t{' '.join(gram)}\n"
                for gram, p, b in zip(spelled[grams[rows]].tolist(), *logs, strict=True)
            )
    yield "\n\\end\\\n"


def parse(contents: str) -> tuple[list[str], list[Section]]:
    """The unigrams' names, and each section with its symbols as places among them."""
    # As bytes, since only ASCII white space parts the fields.
    lines = enumerate(io.BytesIO(contents.encode(errors="replace")), 1)
    if not any(line.strip() == b"\\data\\" for _, line in lines):  # comments may come before it
        raise InputError("there is no \\data\\ line, so this is not an ARPA file")
    rows = ((number, fields) for number, line in lines if (fields := line.split()))

    def advance() -> tuple[int, list[bytes]]:
        if (row := next(rows, None)) is None:
            raise InputError("the file is cut short")
        return row

    sizes: list[int] = []
    number, fields = advance()
    while size := re.fullmatch(rb"ngram%d=(\d{1,12})" % (len(sizes) + 1), b"".join(fields)):
        sizes.append(int(size[1]))
        number, fields = advance()
    if not 0 < len(sizes) <= MAX_ORDER:
        raise InputError(f"line {number}: expected the sizes of 1 to {MAX_ORDER} orders")

    ids: dict[bytes, int] = {}
    sections = []
    for n, declared in enumerate(sizes, 1):
        if fields != [b"\\%d-grams:" % n]:
            raise InputError(f"line {number}: expected \\{n}-grams:")
        grams, logs = array("i"), array("d")
        number, fields = advance()
        while not fields[0].startswith(b"\\"):
            try:
                p, b = float(fields[0]), float(fields[-1]) if len(fields) == n + 2 else 0.0
                if not (n < len(fields) <= n + 2 and p <= 1e-4 and b < 100):
                    raise ValueError
                if n == 1:
                    ids.setdefault(fields[1], len(ids))
                grams.extend([ids[name] for name in fields[1 : n + 1]])
            except ValueError:
                entry = f"a log10 probability, a {n}-gram and perhaps a back-off weight"
                raise InputError(f"line {number}: expected {entry}") from None
            except KeyError as error:
                raise InputError(
                    f"line {number}: {error.args[0].decode():.40} is no 1-gram"
                ) from None
            logs.extend((p, b))
            number, fields = advance()
        if (found := len(logs) // 2) != declared:
            raise InputError(f"the header promises {declared} {n}-grams, but there are {found}")
        if n == 1 and len(ids) != declared:
            raise InputError("a 1-gram is listed twice")
        probability, backoff = 10 ** np.maximum(np.reshape(logs, (-1, 2)).T, math.log10(NEVER))
        sections.append(Section(np.array(grams, np.int32).reshape(-1, n), probability, backoff))
    if fields != [b"\\end\\"]:
        raise InputError(f"line {number}: expected \\end\\")
    names = [name.decode() for name in ids]
    if MARKERS[END] not in map(str.lower, names):
        raise InputError("there is no </s> among the 1-grams, so nothing could end")
    return names, sections
