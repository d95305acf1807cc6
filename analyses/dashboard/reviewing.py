"""The page that takes verdicts. It shows no scores, so that they cannot sway the reviewer."""

import streamlit as st

from cogdebias.analyses.dashboard.parts import show_table, warehouse
from cogdebias.core.taxonomy import CATEGORIES
from cogdebias.pipeline import reviews


def review() -> None:
    if waiting := reviews.waiting(warehouse()):
        text_hash, text = waiting[0]
        st.caption(f"{len(waiting):,} to go. Tick what the sentence shows, or nothing if it shows no bias.")
        with st.form(text_hash):
            st.text(text)
            ticked = [name for name in CATEGORIES if st.checkbox(name.replace("_", " "), key=text_hash + name)]
            if st.form_submit_button("Save and go on"):
                reviews.save_verdicts(warehouse(), {text_hash: ticked})
                st.rerun()
    else:
        st.info("No sentence awaits a verdict. `cogdebias review` draws some.")
    st.subheader("Corrected rates")
    st.caption("`cogdebias build` brings in new verdicts.")
    show_table("from corrected_rates where category = 'any'")
