const STATE = 'address callsign latitude longitude altitudeFt groundSpeedKt trackDeg';
const FLIGHT = 'id callsign firstSeen lastSeen origin { icao } destination { icao }';
const MESSAGE = 'id time status raw receiver { id } logPosition { partition offset }';
const TRACED = 'provenance { receptions { raw } fields { field message { raw } } }';

/** What later operations ask about: the longest flight of the newest page, and things that belong to it. */
export async function chooseSubjects(api, during) {
  const range = literal(during);
  const { flights } = await api.query(`{ flights(during: ${range}) { nodes {
    id firstSeen lastSeen aircraft { address }
    lastPosition { id time provenance { receptions { id receiver { id } logPosition { partition } } } }
  } } }`);
  const lengthOf = ({ firstSeen, lastSeen }) => Date.parse(lastSeen) - Date.parse(firstSeen);
  const [flight] = flights.nodes.filter(({ lastPosition }) => lastPosition).sort((a, b) => lengthOf(b) - lengthOf(a));
  return { range, flight, position: flight.lastPosition, message: flight.lastPosition.provenance.receptions[0] };
}

/** A selection for each root field, under a name that starts with that field's. */
export function operations({ range, flight, position, message }, supervisor) {
  const during = `during: ${range}`;
  const address = `address: "${flight.aircraft.address}"`;
  const receiver = `"${message.receiver.id}"`;
  return {
    query: {
      airspace: `airspace { states { ${STATE} } }`,
      'airspace at': `airspace(at: "${position.time}") { states { ${STATE} } }`,
      'airspace at, with flights': `airspace(at: "${position.time}") { states { flight { ${FLIGHT} } } }`,
      aircraft: `aircraft(${address}) { latestFlight { ${FLIGHT} } track(${during}, maxPoints: 500) { geoJson } }`,
      position: `position(id: "${position.id}") { ${STATE} ${TRACED} }`,
      positions: `positions(${during}) { nodes { time ${STATE} } }`,
      'positions with provenance': `positions(${during}) { nodes { ${TRACED} } }`,
      flight: `flight(id: "${flight.id}") { ${FLIGHT} track { positions { time ${STATE} } } }`,
      flights: `flights(${during}) { nodes { ${FLIGHT} } }`,
      airport: `airport(code: "BRU") { arrivals(${during}) { nodes { ${FLIGHT} } } }`,
      traffic: `traffic(${during}, interval: HOUR, by: RECEIVER) { messageCount aircraftCount }`,
      dataRange: 'dataRange { from to }',
      receivers: `receivers { nodes { id firstSeen stats(${during}) { uniqueAircraftCount } range(${during}) { geoJson } } }`,
      receiver: `receiver(id: ${receiver}) { diagnoses(${during}) { code } outages(${during}) { from } overlaps(${during}) { sharedAircraftCount } }`,
      coverage: `coverage(${during}) { areaKm2 geoJson }`,
      message: `message(id: "${message.id}") { ${MESSAGE} position { id } verify { outcome } }`,
      messages: `messages(${during}) { nodes { ${MESSAGE} } }`,
      messagesAt: `messagesAt(partition: ${message.logPosition.partition}, firstOffset: 0, lastOffset: 999) { nodes { ${MESSAGE} } }`,
      ledger: 'ledger { outcome raw }',
      impact: `impact(receiverIds: [${receiver}], ${during}) { messageCount flightCount(soleSource: true) lostCoverage { areaKm2 } }`,
      lineage: 'lineage { edges { from { id } to { id } } }',
      pipeline: 'pipeline { transform { lagRecords } supervisors { state drift } newestStored }',
      operatorActions: 'operatorActions { nodes { action } }',
      caller: 'caller { role }',
    },
    subscription: {
      airspace: `airspace { updated { ${STATE} } }`,
      track: `track(${address}, since: "${flight.firstSeen}") { positions { time latitude longitude } }`,
      events: 'events { kind state { address } }',
      messages: `messages { messages { ${MESSAGE} } }`,
    },
    // The embedded store has no supervisor to suspend or resume.
    mutation: {
      applySupervisors: 'applySupervisors { applied }',
      pauseTransform: 'pauseTransform { paused }',
      resumeTransform: 'resumeTransform { paused }',
      suspendSupervisor: supervisor && `suspendSupervisor(id: "${supervisor}") { state }`,
      resumeSupervisor: supervisor && `resumeSupervisor(id: "${supervisor}") { state }`,
    },
  };
}

function literal({ from, to }) {
  return `{ from: "${from}", to: "${to}" }`;
}
