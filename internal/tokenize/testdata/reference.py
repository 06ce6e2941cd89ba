"""Print the ids that Hugging Face's tokenizers gives, as JSON lines for the Go tests.

Usage, from internal/tokenize, with STORE the folder that `sayso models` shows:

    python testdata/reference.py STORE < testdata/texts.jsonl > testdata/reference.jsonl

To compare on every character and on many random texts:

    python testdata/reference.py STORE --random 200000 > big.jsonl
    go test -run TestReference -reference big.jsonl
"""

import argparse
import json
import random
import sys
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from tokenizers import Tokenizer

# What some releases of transformers save in place of DeBERTa's own normalizer.
RESAVED = Path(__file__).with_name("resaved-normalizer.json")


def load(path: Path, normalizer: Path | None = None) -> Tokenizer:
    """Load a tokenizer that reads special tokens as plain text, and neither pads nor cuts."""
    spec = json.loads(path.read_text(encoding="utf-8"))
    special = {token["content"] for token in spec["added_tokens"]}
    spec.update(added_tokens=[], truncation=None, padding=None)
    if normalizer:
        spec["normalizer"] = json.loads(normalizer.read_text(encoding="utf-8"))
    if spec["model"]["type"] == "Unigram":
        for entry in spec["model"]["vocab"]:
            if entry[0] in special:
                entry[0] += " "  # no word holds a space, so this never matches
    return Tokenizer.from_str(json.dumps(spec))


def generated(count: int) -> Iterator[str]:
    """Yield every character between letters, then count texts that mix awkward ones."""
    chars = [chr(point) for point in range(0x110000) if not 0xD800 <= point <= 0xDFFF]
    for start in range(0, len(chars), 8):
        yield " ".join(f"a{char}b" for char in chars[start : start + 8])
    by_category: dict[str, list[str]] = {}
    for char in chars:
        by_category.setdefault(unicodedata.category(char), []).append(char)
    common = [
        *"ae0.-=!'é \t\n\r\0▁\u200d\ufe0f\u0301\u00a0🇫👩🏽한\u1100\u1161\u11a8ｶﾞ",
        " the",
        "ing",
        "[SEP]",
    ]
    pools = [*by_category.values(), *[common] * 20, *[chars[:0x250]] * 10]
    rng = random.Random(1)
    for _ in range(count):
        yield "".join(
            rng.choice(rng.choice(pools)) * rng.choice([1, 1, 1, 2, 7])
            for _ in range(rng.randrange(16))
        )


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("store", type=Path)
    parser.add_argument(
        "--random", type=int, help="make the texts, in place of reading them"
    )
    args = parser.parse_args()
    tokenizers = {
        "base": load(args.store / "base/tokenizer.json"),
        "resaved": load(args.store / "base/tokenizer.json", RESAVED),
        "embedder": load(args.store / "embedder/tokenizer.json"),
    }
    for text in generated(args.random) if args.random else map(json.loads, sys.stdin):
        ids = {
            name: each.encode(text, add_special_tokens=False).ids
            for name, each in tokenizers.items()
        }
        print(json.dumps({"text": text, "ids": ids}, separators=(",", ":")))


if __name__ == "__main__":
    main()
