export const iso = (timeMs) => new Date(timeMs).toISOString();
export const range = (fromMs, toMs) => ({ from: iso(fromMs), to: iso(toMs) });

/** An SBS line with these values. Its transmission type follows from them. */
export function line(address, timeMs, values) {
  const { callsign, altitudeFt, groundSpeedKt, latitude, longitude, squawk, onGround } = values;
  const type = latitude !== undefined ? (onGround ? 2 : 3) : callsign ? 1 : squawk ? 6 : groundSpeedKt ? 4 : 5;
  const stamp = [iso(timeMs).slice(0, 10).replaceAll('-', '/'), iso(timeMs).slice(11, 23)];
  const place = [latitude?.toFixed(5), longitude?.toFixed(5)];
  const fields = [callsign, altitudeFt, groundSpeedKt, '', ...place, '', squawk, '', '', '', onGround ? -1 : ''];
  return ['MSG', type, 1, 1, address, 1, ...stamp, ...stamp, ...fields].join(',');
}
