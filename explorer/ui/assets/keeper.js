// Keeps the store in the tab's own storage, writes the address, and tells the server what Streamlit does not.

const MAX_UNSENT = 200_000; // A pasted file must not crowd out the documents.
const storageName = (part) => `cann-explorer 1 ${part}`;
const keeper = (window.keeper ??= { written: {}, locked: [], unsent: JSON.parse(read("unsent") || "{}") });

function read(part) {
  try {
    return sessionStorage.getItem(storageName(part)) ?? "";
  } catch {
    return "";
  }
}

// Returns whether the text is kept.
function write(part, text) {
  if (keeper.written[part] === text) return true;
  keeper.written[part] = text;
  try {
    sessionStorage.removeItem(storageName(part)); // If the new text does not fit, the old one must not pass for it.
    sessionStorage.setItem(storageName(part), text);
    return true;
  } catch {
    return false;
  }
}

// The address, with the name of what this entry of the tab's history has shown. A link from elsewhere has none.
function returningQuery() {
  const query = new URLSearchParams(location.search);
  if (history.state?.shown) query.set("document", history.state.shown);
  return `?${query}`;
}

function fieldKey(element) {
  const holder = element?.closest?.(".stTextInput, .stTextArea")?.closest(".stElementContainer");
  return holder?.className.match(/st-key-(\S+)/)?.[1];
}

function setUnsent(unsent) {
  keeper.unsent = unsent;
  write("unsent", JSON.stringify(unsent));
}

// Streamlit commits a text at each pause too, so only the browser knows when an edit is finished.
function finishTyping({ type, key, target, isComposing }) {
  const isEnter = key === "Enter" && !isComposing && target.tagName === "INPUT";
  if (target !== keeper.typingIn || (type === "keydown" && !isEnter)) return;
  keeper.typingIn = null;
  keeper.send("finished", { at: Date.now() });
}

// Streamlit unlocks the fields as soon as it connects again. But a new server knows nothing of this page, and removes
// them while it restores the store, so keys would be lost. They stay locked until the server has answered.
function greetServer() {
  for (const field of document.querySelectorAll(".stElementContainer :is(input, textarea):enabled")) {
    field.disabled = true;
    keeper.locked.push(field);
  }
  keeper.send("finished", { at: Date.now() });
}

function listen() {
  document.addEventListener("input", ({ target }) => {
    const key = fieldKey(target);
    if (!key || target.value.length > MAX_UNSENT) return;
    keeper.typingIn = target.tagName === "INPUT" ? target : null;
    setUnsent({ ...keeper.unsent, [key]: target.value });
  });
  for (const type of ["keydown", "focusout"]) document.addEventListener(type, finishTyping, { capture: true });
  // Before Streamlit reads the address. Chromium calls a window's listeners as they were added, capturing or not.
  const nameShown = () => history.state?.shown && history.replaceState(history.state, "", returningQuery());
  addEventListener("popstate", nameShown, { capture: true });
  window.navigation?.addEventListener("currententrychange", (event) => event.navigationType === "traverse" && nameShown());
  const app = document.querySelector("[data-test-connection-state]");
  const greet = () => app.dataset.testConnectionState === "CONNECTED" && greetServer();
  new MutationObserver(greet).observe(app, { attributeFilter: ["data-test-connection-state"] });
}

function run({ asks, parts, receipt, address, turn }, { setTriggerValue }) {
  if (!keeper.send) listen();
  const isNewTurn = turn !== keeper.turn;
  Object.assign(keeper, { send: setTriggerValue, turn, isAsked: Boolean(asks || receipt) });
  if (asks) {
    if (!isNewTurn) return;
    const kept = Object.fromEntries(asks.map((part) => [part, read(part)]));
    return setTriggerValue("found", { parts: kept, unsent: keeper.unsent, query: returningQuery() });
  }
  if (isNewTurn) for (const field of keeper.locked.splice(0)) field.disabled = false;
  if (Object.entries(parts).filter(([part, text]) => !write(part, text)).length) setTriggerValue("refused", { parts: 1 });
  if (receipt) setTriggerValue("got", { receipt });
  const typing = fieldKey(document.activeElement);
  setUnsent(typing in keeper.unsent ? { [typing]: keeper.unsent[typing] } : {});
  // `st.query_params` would add a history entry for every edit.
  const [query, shown] = address ?? [];
  if (address && (query !== location.search || shown !== history.state?.shown)) history.replaceState({ shown }, "", query);
}
