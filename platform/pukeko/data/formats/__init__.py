"""The built-in file formats, declared through the same hooks as any plugin's."""

from pukeko.core.declarations import Declaration
from pukeko.core.hooks import hookimpl


def _format(name: str, target: str, summary: str, endings: str) -> Declaration:
    return Declaration(name, f"{__name__}.{target}", summary, aliases=endings.split())


@hookimpl
def pukeko_readers() -> list[Declaration]:
    return [
        _format("csv", "csv_reader:read", "Text with any separator.", ".csv .tsv .tab .txt"),
        _format("arff", "arff_reader:read", "Weka's format, dense or sparse.", ".arff"),
        _format("parquet", "columnar:read_parquet", "Apache Parquet.", ".parquet .pq"),
        _format("feather", "columnar:read_feather", "Feather, or Arrow IPC.", ".feather .arrow"),
        _format("spss", "spss:read", "SPSS data, with its labels.", ".sav .zsav"),
        _format("excel", "workbooks:read", "A workbook's sheet.", ".xlsx .xlsm .xlsb .xls .ods"),
        _format("json", "json_lines:read", "An object for each row.", ".jsonl .ndjson .json"),
        _format("sqlite", "sqlite:read", "A table or a query.", ".sqlite .sqlite3 .db"),
    ]


@hookimpl
def pukeko_writers() -> list[Declaration]:
    return [
        _format("csv", "text_writers:write_csv", "Comma-separated text.", ".csv .txt"),
        _format("tsv", "text_writers:write_tsv", "Tab-separated text.", ".tsv .tab"),
        _format("arff", "text_writers:write_arff", "Weka's format.", ".arff"),
        _format("excel", "workbooks:write", "An Excel workbook.", ".xlsx"),
        _format("parquet", "columnar:write_parquet", "Apache Parquet.", ".parquet .pq"),
        _format("feather", "columnar:write_feather", "Feather, or Arrow IPC.", ".feather .arrow"),
    ]
