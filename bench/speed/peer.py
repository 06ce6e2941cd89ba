"""The peers' side of run.py: reads a job from each line of stdin and prints how long it took.

Usage: peer.py NAME MODEL_DIR CACHE_DIR
"""

import json
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypedDict

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoModelForSequenceClassification, AutoTokenizer, pipeline


class Job(TypedDict, total=False):
    pairs: list[list[int]]  # all of one length
    texts: list[str]
    options: list[str]
    batch: int


type Ids = NDArray[np.int64]
# From ids and their mask to logits.
type Forward = Callable[[Ids, Ids], NDArray[np.float32]]
type Peer = Callable[[Job], list[float]]

CORES = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def load_judge(folder: str) -> torch.nn.Module:
    model: torch.nn.Module = AutoModelForSequenceClassification.from_pretrained(
        folder, dtype=torch.float32
    )
    return model.eval()


def judge_with(forward: Forward, folder: str) -> Peer:
    tokenizer = AutoTokenizer.from_pretrained(folder)

    def run(job: Job) -> list[float]:
        pairs = job.get("pairs")
        if not pairs:
            claims = [f"This text is about {option}." for option in job["options"]]
            texts = [text for text in job["texts"] for _ in claims]
            pairs = sorted(
                tokenizer(texts, claims * len(job["texts"])).input_ids, key=len
            )  # the least padding
        log_odds: list[float] = []
        for start in range(0, len(pairs), job["batch"]):
            batch = pairs[start : start + job["batch"]]
            ids = np.array(
                [pair + [0] * (len(batch[-1]) - len(pair)) for pair in batch],
                dtype=np.int64,
            )
            logits = forward(ids, (ids != 0).astype(np.int64))
            log_odds += (logits[:, 0] - logits[:, 1]).tolist()
        return log_odds

    return run


def onnx_runtime(folder: str, cache: Path) -> Peer:
    import onnxruntime

    exported = cache / f"{Path(folder).name}-torch{torch.__version__}" / "judge.onnx"
    if not exported.with_suffix(".done").exists():
        exported.parent.mkdir(parents=True, exist_ok=True)
        example = (
            torch.ones(2, 24, dtype=torch.int64),
            torch.ones(2, 24, dtype=torch.int64),
        )
        axes = {0: "batch", 1: "tokens"}
        torch.onnx.export(
            load_judge(folder),
            example,
            exported,
            input_names=["ids", "mask"],
            dynamic_shapes=(axes, axes),
            verbose=False,
        )
        exported.with_suffix(".done").touch()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = CORES
    session = onnxruntime.InferenceSession(
        exported, options, providers=["CPUExecutionProvider"]
    )
    return judge_with(
        lambda ids, mask: session.run(None, {"ids": ids, "mask": mask})[0], folder
    )


def pytorch(folder: str, _: Path) -> Peer:
    model = load_judge(folder)

    def forward(ids: Ids, mask: Ids) -> NDArray[np.float32]:
        with torch.inference_mode():
            return np.asarray(
                model(torch.from_numpy(ids), torch.from_numpy(mask)).logits
            )

    return judge_with(forward, folder)


def zero_shot(folder: str, _: Path) -> Peer:
    classify = pipeline(
        "zero-shot-classification", model=folder, dtype=torch.float32, device="cpu"
    )
    return lambda job: [
        classify(text, job["options"], batch_size=job["batch"])["scores"][0]
        for text in job["texts"]
    ]


def sentences(folder: str, _: Path) -> Peer:
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(folder, device="cpu")
    return lambda job: model.encode(
        job["texts"], batch_size=job["batch"], normalize_embeddings=True
    )[:, 0].tolist()


def main() -> None:
    name, folder, cache = sys.argv[1:]
    torch.set_num_threads(CORES)
    peers = {
        "onnxruntime": onnx_runtime,
        "pytorch": pytorch,
        "pipeline": zero_shot,
        "sentences": sentences,
    }
    run = peers[name](folder, Path(cache))
    for line in sys.stdin:
        job = json.loads(line)
        start = time.perf_counter()
        log_odds = run(job)
        print(
            json.dumps({"seconds": time.perf_counter() - start, "log_odds": log_odds}),
            flush=True,
        )


if __name__ == "__main__":
    main()
