// Chooses the practice: two drawings, on dimensions that this reviewer will be asked about.

/** Images shaped like a plan's. With one dimension, a drawing of each of its ends. */
export function practiceImages({ practice, plan, dimensions }) {
  const drawings = practice[plan.form];
  const [first, last] = [drawings[dimensions[0]], drawings[dimensions.at(-1)]];
  return [first[0], dimensions.length > 1 ? last[0] : last[1]];
}
