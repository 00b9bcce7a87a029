"""Reports to plotly figures."""
