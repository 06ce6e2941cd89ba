"""Writes reference.json: what transformers gives, in 32 bits, for texts of our own.

Usage: python reference.py BASE_DIR LARGE_DIR EMBEDDER_DIR
"""

import json
import sys
from pathlib import Path

import torch
from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer

STOPS = ["Alder", "Brook", "Cliff", "Dune", "Elm", "Ferry", "Grove"]
TIMETABLE = " ".join(
    f"Bus {n} left {STOPS[n % 7]} Street with {3 * n + 2} riders and was {n % 5} minutes late."
    for n in range(45)
)
PAIRS = [
    (
        "My parcel arrived crushed and I want my money back.",
        "The customer asks for a refund.",
    ),
    ("The deploy finished and every health check is green.", "The deploy failed."),
    ("otter", "This is an animal."),
    ("Zoë's café serves crêpes until 9, except on Sundays.", "It is open late."),
    (TIMETABLE[:700], "A bus was on time."),
    (
        TIMETABLE,
        "Most buses were full.",
    ),  # cut to 512 tokens, so every relative distance occurs
]
EMBEDDING_STEP = 8  # every eighth component is enough to show a fault

Case = dict[str, list[int] | list[float]]


def case(ids: torch.Tensor, values: torch.Tensor) -> Case:
    return {
        "ids": ids[0].tolist(),
        "values": [round(value, 5) for value in values.tolist()],
    }


def judge(folder: str) -> list[Case]:
    tokenizer = AutoTokenizer.from_pretrained(folder)
    model = AutoModelForSequenceClassification.from_pretrained(
        folder, dtype=torch.float32
    ).eval()
    inputs = [
        tokenizer(*pair, truncation="only_first", max_length=512, return_tensors="pt")
        for pair in PAIRS
    ]
    return [case(one.input_ids, model(one.input_ids).logits[0]) for one in inputs]


def embedder(folder: str) -> list[Case]:
    tokenizer = AutoTokenizer.from_pretrained(folder)
    model = AutoModel.from_pretrained(folder, dtype=torch.float32).eval()
    cases = []
    for text, _ in PAIRS:
        ids = tokenizer(
            text, truncation=True, max_length=512, return_tensors="pt"
        ).input_ids
        mean = model(ids).last_hidden_state[0].mean(dim=0)
        cases.append(case(ids, (mean / mean.norm())[::EMBEDDING_STEP]))
    return cases


def main() -> None:
    base, large, sentences = sys.argv[1:]
    with torch.inference_mode():
        models = {
            "base": judge(base),
            "large": judge(large),
            "embedder": embedder(sentences),
        }
    sections = [
        f'"{name}":[\n'
        + ",\n".join(json.dumps(one, separators=(",", ":")) for one in cases)
        + "\n]"
        for name, cases in models.items()
    ]
    Path(__file__).with_name("reference.json").write_text(
        "{\n" + ",\n".join(sections) + "\n}\n"
    )


if __name__ == "__main__":
    main()
