import pickle

from lmsolve.cache import Cache


def asked(cache, keys):
    """The keys that had to be worked out."""
    worked = []
    for key in keys:
        assert cache.get(key, lambda key=key: worked.append(key) or key) == key
    return worked


def test_the_least_recently_used_goes_first():
    assert asked(Cache(2), "abacab") == list("abcb")


def test_weights_count_against_the_size():
    cache = Cache(5, len)
    assert asked(cache, ["abc", "de", "abc", "f", "de"]) == ["abc", "de", "f", "de"]
    assert cache.held == 3


def test_what_never_recurs_pushes_nothing_out():
    assert asked(Cache(1, recurring=True), "aabcda") == list("aabcd")


def test_it_pickles_empty():
    cache = Cache(2)
    asked(cache, "ab")
    assert asked(pickle.loads(pickle.dumps(cache)), "aba") == list("ab")
