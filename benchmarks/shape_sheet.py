"""How long a sheet of 5,000 shapes takes to read and to check."""

from io import BytesIO
from itertools import cycle, islice
from time import process_time

from explorer.core.analysis import analyze
from explorer.core.compare.case_summary import CaseSummary
from explorer.formats.data_frames import csv_bytes, data_frame
from explorer.formats.files.opening import open_files
from explorer.formats.sheets.shapes import TEMPLATE_ROWS

ROWS = 5000


def main() -> None:
    header, *examples = TEMPLATE_ROWS
    # Each row gets sizes of its own, so that no cache serves it.
    rows = [
        [str(cell).replace("768", str(8 * number)).replace("4096", str(number)) if cell else cell for cell in row]
        for number, row in enumerate(islice(cycle(examples), ROWS), start=1)
    ]
    sheet = BytesIO(csv_bytes(data_frame([header, *rows])))
    started = process_time()
    cases = open_files([("sheet", sheet)]).cases
    read = process_time()
    outcomes = [CaseSummary.of(analyze(case)) for case in cases]
    print(f"{len(outcomes):,} rows: {read - started:.1f} s to read, {process_time() - read:.1f} s to check")


if __name__ == "__main__":
    main()
