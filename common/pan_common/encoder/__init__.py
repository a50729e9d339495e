"""BERT and its tokenizer."""
