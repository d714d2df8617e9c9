"""network.py TRAIN TEST OUT: a small network in plain NumPy, to show the way out of Egret and back in.

TRAIN has feats.scp from `egret features` and ali.scp from `egret align -format npy`; TEST has feats.scp.
OUT gets the log posteriors of each test utterance, for `egret decode -scores OUT -priors TRAIN/ali.priors`.
"""
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Layers = list[tuple[Floats, Floats]]

CONTEXT = (-6, -3, 0, 3, 6)
HIDDEN = (256, 256)
RATES = (0.3, 0.3, 0.15, 0.05)  # one for each epoch
BATCH = 256


def read_script(path: Path) -> dict[str, str]:
    return dict(line.split(maxsplit=1) for line in path.read_text(encoding="utf-8").splitlines())


def read_inputs(path: str) -> Floats:
    frames = np.load(path)
    times = np.arange(len(frames))
    return np.hstack([frames[np.clip(times + offset, 0, len(frames) - 1)] for offset in CONTEXT])


def forward(layers: Layers, inputs: Floats) -> tuple[list[Floats], Floats]:
    """Each layer's input, and the log posteriors."""
    seen = [inputs]
    for weights, biases in layers[:-1]:
        seen.append(np.maximum(seen[-1] @ weights + biases, 0))
    logits = seen[-1] @ layers[-1][0] + layers[-1][1]
    logits -= logits.max(1, keepdims=True)
    return seen, logits - np.log(np.exp(logits).sum(1, keepdims=True))


def train(inputs: Floats, targets: NDArray[np.int32], class_count: int) -> Layers:
    """Stochastic gradient descent on the cross-entropy."""
    random = np.random.default_rng(0)
    sizes = (inputs.shape[1], *HIDDEN, class_count)
    layers = [((random.standard_normal((m, n)) * (2 / m) ** 0.5).astype("f4"), np.zeros(n, "f4"))
              for m, n in zip(sizes, sizes[1:])]
    for rate in RATES:
        for batch in np.array_split(random.permutation(len(targets)), len(targets) // BATCH):
            seen, log_posteriors = forward(layers, inputs[batch])
            gradient = np.exp(log_posteriors)
            gradient[np.arange(len(batch)), targets[batch]] -= 1
            gradient *= rate / len(batch)
            for (weights, biases), below in zip(reversed(layers), reversed(seen)):
                earlier = (gradient @ weights.T) * (below > 0)
                weights -= below.T @ gradient
                biases -= gradient.sum(0)
                gradient = earlier
    return layers


def main(training: Path, test: Path, out: Path) -> None:
    features, labels = read_script(training / "feats.scp"), read_script(training / "ali.scp")
    inputs = np.vstack([read_inputs(features[utterance]) for utterance in labels])
    targets = np.concatenate([np.load(path) for path in labels.values()])
    mean, deviation = inputs.mean(0), inputs.std(0)
    layers = train((inputs - mean) / deviation, targets, len(np.loadtxt(training / "ali.priors")))
    out.mkdir(exist_ok=True)
    for path in read_script(test / "feats.scp").values():
        np.save(out / Path(path).name, forward(layers, (read_inputs(path) - mean) / deviation)[1])


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
