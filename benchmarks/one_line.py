"""The least that a Streamlit page can be, as a yardstick for `first_visit.py`."""

import streamlit as st

st.text("One line.")
