"""Where PyTorch's sides of the race compute. On a GPU they use bfloat16, as metatrain does."""

import os
import time

import torch

from workers import DEVICE_VARIABLE, PRECISION_VARIABLE

DEVICE = torch.device(os.environ.get(DEVICE_VARIABLE, "cpu"))
ON_GPU = DEVICE.type == "cuda"
TYPES = {"fp32": torch.float32, "bf16": torch.bfloat16}
OPERANDS = TYPES["bf16" if ON_GPU else os.environ.get(PRECISION_VARIABLE) or "fp32"]

if ON_GPU:  # cuDNN plans anew for every length, and no two batches have the same
    torch.backends.cuda.enable_cudnn_sdp(False)


def mixed_precision() -> torch.autocast:
    return torch.autocast(DEVICE.type, torch.bfloat16, enabled=torch.bfloat16 == OPERANDS)


def now() -> float:
    """Return the time once the device has done all that it was given."""
    if ON_GPU:
        torch.cuda.synchronize()
    return time.perf_counter()
