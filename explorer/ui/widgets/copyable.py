"""A block of text with a Copy button. `client.disableDataExport` hides Streamlit's own."""

import streamlit as st

from explorer.ui.component import mount

# The clipboard's own API is missing on a server that is reached by plain HTTP.
_COPY = """function run(text, { parentElement }) {
  const button = parentElement.querySelector("button");
  button.textContent = "Copy";
  button.onclick = () => {
    const fill = (event) => { event.clipboardData.setData("text/plain", text); event.preventDefault(); };
    document.addEventListener("copy", fill, { once: true });
    button.textContent = document.execCommand("copy") ? "Copied" : "Select the text to copy it";
  };
}"""


def show_copyable(name: str, text: str, language: str | None = None, *, wraps: bool = True) -> None:
    """`name` is unique on the page."""
    with st.container(key=f"copyable-{name}", horizontal=True, gap="xsmall"):
        st.code(text, language=language, wrap_lines=wraps)
        mount("copy", _COPY, f"copy-{name}", text, html='<button class="copy" type="button">Copy</button>')
