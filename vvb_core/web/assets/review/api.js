// Requests to the server. A proxy or a Wi-Fi login page may answer instead, so no status proves
// anything: only a body in the server's own form is believed.
const PATIENCE_MS = { least: 5000, most: 60_000 };
const RETRY_MS = 1500;
const patience = new Map();

/** The server itself said no. `reason` names one of the `refused_` or `join_` messages. */
export class Refused extends Error {
  constructor(reason) {
    super(reason);
    this.reason = reason;
  }
}

/**
 * Fetches a whole reply, and gives up on one that stalls. Each `kind` of request learns how long
 * to wait, so that a slow line still gets through.
 */
export async function fetchInTime(kind, url, options) {
  const [allowed, began] = [patience.get(kind) ?? PATIENCE_MS.least, performance.now()];
  try {
    const response = await fetch(url, { ...options, signal: AbortSignal.timeout(allowed) });
    const type = response.headers.get("Content-Type") ?? "";
    return { ok: response.ok, url: response.url, type, body: await response.arrayBuffer() };
  } finally {
    const next = 2 * (performance.now() - began);
    patience.set(kind, Math.min(Math.max(next, PATIENCE_MS.least), PATIENCE_MS.most));
  }
}

/** The reply as JSON. Throws Refused for the server's own no, and anything else if unreached. */
export async function request(url, body) {
  return readReply(await fetchInTime(String(url), url, body && posting(body)));
}

export function posting(body) {
  return { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
}

export function readReply({ ok, body }) {
  const reply = JSON.parse(new TextDecoder().decode(body));
  if (ok) return reply;
  throw reply.vvb_refusal ? new Refused(reply.vvb_refusal) : new Error("Something else answered.");
}

/** Calls `attempt` until it succeeds or the server refuses. `onDelay` hears of each failure. */
export async function persistently(attempt, onDelay) {
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (error instanceof Refused) throw error;
      onDelay?.();
      await pause(RETRY_MS);
    }
  }
}

export function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
