"""Python's calls guard a user's files as the commands do."""

import pytest

import lmsolve

WRITERS = {"save": lmsolve.Model.save, "export_arpa": lmsolve.export_arpa}


@pytest.mark.parametrize("write", WRITERS.values(), ids=WRITERS)
def test_a_file_gives_way_only_to_its_own_kind_or_to_force(tmp_path, write):
    first, second = lmsolve.train(["cat", "dog"]), lmsolve.train(["cow"])
    theirs, ours = tmp_path / "corpus.txt", tmp_path / "ours"
    theirs.write_text("cat\ndog\n")
    with pytest.raises(lmsolve.InputError, match=r"corpus\.txt exists and is not .*force=True"):
        write(first, theirs)
    assert theirs.read_text() == "cat\ndog\n"

    write(first, ours)
    before = ours.read_bytes()
    write(second, ours)
    write(second, theirs, force=True)
    assert theirs.read_bytes() == ours.read_bytes() != before
