import subprocess
import sys


def test_the_submodules_that_the_docs_name_are_attributes():
    names = ["corpus.read", "languages.fold", "lm.smoothing.Smoother", "gym"]
    # Each is looked up before anything else could have imported it.
    code = "import lmsolve\n" + "\n".join(f"print(lmsolve.{name}.__name__)" for name in names)
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert printed.split() == ["read", "fold", "Smoother", "lmsolve.gym"]
