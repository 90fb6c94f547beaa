export const DUBLIN = [53.4213, -6.2701];
export const SHANNON = [52.702, -8.9248];
export const CORK = [51.8413, -8.4911];
export const GROUND = null;

const STEP_MS = 10_000;

/** Writes the SBS lines of made-up flights on one day. Times are `HH:MM` or `HH:MM:SS`, and may run past 24:00. */
export function scenarioOn(date) {
  const timeMs = (time) => {
    const [hours, minutes, seconds = 0] = time.split(':').map(Number);
    return Date.parse(date) + ((hours * 60 + minutes) * 60 + seconds) * 1000;
  };
  const at = (time) => new Date(timeMs(time)).toISOString();

  function line(address, atMs, type, fields) {
    const stamp = new Date(atMs).toISOString().slice(0, -1).replaceAll('-', '/').replace('T', ',');
    return `MSG,${type},1,1,${address},1,${stamp},${stamp},${fields}`;
  }

  /**
   * A position and the callsign every ten seconds along `[time, [latitude, longitude] or null, feet or GROUND]` points.
   * A stretch is on the ground if both of its ends are.
   */
  function fly(address, callsign, ...points) {
    const lines = [];
    for (let index = 1; index < points.length; index++) {
      const [[from, start, startFt], [to, end, endFt]] = [points[index - 1], points[index]];
      const lastMs = timeMs(to) - (index === points.length - 1 ? 0 : 1);
      for (let atMs = timeMs(from); atMs <= lastMs; atMs += STEP_MS) {
        const between = (a, b) => a + ((b - a) * (atMs - timeMs(from))) / (timeMs(to) - timeMs(from));
        const place = start ? start.map((degrees, axis) => between(degrees, end[axis]).toFixed(5)).join() : ',';
        const feet = Math.round(between(startFt ?? 200, endFt ?? 200));
        if (startFt === GROUND && endFt === GROUND) lines.push(line(address, atMs, 2, `,,10,90,${place},,,,,,-1`));
        else lines.push(line(address, atMs, start ? 3 : 5, `,${feet},,,${place},,,0,,0,0`));
        if (callsign) lines.push(line(address, atMs, 1, `${callsign.padEnd(8)},,,,,,,,,,,`));
      }
    }
    return lines;
  }

  return {
    at,
    fly,
    during: (from, to) => ({ from: at(from), to: at(to) }),
    say: (address, time, type, fields) => line(address, timeMs(time), type, fields),
  };
}

/** The lines in the order of their stamps. */
export function inOrder(lines) {
  const stampOf = (line) => line.split(',', 8).slice(6).join();
  return lines
    .map((line) => [stampOf(line), line])
    .sort(([a], [b]) => (a < b ? -1 : Number(a > b)))
    .map(([, line]) => line);
}
