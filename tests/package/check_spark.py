"""Check a run of the Spark example, from what tests/package/spark left in its Spark home."""

import gzip
import json
import math
import sys
from collections import Counter
from functools import cache
from pathlib import Path
from typing import Any

TOLERANCE = 1e-5

Json = dict[str, Any]


def require(holds: object, message: str) -> None:
    if not holds:
        sys.exit(message)


def records(*files: Path) -> list[Json]:
    return [json.loads(line) for file in files for line in file.read_bytes().splitlines()]


def events(home: Path, kind: str) -> list[Json]:
    logged = records(*home.glob("events/[!.]*"))
    return [event for event in logged if event["Event"] == f"SparkListener{kind}"]


def finished_tasks(home: Path) -> list[Json]:
    ended = events(home, "TaskEnd")
    return [task for task in ended if task["Task End Reason"]["Reason"] == "Success"]


@cache
def content(file: str) -> bytes:
    data = Path(file).read_bytes()
    return gzip.decompress(data) if file.endswith(".gz") else data


def text_of(document: str) -> bytes:
    file, _, number = document.rpartition(":")
    if not number.isdigit():
        return content(document)
    return content(file).split(b"\n")[int(number) - 1].removeprefix("\N{BYTE ORDER MARK}".encode())


def count_in_utf16(fact: Json) -> None:
    for quote in fact["evidence"]:
        text = text_of(quote["document"])
        for span in (quote, quote["subject"], quote["object"]):
            for edge in ("start", "end"):
                before = text[: span.pop(edge)].decode()
                span[f"{edge}_utf16"] = len(before.encode("utf-16-le")) // 2


def are_tied(a: Json, b: Json) -> bool:
    """Rounding orders two sentences that the scorer reads alike, as when only spaces differ."""
    are_two = "weight" in a and a["text"] != b["text"]
    return are_two and a["weight"] > 0 and math.isclose(a["weight"], b["weight"], rel_tol=1e-4)


def agree(a: object, b: object) -> bool:
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and (are_tied(a, b) or all(agree(a[k], b[k]) for k in a))
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(map(agree, a, b))
    if isinstance(a, float) and isinstance(b, float):
        return abs(a - b) <= TOLERANCE
    return a == b


def key(fact: Json) -> tuple[str, str, str]:
    return fact["subject"]["id"], fact["relation"], fact["object"]["id"]


def check_facts(home: Path) -> None:
    """They are the command's, the best first. Two that nearly tie may be either way round."""
    expected = [line for line in records(home / "expected") if "error" not in line]
    found = records(*sorted(home.glob("facts/part-*")))
    require(any(fact["sentences"] > 1 for fact in expected), "no bag has several sentences")
    require(len(found) == len(expected), f"{len(found)} facts, and not {len(expected)}")
    scores = [fact["score"] for fact in found]
    require(scores == sorted(scores, reverse=True), "the best fact is not first")
    for wanted, fact in zip(sorted(expected, key=key), sorted(found, key=key)):
        count_in_utf16(wanted)
        require(agree(wanted, fact), f"the command has {wanted}\nbut the job has {fact}")


def check_recovery(home: Path, killed: str) -> None:
    """The executor was lost, and another filled its bags again."""
    lost = [event["Executor ID"] for event in events(home, "ExecutorRemoved")]
    require(killed in lost, f"executor {killed} was not lost")
    fills = [task["Task Info"] for task in finished_tasks(home) if task["Stage ID"] == 0]
    its_own = {task["Partition ID"] for task in fills if task["Executor ID"] == killed}
    others = {task["Partition ID"] for task in fills if task["Executor ID"] != killed}
    require(its_own and its_own <= others, f"the tasks {its_own} did not all run again")


def check_models(home: Path) -> None:
    """Each executor that filled bags opened the model once, however many tasks it ran."""
    fills = [task for task in finished_tasks(home) if task["Stage ID"] == 0]
    tasks = Counter(task["Task Info"]["Executor ID"] for task in fills)
    require(len(tasks) > 1 and max(tasks.values()) > 1, f"the tasks of each executor: {tasks}")
    logs = home.glob("work/*/*/stderr")
    opened = {log.parent.name: log.read_bytes().count(b"opened the model") for log in logs}
    is_once = all(opened[executor] == 1 for executor in tasks) and max(opened.values()) == 1
    require(is_once, f"the models that each executor opened: {opened}")


def check_flushes(home: Path, parts: int) -> None:
    """With --lines, the tasks of the second stage fill bags. Each saved them more than once."""
    fills = [task["Task Metrics"] for task in finished_tasks(home) if task["Stage ID"] == 1]
    saved = [task["Shuffle Write Metrics"]["Shuffle Records Written"] for task in fills]
    require(min(saved) > parts, f"the parts that each task saved: {saved}")


if __name__ == "__main__":
    home = Path(sys.argv[1])
    match sys.argv[2:]:
        case ["facts"]:
            check_facts(home)
        case ["recovery", killed]:
            check_recovery(home, killed)
        case ["models"]:
            check_models(home)
        case ["flushes", parts]:
            check_flushes(home, int(parts))
        case unknown:
            sys.exit(f"there is no check {unknown}")
