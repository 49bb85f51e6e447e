"""Taking out of a text what is no part of its words: tags, links, slots and quotation marks."""

import html
import re

import regex

from lmsolve import text

_TAG = re.compile(r'</?[a-zA-Z][\w.]*(?:\s+[\w-]+=(?>"[^"<]*"|[^\s<>]+))*\s*/?>')
_LINK = re.compile(r"https?://\S*[^\s.,)]")
_ENTITY = re.compile(r"&#?\w{2,8};")
_SLOT = re.compile(r"\[(?<!\S\[)[^\W\d][^][\s]{0,20}\](?:['’]s)?(?!\w)")
_PENN_NUMBER = re.compile(r"N(?<!\SN)(?!\S)")
_OPENING_QUOTE = regex.compile(r"'(?<![\p{L}\p{M}\p{N}]')(?=[\p{L}\"“])")
_QUOTE = regex.compile(r"'(?:(?<![\p{L}\p{M}]')|(?![\p{L}\p{M}]))")
_QUOTED_WORD = re.compile(r"\n['‘`][^\W\d]{2,}['’]\n")
_GAP = "0"  # any number is one


def unmarked(marked: str) -> str:
    """Without links, tags such as `<i>` or a tokeniser's marks, and with `&lt;` spelled out."""
    plain = text.untokenised(marked)
    if "<" in plain:
        plain = _TAG.sub(" ", plain)
    if "/" in plain:
        plain = _LINK.sub(" ", plain)
    if "[" in plain:
        plain = plain.replace("[Illustration", "[")
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), plain) if "&" in plain else plain


def without_slots(phrases: str) -> str:
    """`mind [pron] manners` with a gap in place of its slot."""
    return _SLOT.sub(_GAP, phrases) if "[" in phrases else phrases


def is_penn(sample: list[str]) -> bool:
    """Whether lines are of the Penn Treebank as it is used for language models.

    That has a sentence to a line, and is all in lower case but for `N`, which is any number.
    """
    lines = "\n".join(sample)
    return "<unk>" in lines and "N" in lines and without_penn_numbers(lines).islower()


def without_penn_numbers(sentences: str) -> str:
    return _PENN_NUMBER.sub(_GAP, sentences)


def unquoted(passage: str) -> str:
    """Where a quotation opens, an apostrophe at the edge of a word may well be closing it."""
    plain = _plain_apostrophes(passage)
    return _QUOTE.sub('"', plain) if "'" in plain and _OPENING_QUOTE.search(plain) else plain


def has_quoted_word(words: list[str]) -> bool:
    """Whether a list holds a word such as `'mill'`, so that its maker left quotation marks on."""
    return _QUOTED_WORD.search("\n".join(["", *words, ""])) is not None


def without_quotes(word: str) -> str:
    return _QUOTE.sub('"', _plain_apostrophes(word))


def _plain_apostrophes(typed: str) -> str:
    if "`" in typed or not typed.isascii():
        for mark in "’‘ʼ´`′":
            typed = typed.replace(mark, text.APOSTROPHE)
    return typed
