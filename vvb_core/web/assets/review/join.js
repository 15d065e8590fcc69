// Takes a seat through a study's open link, then goes on to the review screen.
const status = document.querySelector("[role=status]");
const asked = new URLSearchParams(location.search);
const participant = asked.get("PROLIFIC_PID")?.trim() || null;

try {
  const response = await fetch(location.pathname, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ participant, region: asked.get("region") }),
  });
  if (response.ok) location.replace(response.url);
  else status.textContent = (await response.json()).message;
} catch {
  status.textContent = "The server did not give you a place. Reload the page to try again.";
}
