// The text of all fields goes to the server in one message, and Streamlit closes the connection if a message is over
// 25 MB (server.maxWidgetStateSize). So a paste that is too large must be refused here, before it is sent.

const MAX_TEXT_MB = 20; // The rest is for the store, which the tab sends with the fields after a server restart.

function megabytes(text) {
  return new Blob([text]).size / 1e6;
}

function hidePasteRefusal() {
  document.querySelector(".paste-refusal")?.remove();
}

function showPasteRefusal(size) {
  const note = Object.assign(document.createElement("div"), { className: "paste-refusal problem", role: "alert" });
  note.textContent =
    `This text is too large to paste (${size.toFixed(1)} MB). The fields on a page can hold ${MAX_TEXT_MB} MB in total. ` +
    "Save the text as a file, and drop the file on the home page or under “Paste or upload”. Nothing was changed.";
  document.body.append(note);
}

function refuseLargeText(event) {
  const { target } = event;
  const text = event.clipboardData?.getData("text/plain") ?? event.data;
  if (!text || !target.matches("textarea, input")) return;
  hidePasteRefusal();
  const fields = [...document.querySelectorAll("textarea, input")];
  const kept = (field) =>
    field === target ? field.value.slice(0, field.selectionStart) + field.value.slice(field.selectionEnd) : field.value;
  // A single key cannot use up the margin, and is not worth measuring a large text for.
  if (text.length === 1 || megabytes(text + fields.map(kept).join("")) <= MAX_TEXT_MB) return;
  event.preventDefault();
  showPasteRefusal(megabytes(text));
}

// Returns the function that stops it. Dragged text comes with `beforeinput` alone.
function limitPastes() {
  const listening = new AbortController();
  const options = { capture: true, signal: listening.signal };
  for (const type of ["paste", "beforeinput"]) document.addEventListener(type, refuseLargeText, options);
  document.addEventListener("pointerdown", hidePasteRefusal, options);
  return () => listening.abort();
}
