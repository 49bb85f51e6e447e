import pytest

from lmsolve import corpus


@pytest.fixture
def saved(tmp_path):
    """Save text or bytes under a name, and give the path."""

    def save(contents, name="corpus.txt"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        return path

    return save


@pytest.fixture
def records():
    """Read a source as (kind, {text, or (text, category): weight})."""

    def read(source, **options):
        c = corpus.read(source, **options)
        names, found = [*c.words, "#"], {}
        for i, category in enumerate(c.category):
            text = " ".join(names[t] for t in c.tokens[c.offsets[i] : c.offsets[i + 1]])
            found[text if category < 0 else (text, c.categories[category])] = c.weights[i]
        assert len(found) == len(c.weights)
        return c.kind, found

    return read
