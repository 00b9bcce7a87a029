"""Text that the visitor's own browser keeps, so that it outlasts a reload although the server stores nothing."""

from collections.abc import Callable
from typing import Literal

from explorer.ui.component import mount

MAX_KEPT_LENGTH = 2_000_000  # Browsers give a site about 5 million characters in all.
_SCRIPT = """function run({ storage, name, text }, { parentElement: holder, setTriggerValue }) {
  const answer = (found) => setTriggerValue("found", { text: found ?? "" });
  let found = null;
  try {
    found = window[storage].getItem(name);
    if (text !== null && text !== found && text !== holder.written) {
      window[storage].removeItem(name); // If the new text does not fit, the old one must not pass for it.
      window[storage].setItem(name, text);
    }
  } catch {} // The storage is full, or turned off.
  if (text === null && holder.written !== null) answer(found);
  holder.written = text;
  window.onstorage = ({ key }) => key === name && holder.isConnected && answer(window[storage].getItem(name));
}"""


def sync_with_browser(
    storage: Literal["sessionStorage", "localStorage"], name: str, text: str | None, on_found: Callable[[str], None]
) -> None:
    """Keep a text under a name or, given None, ask for the one that is kept.

    `on_found` gets the answer, which is empty if there is none, and any text that another tab keeps later.
    `sessionStorage` lasts as long as its tab, and `localStorage` until it is cleared.
    """
    data = {"storage": storage, "name": f"cann-explorer {name}", "text": text}
    mount("store", _SCRIPT, f"store-{name}", data, {"found": lambda found: on_found(str(found["text"]))})
