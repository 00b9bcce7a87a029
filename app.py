"""The entry point for `streamlit run app.py`, which looks for this very assignment."""

import streamlit as st

from explorer.ui.main import main
from explorer.ui.server import routes

app = st.App(main, routes=routes())
