"""Usage: make_checkpoint.py weights COUNT OUT. Writes COUNT safetensors tensors of 16 MiB."""

import json
import random
import sys
from pathlib import Path

SIZE = 16 << 20


def main(_shape: str, count: str, path: str) -> None:
    entries = {
        f"layers.{i}.weight": {
            "dtype": "U8",
            "shape": [SIZE],
            "data_offsets": [i * SIZE, (i + 1) * SIZE],
        }
        for i in range(int(count))
    }
    header, data = json.dumps(entries).encode(), random.Random(0).randbytes(SIZE)
    header += b" " * (-len(header) % 8)
    with Path(path).open("wb") as file:
        file.write(len(header).to_bytes(8, "little") + header)
        file.writelines(data for _ in entries)


if __name__ == "__main__":
    main(*sys.argv[1:])
