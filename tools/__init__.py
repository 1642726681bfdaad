"""Code that makes samples, trains models and runs benchmarks. It is not installed."""
