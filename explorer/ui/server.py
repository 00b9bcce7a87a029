"""The web server: Streamlit's, with plotly's script served from the installed package."""

from importlib.resources import files

import streamlit as st
from starlette.requests import Request
from starlette.responses import FileResponse
from starlette.routing import Route

from explorer.formats.files.opened import Opened
from explorer.formats.files.unpacking import MAX_FILE_BYTES
from explorer.ui.main import main
from explorer.ui.state.session import serve_with

# `streamlit run app.py` takes the same options from .streamlit/config.toml.
OPTIONS = {
    "browser.gatherUsageStats": False,
    "client.allowedOrigins": [],  # No other site may steer the page, and each one listed slows every redraw.
    "client.disableDataExport": True,  # A table's own CSV download would keep a leading `=`.
    "client.showErrorLinks": False,
    "client.toolbarMode": "viewer",
    # Turns the browser's message cache off. With two edits under way, it can drop a message that the second one has
    # already said it holds, and the page dies with "Cached ForwardMsg MISS".
    "global.minCachedMessageSize": 1e12,
    "runner.fastReruns": False,  # Two runs at once would share a store.
    "runner.postScriptGC": False,
    "server.address": "127.0.0.1",
    "server.fileWatcherType": "none",
    "server.maxUploadSize": MAX_FILE_BYTES // 2**20,
    "server.showEmailPrompt": False,
    "theme.baseFontSize": 15,
    "theme.dark.primaryColor": "#5b9bd9",
    "theme.light.primaryColor": "#2b6cb0",
}


def routes() -> list[Route]:
    # Pages ask for the script by a relative address, so it is served under any base path.
    return [Route("/{base:path}plotly.min.js", _plotly_script)]


def run_server(opened: Opened, host: str, port: int | None) -> None:
    serve_with(opened)
    options = OPTIONS | {"server.address": host} | ({"server.port": port} if port else {})
    st.App(main, routes=routes()).run(config=options)


async def _plotly_script(_: Request) -> FileResponse:
    script = files("plotly").joinpath("package_data", "plotly.min.js")
    # Naming an encoding keeps Streamlit from compressing the 5 MB anew for each visitor, which takes most of a second.
    return FileResponse(str(script), headers={"Cache-Control": "max-age=86400", "Content-Encoding": "identity"})
