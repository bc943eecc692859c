"""Writing a file so that a reader sees the old text or the new, never a part."""

import os
from pathlib import Path


def write_atomically(file: Path, text: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_name(f".{file.name}.{os.getpid()}.tmp")
    draft.write_text(text, encoding="utf-8", errors="backslashreplace")
    draft.replace(file)
