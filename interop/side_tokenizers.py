"""The side of Hugging Face `tokenizers` in the race."""

import json
import time
from itertools import count
from operator import mul
from pathlib import Path

from tokenizers import Tokenizer

from workers import Answer, Side

BATCH = 2000  # texts


class Tokenizers(Side):
    def gather(self, path: str) -> None:
        self.texts: list[str] = json.loads(Path(path).read_bytes())

    def tokenise(self, path: str) -> Answer:
        """Encode all texts from a cold cache. Making Python's lists of ids is not timed."""
        tokenizer, seconds, checksum = Tokenizer.from_file(path), 0.0, 0
        for first in range(0, len(self.texts), BATCH):
            started = time.perf_counter()
            encodings = tokenizer.encode_batch_fast(self.texts[first : first + BATCH])
            seconds += time.perf_counter() - started
            checksum += sum(sum(map(mul, e.ids, count(1))) for e in encodings)
        return {"seconds": seconds, "checksum": checksum}


if __name__ == "__main__":
    Tokenizers().serve()
