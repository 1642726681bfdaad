"""Trains and judges the handwritten-number model in vision/drawings/numbers.onnx."""
