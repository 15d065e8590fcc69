// Time left, from how long this reviewer's own screens have taken.
import { lasting } from "./storage.js";

const LONGEST_ACTIVE_MS = 60_000; // A longer wait is a break.
const SCREENS_TO_JUDGE_BY = 3;

export class Pace {
  constructor(reviewer) {
    this.key = `vvb/pace/${reviewer}`;
    this.spent = lasting.recall(this.key) ?? { ms: 0, screens: 0 };
  }

  add(elapsedMs, answer) {
    this.spent.ms += Math.min(elapsedMs, LONGEST_ACTIVE_MS);
    if (answer !== "confirmed") return;
    this.spent.screens += 1;
    lasting.remember(this.key, this.spent);
  }

  minutesFor(screens) {
    if (this.spent.screens < SCREENS_TO_JUDGE_BY) return undefined;
    return Math.ceil((screens * this.spent.ms) / this.spent.screens / 60_000);
  }
}
