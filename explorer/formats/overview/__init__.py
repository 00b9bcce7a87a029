"""The table of many cases: from opened files to rows, and rows as a DataFrame, CSV or JSON."""
