"""Whole games played by bots on a rendered board, for tests, benchmarks and the sample sessions."""
