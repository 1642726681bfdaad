"""Trains and judges the handwritten-number model in vision/numbers.onnx."""
