import { useQuery } from '@apollo/client/react';
import { type ReactNode, useState } from 'react';
import { polled } from '../api/polled';
import { LedgerDocument, PipelineDocument } from '../generated/graphql';
import { Figures } from '../parts/figures';
import { amount, HOUR_MS, iso, words } from '../parts/format';
import { Pending } from '../parts/pending';
import { LineageDiagram } from './lineage-diagram';

const REFRESH_MS = 5000;

export function PipelinePanel(): ReactNode {
  const { data, error } = useQuery(PipelineDocument, polled(REFRESH_MS));
  if (!data?.lineage) return <Pending error={error} />;

  const { transform, supervisors } = data.pipeline;
  const notes = new Map(
    supervisors?.map(({ id, state, lagRecords }) => [
      `${id} supervisor`,
      `${state.toLowerCase()}, lag ${amount(lagRecords)}`,
    ]),
  );
  if (transform)
    notes.set('transform', `${transform.paused ? 'paused' : 'running'}, lag ${amount(transform.lagRecords)}`);
  return (
    <>
      <LedgerCard />
      <h2>Lineage</h2>
      <LineageDiagram graph={data.lineage} notes={notes} />
    </>
  );
}

function lastHour(): { from: string; to: string } {
  return { from: iso(Date.now() - HOUR_MS), to: iso(Date.now()) };
}

function LedgerCard(): ReactNode {
  const [recorded, setRecorded] = useState(lastHour);
  const { data, error } = useQuery(LedgerDocument, { variables: { recorded }, fetchPolicy: 'no-cache' });
  const ledger = data?.ledger;
  return (
    <article className="card">
      <header className="row">
        <b>The last hour's ledger</b>
        {ledger && (
          <span className={`tag ${ledger.outcome === 'BALANCED' ? 'good' : 'bad'}`}>{words(ledger.outcome)}</span>
        )}
        <button onClick={() => setRecorded(lastHour)}>Check</button>
      </header>
      {!ledger ? (
        <Pending error={error} />
      ) : (
        <>
          <Figures
            values={{
              Raw: amount(ledger.raw),
              Accepted: amount(ledger.accepted),
              Rejected: amount(ledger.rejected),
              Ignored: amount(ledger.ignored),
              'In transit': amount(ledger.inTransit),
            }}
          />
          {ledger.reason && <p className="diagnosis">{ledger.reason}</p>}
          {(['missing', 'doubled'] as const).flatMap((fault) =>
            ledger[fault].map(({ partition, firstOffset, lastOffset }) => (
              <code key={`${fault} ${partition} ${firstOffset}`}>
                {fault}: partition {partition}, offsets {firstOffset} to {lastOffset}
              </code>
            )),
          )}
        </>
      )}
    </article>
  );
}
