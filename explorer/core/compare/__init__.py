"""Two cases side by side, and many in a table, whatever their kinds."""
