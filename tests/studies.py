"""The rows of a study, for tests outside tests/study."""

import csv
import io


def rows_of(function, *arguments, **options):
    """What `estimate` or `report` returns, and the CSV rows that it writes."""
    stream = io.StringIO()
    found = function(*arguments, csv=stream, **options)
    return found, list(csv.DictReader(io.StringIO(stream.getvalue())))
