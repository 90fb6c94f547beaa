/** What a map, a label layer, a table, a detail pane and an alarm might ask of a state. Each has `latitude`. */
export const SELECTIONS = [
  'id address callsign latitude longitude altitudeFt groundSpeedKt trackDeg verticalRateFpm onGround',
  'id latitude longitude trackDeg altitudeFt',
  '__typename id callsign latitude longitude altitudeFt groundSpeedKt lastSeen',
  'id address callsign squawk latitude longitude altitudeFt groundSpeedKt trackDeg verticalRateFpm emergency lastSeen',
  'address squawk emergency latitude longitude',
];
