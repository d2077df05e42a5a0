"""Check that the graphs of model files pass onnx.checker and load in a stock ONNX Runtime."""

import sys
import tempfile
import zipfile
from pathlib import Path

import onnx
import onnxruntime


def check(model: Path) -> None:
    with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(model) as archive:
        archive.extractall(folder)
        graphs = sorted(Path(folder).glob("*.onnx"))
        if not graphs:
            sys.exit(f"{model} has no graphs")
        for graph in graphs:
            onnx.checker.check_model(graph, full_check=True)
            onnxruntime.InferenceSession(graph)


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        check(Path(argument))
    print(f"the graphs of {len(sys.argv) - 1} model files are valid")
