"""The classroom in the browser. Only `page` and `server` know of Solara; the rest draws HTML."""
