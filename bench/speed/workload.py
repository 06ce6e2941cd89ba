"""Seeded texts and token pairs for the speed benchmark."""

import random
from pathlib import Path

from tokenizers import Tokenizer

TEAMS = ["billing", "shipping", "accounts", "bugs"]
ACTIONS = ["cancel", "change", "renew", "track", "report", "confirm", "download"]
THINGS = [
    "order",
    "invoice",
    "card",
    "address",
    "password",
    "plan",
    "refund",
    "delivery",
    "receipt",
    "booking",
    "pin",
]
INTENTS = [f"{action} {thing}" for action in ACTIONS for thing in THINGS]
OPENINGS = [
    "I would like to",
    "Could you help me",
    "Please tell me how to",
    "Since Monday I cannot",
    "We need to",
]
ENDINGS = [
    "before the weekend",
    "on the website",
    "from my phone",
    "as soon as you can",
    "for our second office",
]


class Workload:
    """No text comes twice, so nothing that is timed can have been cached."""

    def __init__(self) -> None:
        self.random = random.Random(1)
        self.number = 1000

    def ticket(self, intent: str = "") -> str:
        action, thing = (intent or self.random.choice(INTENTS)).split()
        self.number += 1
        opening, ending = self.random.choice(OPENINGS), self.random.choice(ENDINGS)
        return f"{opening} {action} my {thing} {ending}. My reference is {self.number}."

    def tickets(self, count: int) -> list[str]:
        return [self.ticket() for _ in range(count)]

    def examples(self, each: int) -> str:
        return "text,label\n" + "".join(
            f"{self.ticket(intent)},{intent}\n"
            for intent in INTENTS
            for _ in range(each)
        )

    def pairs(self, judge: str, count: int, tokens: int) -> list[list[int]]:
        tokenizer = Tokenizer.from_file(str(Path(judge) / "tokenizer.json"))
        tokenizer.enable_truncation(tokens, strategy="only_first")
        texts = [" ".join(self.tickets(tokens // 10)) for _ in range(count)]
        return [
            tokenizer.encode(
                text, f"This text is about {self.random.choice(TEAMS)}."
            ).ids
            for text in texts
        ]
