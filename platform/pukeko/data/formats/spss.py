"""SPSS data files, with their labels, measurement levels and user-missing codes."""

import math
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyreadstat

from pukeko.core.errors import DataError, counted
from pukeko.core.monitor import note
from pukeko.data.cells.arrow import cells_of_series
from pukeko.data.labels import label_of
from pukeko.data.reading import Reading, Sheet, Source
from pukeko.data.schema import Codebook

# SPSS calls a new variable nominal until told otherwise, which says little of one with no labels
# and more values than this.
MOST_UNLABELLED = 24


def read(source: Source, reading: Reading) -> Sheet:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "data.sav"
        path.write_bytes(source.content)
        try:
            frame, meta = pyreadstat.read_sav(path, user_missing=True, encoding=reading.encoding)
        except Exception as error:
            raise DataError(f"{source.name} is damaged, or is not an SPSS file: {error}.") from None
    cells, codebooks = [], {}
    for name, series in frame.items():
        ranges = tuple((each["lo"], each["hi"]) for each in meta.missing_ranges.get(name, ()))
        series = _without_missing(series, ranges)
        labels, level = meta.variable_value_labels.get(name, {}), meta.variable_measure.get(name)
        values = _categories(series, labels, level, ranges)
        if values is None:
            cells.append(cells_of_series(name, series))
        else:
            codes = pd.Index(values).get_indexer(series).astype(np.int32)
            words = pa.array(_spelt(values, labels), pa.string())
            cells.append(
                pa.DictionaryArray.from_arrays(codes, words, codes < 0, level == "ordinal")
            )
        title = meta.column_names_to_labels.get(name) or ""
        codebooks[name] = Codebook(title, tuple(values or ()), ranges)
    return Sheet(list(frame.columns), cells, codebooks=codebooks)


def _is_missing(value: Any, ranges: tuple[tuple[Any, Any], ...]) -> bool:
    return any(type(low) is type(value) and low <= value <= high for low, high in ranges)


def _without_missing(series: Any, ranges: tuple[tuple[Any, Any], ...]) -> Any:
    declared = (
        [v for v in series.dropna().unique().tolist() if _is_missing(v, ranges)] if ranges else []
    )
    if declared:
        rows = counted(series.isin(declared).sum(), "row")
        note(f"{series.name!r} has a user-missing code in {rows}, taken as missing.")
    gaps = [*declared, ""] if series.dtype == object else declared
    return series.mask(series.isin(gaps)) if gaps else series


def _categories(
    series: Any, labels: dict[Any, str], level: str | None, ranges: tuple[tuple[Any, Any], ...]
) -> list[Any] | None:
    """The codes of a nominal or ordinal variable, in order; None for any other."""
    holds = pd.api.types.infer_dtype(series)
    if holds not in ("floating", "string") or (level == "scale" and holds == "floating"):
        return None
    labelled = {code for code in labels if code != "" and not _is_missing(code, ranges)}
    if not labelled and level not in ("ordinal", "nominal"):
        return None
    present = set(series.dropna().unique().tolist())
    if level == "ordinal" or (level == "nominal" and holds == "floating"):
        is_categorical = len(present - labelled) <= MOST_UNLABELLED
    else:
        is_categorical = bool(labelled) and (holds == "string" or present <= labelled)
    codes = [code for code in present | labelled if isinstance(code, str) or math.isfinite(code)]
    return sorted(codes) if is_categorical else None


def _spelt(codes: list[Any], labels: dict[Any, str]) -> list[str]:
    """Codes that share a label stay apart."""
    words = [labels.get(code) or label_of(code) for code in codes]
    uses = Counter(words)
    return [f"{w} ({label_of(code)})" if uses[w] > 1 else w for code, w in zip(codes, words)]
