"""What the trainers share."""

import cv2
import torch


def use_one_core(seed: int) -> None:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)  # sums of tiny gradients are otherwise many times slower
    cv2.setNumThreads(1)
    torch.manual_seed(seed)
