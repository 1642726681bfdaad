// Talking to inkref. Every address is relative, so a shared link's key goes with each request.

const SILENCE_MS = 12000; // the server sends something every five seconds
const RETRY_MS = 700;

export class Refused extends Error {
  constructor(status, details) {
    super(details.error);
    Object.assign(this, { status, rule: details.rule, canAllow: details.can_allow });
  }
}

export async function request(path, body, method = body === undefined ? "GET" : "POST") {
  const asJson = body !== undefined && !(body instanceof Blob);
  const headers = asJson ? { "Content-Type": "application/json" } : {};
  let response;
  try {
    response = await fetch(`api/${path}`, { method, headers, body: asJson ? JSON.stringify(body) : body });
  } catch {
    throw new Refused(0, { error: "inkref does not answer. Check that it is still running." });
  }
  if (response.ok) return response;
  const fault = { error: "inkref could not do that. Its terminal says why." };
  throw new Refused(response.status, await response.json().catch(() => fault));
}

export const ask = async (...what) => (await request(...what)).json();

export const download = async (path, name, body) => saveAs(await (await request(path, body)).blob(), name);

export function saveAs(blob, name) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/** Each message is the whole state, so connecting again is all that catching up takes. */
export function listen(onMessage, onLost) {
  let socket, timer;
  const connectIn = (ms) => {
    clearTimeout(timer);
    timer = setTimeout(connect, ms);
  };
  function connect() {
    if (socket) Object.assign(socket, { onclose: null, onmessage: null }).close();
    socket = new WebSocket(new URL("api/news", location.href).href.replace(/^http/, "ws"));
    socket.onmessage = ({ data }) => {
      connectIn(SILENCE_MS);
      if (data) onMessage(JSON.parse(data));
    };
    socket.onclose = () => {
      connectIn(RETRY_MS);
      onLost();
    };
    connectIn(SILENCE_MS);
  }
  // A phone that slept may hold a socket that is dead and does not know it.
  document.addEventListener("visibilitychange", () => document.hidden || connect());
  addEventListener("online", connect);
  connect();
}
