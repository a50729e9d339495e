"""The other side of tuning.py. It runs in its own environment, without this project's packages."""

import sys
import time

import numpy as np
import torch
import transformers


def main(folder: str, layers: str, threads: str, given: str, returned: str) -> None:
    torch.set_num_threads(int(threads))
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    model = transformers.BertForSequenceClassification.from_pretrained(
        folder, num_hidden_layers=int(layers), attention_probs_dropout_prob=0.0
    ).train()
    model.bert.embeddings.word_embeddings.requires_grad_(False)  # ours are frozen too
    optimizer = torch.optim.Adam([p for p in model.parameters() if p.requires_grad], 1e-5, fused=True)
    batches = [torch.from_numpy(batch).long() for batch in np.load(given).values()]
    for _ in range(2):  # the first pass prepares kernels for each shape
        started = time.perf_counter()
        for tokens, segments, mask in batches:
            labels = torch.arange(len(tokens)) % 2
            model(
                input_ids=tokens, token_type_ids=segments, attention_mask=mask, labels=labels
            ).loss.backward()
            optimizer.step()
            optimizer.zero_grad()
    versions = f"transformers {transformers.__version__} on PyTorch {torch.__version__}"
    np.savez(returned, seconds=time.perf_counter() - started, versions=versions)


if __name__ == "__main__":
    main(*sys.argv[1:])
