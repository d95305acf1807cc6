"""The script that Streamlit runs."""

import streamlit as st

from cogdebias.analyses.dashboard import comparisons, firms, reviewing
from cogdebias.analyses.dashboard.parts import query, warehouse
from cogdebias.core.errors import CogDeBiasError
from cogdebias.pipeline import PUBLISHED_FILE

st.set_page_config("CogDeBias", layout="wide")
page = st.navigation(
    [
        st.Page(comparisons.sectors, title="Sectors"),
        st.Page(comparisons.trends, title="Trends"),
        st.Page(comparisons.stress, title="Stress"),
        st.Page(comparisons.markets, title="Markets"),
        st.Page(firms.firm, title="Firm"),
        st.Page(firms.watchlist, title="Watchlist"),
        st.Page(firms.reader, title="Reader"),
        st.Page(reviewing.review, title="Review"),
    ]
)
st.header(page.title)
try:
    if (warehouse() / PUBLISHED_FILE).exists() and query("select 1 from sector_bias limit 1").height:
        page.run()
    else:
        st.info("No sentences are published yet. Run `cogdebias run PATH`, then reload this page.")
except CogDeBiasError as error:
    st.text(str(error))
st.sidebar.caption("A flag is wording consistent with a bias, for a person to judge.")
