"""Ask the server at TYPESAFE_BASE_URL through TypeSafe's Python SDK, with and without compression."""

from typesafe_sdk import Choice, Noul, Score, TypeSafeClient

# Over 1 KiB, the size from which the SDK compresses.
TICKET = "I was charged twice for my subscription and I want a refund. " * 20


def check(client: TypeSafeClient) -> None:
    response = client.system_one(
        state={"ticket": TICKET},
        questions={
            "refund": Noul(instructions="Does the customer want a refund?"),
            "team": Choice(
                instructions="Which team?",
                criteria={"billing": "payments", "technical": "bugs"},
            ),
            "anger": Score(
                instructions="How angry is the customer?",
                criteria=["calm", "annoyed", "furious"],
            ),
        },
    )
    assert response.nouls["refund"].noul > 0.5, response
    assert response.choices["team"].choice == "billing", response
    assert 0 <= response.scores["anger"].score <= 2, response
    assert response.request_id.startswith("req_")
    assert "jev-latest" in [model.name for model in client.models.list().models]


if __name__ == "__main__":
    check(TypeSafeClient(compression=False))
    check(TypeSafeClient(compression="zstd"))
    print("Python SDK: ok")
