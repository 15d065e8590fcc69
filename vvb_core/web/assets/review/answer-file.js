// The small file in which answers travel to the organiser, or to another browser.
// The server's answer_files.py reads the same format.
import { h } from "./dom.js";

const FORMAT = "vvb-answers";
const VERSION = 1;
const MOST_BYTES = 50_000_000;

export function saveAnswerFile({ reviewer, seat, start, entries }) {
  const file = {
    format: FORMAT,
    version: VERSION,
    reviewer,
    seat,
    start,
    entries: entries.map(({ id, question, answer, text, replaces, elapsed_ms, order }) => ({
      id,
      question,
      answer,
      text,
      replaces,
      elapsed_ms,
      at: order,
    })),
  };
  const content = JSON.stringify({ ...file, checksum: checksum(file) });
  const href = URL.createObjectURL(new Blob([content], { type: "application/json" }));
  h("a", { href, download: `answers-${seat ?? reviewer}.json` }).click();
}

/** What `saveAnswerFile` was given. Null if this is no such file, or it has been changed. */
export async function readAnswerFile(blob) {
  try {
    const file = blob.size <= MOST_BYTES && JSON.parse(await blob.text());
    if (file.format !== FORMAT || file.version !== VERSION || file.checksum !== checksum(file)) return null;
    return { ...file, entries: file.entries.map((entry) => ({ ...entry, order: entry.at })) };
  } catch {
    return null;
  }
}

/** CRC-32 of the values, so that a program that only lays the file out anew does no harm. */
function checksum({ reviewer, start, entries }) {
  const values = [
    reviewer,
    start && [start.at, start.consented, start.region, start.group],
    entries.map((each) => [each.id, each.question, each.answer, each.text, each.replaces, each.elapsed_ms, each.at]),
  ];
  let crc = ~0;
  for (const byte of new TextEncoder().encode(JSON.stringify(values))) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc >>> 0;
}
