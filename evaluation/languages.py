"""The models that `lmsolve.load` builds from wordfreq.

    apt-get install fortunes-es fortunes-de wspanish wngerman
    python evaluation/languages.py misses
    python evaluation/languages.py builds

`misses` runs languages.toml for Spanish and German: the commonest words of Debian's fortune
cookies, played by the built model and by one of Debian's word list in the same alphabet.
`builds` makes every language in an empty cache, and plays its commonest long word.
The exit status is 1 if a target is missed.
"""

import argparse
import os
import re
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np

import lmsolve
from lmsolve import files, languages, loading, text
from lmsolve.lm.symbols import FIRST

HERE = Path(__file__).parent
WORD_LISTS = {"es": "spanish", "de": "ngerman"}
SECRETS, SHORTEST = 2000, 4  # how many of the commonest words, and their fewest letters
SIGNATURE = re.compile(r"^\s*--.*", re.M)  # who said it: names are not common words
LONG = 8  # letters in a long word
FEWER = 0.4  # the share of the word list's misses that the built model should save


def common_words(folder: Path, language: languages.Language) -> list[str]:
    cookies = " ".join(map(files.read_text, sorted(folder.glob("*.u8"))))
    if not cookies:
        sys.exit(f"{folder} holds no fortune cookies: install fortunes-{language.code}")
    letters = set(language.letters)
    words = text.words(language.fold(SIGNATURE.sub("", cookies)))
    counts = Counter(w for w in words if len(w) >= SHORTEST and letters.issuperset(w))
    return [word for word, _ in counts.most_common(SECRETS)]


def misses(share: Path, out: Path, workers: int | None) -> bool:
    out.mkdir(parents=True, exist_ok=True)
    saved = []
    for code, word_list in WORD_LISTS.items():
        language, secrets = languages.choose(code), out / f"{code}.txt"
        words = common_words(share / "games/fortunes" / code, language)
        secrets.write_text("\n".join(words), "utf-8")
        changes = {
            "title": f"Common {language.name} words, from fortune cookies",
            "secrets.file": str(secrets),
            "secrets.train": str(share / "dict" / word_list),
            "secrets.language": code,
            "guessers.wordfreq.model.base": code,
        }
        results = lmsolve.evaluate(
            HERE / "languages.toml", changes, out=out / code, workers=workers
        )
        print(f"{results}\n")
        for lives in ("6", "unlimited"):  # a lost game stops counting, so the target is on the last
            listed, built = (
                results[f"{player} lives={lives}"].figures["misses"].value
                for player in ("word list", "wordfreq")
            )
            print(f"{1 - built / listed:.1%} fewer misses with {lives} lives")
        saved.append(1 - built / listed)
    return min(saved) >= FEWER


def builds() -> bool:
    print("language  words    build s  load s  MB    misses  commonest long word")
    won = []
    with tempfile.TemporaryDirectory() as cache:
        os.environ["LMSOLVE_CACHE"] = cache
        for code in ("english", *(code for code in languages.table() if code != "ko")):
            start = time.process_time()
            megabytes = loading.model_file(code).stat().st_size / 1e6
            built = time.process_time()
            model = lmsolve.load(code)
            loaded = time.process_time()
            long = model.vocabulary.lengths() >= LONG
            secret = model.vocabulary.word(
                FIRST + int(np.argmax(model.words.prior()[FIRST:] * long))
            )
            record = lmsolve.play(secret, lmsolve.EntropyGuesser(model))
            won.append(record.won)
            print(
                f"{code:9} {len(model.vocabulary):<8,} {built - start:<8.1f} "
                f"{loaded - built:<7.2f} {megabytes:<5.1f} {record.misses:<7} {secret}"
                + " LOST"
                * (not record.won),
                flush=True,
            )
    return all(won)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("what", choices=["misses", "builds"])
    parser.add_argument("--share", type=Path, default="/usr/share", help="holds dict/ and games/")
    parser.add_argument("--out", type=Path, default=HERE / "results/languages")
    parser.add_argument("--workers", type=int)
    args = parser.parse_args()
    if args.what == "builds":
        sys.exit(not builds())
    sys.exit(not misses(args.share.absolute(), args.out.absolute(), args.workers))


if __name__ == "__main__":
    main()
