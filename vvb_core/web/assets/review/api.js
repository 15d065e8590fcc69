// Requests to the server. A proxy or a Wi-Fi login page may answer instead, so 200 proves nothing.
const TIMEOUT_MS = 10_000;
const REFUSALS = { 400: "invalid", 403: "revoked", 413: "invalid", 507: "disk" };

export class Refused extends Error {
  constructor(reason) {
    super(reason);
    this.reason = reason;
  }
}

/** The reply as JSON. Throws Refused for the server's own no, and anything else if unreached. */
export async function request(url, body) {
  const posted = body && {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  };
  const response = await fetch(url, posted);
  if (response.status in REFUSALS) throw new Refused(REFUSALS[response.status]);
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  return response.json();
}

export function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
