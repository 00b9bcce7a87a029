"""Text that the visitor's browser keeps for all its tabs, until it is cleared."""

from collections.abc import Callable

from explorer.ui.component import mount

_SCRIPT = """function run({ name, text }, { parentElement: holder, setTriggerValue }) {
  const answer = (found) => setTriggerValue("found", { text: found ?? "" });
  let found = null;
  try {
    found = localStorage.getItem(name);
    if (text !== null && text !== found && text !== holder.written) {
      localStorage.removeItem(name); // If the new text does not fit, the old one must not pass for it.
      localStorage.setItem(name, text);
    }
  } catch {} // The storage is full, or turned off.
  if (text === null && holder.written !== null) answer(found);
  holder.written = text;
  window.onstorage = ({ key }) => key === name && holder.isConnected && answer(localStorage.getItem(name));
}"""


def sync_with_browser(name: str, text: str | None, on_found: Callable[[str], None]) -> None:
    """Keep a text under a name or, given None, ask for the one that is kept.

    `on_found` gets the answer, which is empty if there is none, and any text that another tab keeps later.
    """
    data = {"name": f"cann-explorer {name}", "text": text}
    mount("store", _SCRIPT, f"store-{name}", data, {"found": lambda found: on_found(str(found["text"]))})
