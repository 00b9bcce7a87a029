"""How long a sheet of 5,000 shapes takes to read, and to check for its table."""

import re
from io import BytesIO
from itertools import cycle, islice
from time import process_time

from explorer.formats.data_frames import csv_bytes, data_frame
from explorer.formats.files.opening import open_files
from explorer.formats.overview.rows import rows_of
from explorer.formats.overview.table import rows_frame
from explorer.formats.sheets.shapes import TEMPLATE_ROWS

ROWS = 5000


def main() -> None:
    header, *examples = TEMPLATE_ROWS
    # Each row gets sizes of its own, so that no cache serves it.
    rows = [
        [re.sub(r"768|4096|(?<=, )(64|96)", str(8 * number), str(cell)) if cell else cell for cell in row]
        for number, row in enumerate(islice(cycle(examples), ROWS), start=1)
    ]
    sheet = BytesIO(csv_bytes(data_frame([header, *rows])))
    started = process_time()
    opened = open_files([("sheet", sheet)])
    read = process_time()
    table = rows_frame(rows_of(opened))
    print(f"{len(table):,} distinct rows: {read - started:.1f} s to read, {process_time() - read:.1f} s to check")


if __name__ == "__main__":
    main()
