"""Save a run as a zip of JSON and plain arrays, and open one again. docs/network.md describes the format.

A file may come from anyone, so nothing in it is executed, and nothing is unpacked before its size is known.
"""

import json
from os import PathLike
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

import jax
import numpy as np
from numpy.lib import format as npy

from ...errors import InputError, quoted, validated
from ...files import replacing
from ...networks import Network, Weights, load_digits
from ...networks.flat_weights import as_layers, flattened
from ..training.path import Snapshot
from ..training.recipe import MAX_WEIGHTS
from ..training.run import Trained
from ..training.score import compile_examiner
from .saved_record import Record

FORMAT, VERSION = "errorscape run", 1
MAX_RECORD_BYTES = 1_000_000
MAX_HEADER_BYTES = 1024  # of an array
NUMBER = np.dtype("<f4")
FOREIGN = "This is not a saved run. Choose a .run file that Errorscape wrote."


def save_run(run: Trained, path: str | PathLike[str]) -> None:
    """Write a finished run to a file. One that is there already is replaced only by a whole new one."""
    with replacing(path) as file:
        write_run(run, file)


def open_run(path: str | PathLike[str]) -> Trained:
    """The run as it was saved. A file that cannot be used raises `InputError`."""
    try:
        with Path(path).open("rb") as file:
            return read_run(file)
    except OSError as error:
        raise InputError(f"Cannot read {quoted(path)}: {error.strerror}. Check the file's name.") from None


def write_run(run: Trained, file: IO[bytes]) -> None:
    # Weights are as good as random bytes, so only the text is compressed.
    with ZipFile(file, "w") as archive:
        record = {"format": FORMAT, "version": VERSION, **Record.of(run).model_dump()}
        archive.writestr("run.json", json.dumps(record), ZIP_DEFLATED)
        for step, weights in run.snapshots:
            with archive.open(_weights_name(step), "w") as member:
                npy.write_array(member, flattened(weights).astype(NUMBER), version=(1, 0))


def read_run(file: IO[bytes], most_weights: int = MAX_WEIGHTS) -> Trained:
    if file.read(2) != b"PK":
        raise InputError(FOREIGN)
    try:
        with ZipFile(file) as archive:
            record = _read_record(archive)
            record.recipe.require_within(most_weights, ", or open the file in Python")
            return _with_weights(record, archive)
    except InputError:
        raise
    except Exception:  # zipfile, zlib, json and NumPy have a dozen kinds of error between them
        raise _damaged("it is cut short, or some of its bytes have changed") from None


def _damaged(cause: str) -> InputError:
    return InputError(
        f"This saved run is damaged: {cause}. Copy it again from its source, or save it afresh."
    )


def _read_record(archive: ZipFile) -> Record:
    if "run.json" not in archive.namelist():
        raise InputError(FOREIGN)
    with _open_member(archive, "run.json", MAX_RECORD_BYTES) as member:
        fields = json.loads(member.read(MAX_RECORD_BYTES))
    if not isinstance(fields, dict) or fields.pop("format", None) != FORMAT:
        raise InputError(FOREIGN)
    if not isinstance(version := fields.pop("version", None), int) or version < 1:
        raise _damaged("it does not say its version")
    if version > VERSION:
        raise InputError(
            f"This run was saved by a newer Errorscape, in version {quoted(version)} of the format, "
            f"and this one reads version {VERSION}. Upgrade Errorscape to open it."
        )
    try:
        return validated(Record, fields)
    except InputError as error:
        raise _damaged(f"run.json cannot be used ({str(error).removesuffix('.')})") from None


def _with_weights(record: Record, archive: ZipFile) -> Trained:
    network = record.recipe.network
    snapshots = [Snapshot(step, _read_weights(archive, step, network)) for step in record.snapshot_steps]
    if not record.scored:
        return Trained(**record.run_fields(), snapshots=snapshots, weights=None, test=None)
    # The test answers follow from the weights, so a file need not hold them, and cannot overstate them.
    weights = jax.device_put(snapshots[-1].weights)
    test = compile_examiner(network)(weights, load_digits("test"))
    if not (test.finite and all(np.isfinite(flattened(layers)).all() for _, layers in snapshots)):
        raise _damaged("its weights overflow")
    return Trained(**record.run_fields(), snapshots=snapshots, weights=weights, test=test)


def _read_weights(archive: ZipFile, step: int, network: Network) -> Weights:
    name, count = _weights_name(step), network.weight_count
    with _open_member(archive, name, NUMBER.itemsize * count + MAX_HEADER_BYTES) as member:
        if npy.read_magic(member) != (1, 0) or npy.read_array_header_1_0(member) != ((count,), False, NUMBER):
            raise _damaged(f"{name} does not hold the {count:,} float32 numbers that its network needs")
        # Asking for one byte more reaches the member's end, where zipfile tests its checksum.
        point = np.frombuffer(member.read(NUMBER.itemsize * count + 1), NUMBER).reshape(count)
    return as_layers(point, network.weight_shapes)


def _weights_name(step: int) -> str:
    return f"weights-{step}.npy"


def _open_member(archive: ZipFile, name: str, most_bytes: int) -> IO[bytes]:
    if name not in archive.namelist():
        raise _damaged(f"{name} is missing from it")
    entry = archive.getinfo(name)
    if entry.file_size > most_bytes:
        raise _damaged(f"{name} would unpack to {entry.file_size:,} bytes, and can need only {most_bytes:,}")
    # zipfile puts no bound on what one piece of bzip2 or LZMA unpacks to.
    if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise _damaged(f"{name} is packed by a method that Errorscape does not use")
    return archive.open(entry)
