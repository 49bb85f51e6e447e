"""Finding a model's category from the name that a person gives it."""

from collections.abc import Collection

from lmsolve.text import category_key

_SMALL_WORDS = frozenset(["a", "an", "and", "around", "at", "in", "of", "on", "or", "the"])
_DENIALS = frozenset(["anti", "no", "non", "not"])
_PLURALS = (("ies", "y"), ("sses", "ss"), ("shes", "sh"), ("ches", "ch"), ("ss", "ss"), ("s", ""))


def nearest(name: str, known: Collection[str]) -> str:
    """The known category that a name means, or "" if none is clearly meant.

    The first of these that fits any category decides, and a tie means none:

    1. The same words, whatever their case, punctuation and spaces: `Showbiz` is `show biz`.
    2. The same but for plurals: `Events` is `event`.
    3. A narrower name: `80's Movie Title` is a `movie title`, rather than any `title`.
    4. The start of a name, or one side of its `and`: `Drinks` is `food and drink`.
    """
    key = category_key(name)
    if key in known or not key:
        return key
    fits = {each: fit for each in known if (fit := _fit(key, each))}
    best = [each for each, fit in fits.items() if fit == max(fits.values())]
    return best[0] if len(best) == 1 else ""


def _fit(asked: str, known: str) -> tuple[int, ...]:
    """How well two keys agree. More is better, and nothing is no match."""
    if asked.replace(" ", "") == known.replace(" ", ""):
        return (4,)
    ours, theirs = _stems(asked), _stems(known)
    if not (ours and theirs):
        return ()
    same_number = asked.split()[-1] == known.split()[-1]  # `80's Things` is not one `thing`
    if "".join(ours) == "".join(theirs):
        return 3, same_number
    if ours[-1] == theirs[-1] and set(theirs) <= set(ours) and not _DENIALS & set(ours):
        return 2, len(theirs), same_number
    if any(_stems(side)[: len(ours)] == ours for side in known.split(" and ")):
        return (1,)
    return ()


def _stems(key: str) -> list[str]:
    """The words that tell, each spelled as its singular and its plural both could be."""
    words = key.split()
    # A last word always tells, as in `vitamin a`.
    telling = [word for word in words[:-1] if word not in _SMALL_WORDS] + words[-1:]
    return [_stem(word) for word in telling]


def _stem(word: str) -> str:
    for plural, singular in _PLURALS:
        if word.endswith(plural) and len(word) > len(plural):
            word = word.removesuffix(plural) + singular
            break
    return word.removesuffix("ie") + "y" if word.endswith("ie") else word  # `movie`, `movies`
