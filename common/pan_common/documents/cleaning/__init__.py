"""What is not the author's own prose, in any format. Each rule counts what it takes out."""
