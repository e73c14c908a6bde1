"""The exercises, one file to a topic. Each file lists its own in EXERCISES."""
