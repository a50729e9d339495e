"""The tuned encoder against transformers on PyTorch in bfloat16, on the very same batches."""

import subprocess
import time
from collections.abc import Sequence
from pathlib import Path

from benchmarks.table import Row
from pan_common.errors import PanError


def against_torch(texts: Sequence[str], torch_python: Path, work: Path) -> Row:
    import numpy as np

    from pan_common.encoder import Encoder
    from pan_common.encoder_source import EncoderSource
    from pan_common.hardware import cores
    from pan_common.recipes import load_recipe
    from pan_common.runtime import choose_runtime

    # The whole of BERT, in the precision that peng21 runs in.
    settings = load_recipe("pan_verify", "peng21")["encoder"] | {"layers": [12], "pooling": "cls"}
    source = EncoderSource.of(settings, None)
    encoder = Encoder(source, choose_runtime("auto"))
    batches = [batch for _, batch in encoder.batches(encoder.tokenizer.pack(texts))]
    for _ in range(2):  # the first pass prepares kernels for each shape
        started = time.perf_counter()
        ours = np.concatenate([encoder.network(batch) for batch in batches])
        seconds = time.perf_counter() - started

    given, returned = work / "batches.npz", work / "torch.npz"
    np.savez(given, *([b["token_ids"], b["segment_ids"], b["padding_mask"]] for b in batches))
    script = Path(__file__).with_name("torch_encoder.py")
    if subprocess.run([torch_python, "-P", script, source.folder, str(cores()), given, returned]).returncode:
        raise PanError(f"{torch_python} could not run the encoder with torch and transformers.")
    torch = np.load(returned)
    theirs = torch["vectors"]
    cosines = (ours * theirs).sum(1) / np.linalg.norm(ours, axis=1) / np.linalg.norm(theirs, axis=1)
    tokens = sum(int(batch["padding_mask"].sum()) for batch in batches)
    return Row(
        f"encoder: speed against {torch['versions']} in bfloat16, {tokens:,} tokens",
        f"{tokens / seconds:,.0f} and {tokens / torch['seconds']:,.0f} tokens/s; "
        f"mean cosine {cosines.mean():.4f}",
        float(torch["seconds"]) / seconds,
        "×",
        at_least=1.5,
    )
