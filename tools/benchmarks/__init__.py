"""Benchmarks of speed, memory and accuracy. docs/accuracy.md has their results."""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command does: idle BLAS threads spin, and count as work
