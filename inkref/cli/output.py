"""How commands answer: text for people, or one JSON object a line."""

import json
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated, Any

import typer

from inkref.errors import USER_ERRORS
from vision.sources.addresses import shown

Record = dict[str, Any]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
ForceOption = Annotated[bool, typer.Option("--force", help="Replace a file that inkref did not write.")]
# A photo that cannot be read gets its own error, and must not stop the others.
PhotosArgument = Annotated[
    list[Path], typer.Argument(metavar="PHOTO...", readable=False, help="JPEG, PNG or WebP photos.")
]


def answer(record: Record, text: str, as_json: bool) -> None:
    print(json.dumps(record, allow_nan=False) if as_json else text, flush=True)


def complain(message: str) -> None:
    print(message, file=sys.stderr)


def explain(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "There is not enough memory. Close other programs, or use a smaller picture."
    if isinstance(error, OSError) and error.filename:
        return f"Cannot use {shown(str(error.filename))}: {error.strerror}. Check the path."
    return without_secrets(str(error))


def without_secrets(message: str) -> str:
    """An address may be typed where any file is wanted, and is then quoted as a path."""
    for word in sys.argv[1:]:
        typed = word.partition("=")[2] if word.startswith("--") else word
        if (safe := shown(typed)) != typed:
            message = message.replace(typed, safe).replace(str(Path(typed)), safe)
    return message


def for_each_photo(photos: Iterable[Path], job: Callable[[Path], tuple[Record, str]], as_json: bool) -> None:
    """Answers with `job`'s record or text for each photo. One that fails is reported and the others go on."""
    failed = False
    for photo in photos:
        try:
            record, text = job(photo)
        except (*USER_ERRORS, OSError, MemoryError) as error:
            failed = True
            if as_json:
                answer({"image": shown(str(photo)), "error": explain(error)}, "", as_json)
            else:
                complain(f"{shown(str(photo))}: {explain(error)}")
        else:
            answer({"image": str(photo), **record}, text, as_json)
    if failed:
        raise typer.Exit(1)
