"""The floor for a redraw: one field and one tiny chart."""

import plotly.graph_objects as go
import streamlit as st

height = st.text_input("Height", "1")
st.plotly_chart(go.Figure(go.Bar(y=[int(height), 2, 3])))
