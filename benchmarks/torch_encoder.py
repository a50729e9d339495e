"""The other side of encoder.py. It runs in its own environment, without this project's packages."""

import sys
import time

import numpy as np
import torch
import transformers


def main(folder: str, threads: str, given: str, returned: str) -> None:
    torch.set_num_threads(int(threads))
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    bert = transformers.BertModel.from_pretrained(
        folder, dtype=torch.bfloat16, add_pooling_layer=False
    ).eval()
    batches = [torch.from_numpy(batch).long() for batch in np.load(given).values()]
    with torch.inference_mode():
        for _ in range(2):  # the first pass prepares kernels for each shape
            started = time.perf_counter()
            vectors = [
                bert(input_ids=tokens, token_type_ids=segments, attention_mask=mask).last_hidden_state[:, 0]
                for tokens, segments, mask in batches
            ]
            seconds = time.perf_counter() - started
    versions = f"transformers {transformers.__version__} on PyTorch {torch.__version__}"
    np.savez(returned, vectors=torch.cat(vectors).float().numpy(), seconds=seconds, versions=versions)


if __name__ == "__main__":
    main(*sys.argv[1:])
