import pickle

from lmsolve.memory import Memory


def asked(cache, keys):
    """The keys that had to be worked out."""
    worked = []
    for key in keys:
        assert cache.get(key, lambda key=key: worked.append(key) or key) == key
    return worked


def test_the_least_recently_used_goes_first():
    assert asked(Memory(2), "abacab") == list("abcb")


def test_weights_count_against_the_size():
    cache = Memory(5, len)
    assert asked(cache, ["abc", "de", "abc", "f", "de"]) == ["abc", "de", "f", "de"]
    assert asked(cache, ["too heavy", "too heavy", "f"]) == ["too heavy"] * 2


def test_it_pickles_empty():
    cache = Memory(2)
    asked(cache, "ab")
    assert asked(pickle.loads(pickle.dumps(cache)), "aba") == list("ab")
