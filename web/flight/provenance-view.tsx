import { useLazyQuery, useQuery } from '@apollo/client/react';
import { type ReactNode, useDeferredValue } from 'react';
import { type LineFragment, ProvenanceDocument, VerifyDocument } from '../generated/graphql';
import { amount, words } from '../parts/format';
import { Pending } from '../parts/pending';
import { Problem } from '../parts/problem';

/** The other outcomes prove nothing either way. */
const TONES: Record<string, string> = { MATCHES: 'good', DIFFERS: 'bad' };

/** The raw lines behind a position: each reception of it, and the line that supplied each other field. */
export function ProvenanceView({ position }: { position: string }): ReactNode {
  const deferredPosition = useDeferredValue(position);
  const { data, error } = useQuery(ProvenanceDocument, {
    variables: { position: deferredPosition },
    fetchPolicy: 'no-cache',
  });
  // Until the deferred render, `data` holds the lines of the position that was picked before.
  if (deferredPosition !== position) return <Pending />;
  if (!data) return <Pending error={error} />;
  if (!data.position?.provenance) return <p className="notice">The store does not have this position yet.</p>;

  const { receptions, fields } = data.position.provenance;
  const others = new Map(fields.map(({ message }) => [message.id, message]));
  for (const { id } of receptions) others.delete(id);
  const lineOf = (message: LineFragment): ReactNode => {
    const supplied = fields.filter((source) => source.message.id === message.id).map(({ field }) => words(field));
    return <Line key={message.id} message={message} supplied={supplied} />;
  };
  return (
    <>
      <h2>Receptions</h2>
      {receptions.map(lineOf)}
      {others.size > 0 && <h2>Earlier lines that it draws on</h2>}
      {[...others.values()].map(lineOf)}
    </>
  );
}

function Line({ message, supplied }: { message: LineFragment; supplied: string[] }): ReactNode {
  const [verify, { data, error, loading }] = useLazyQuery(VerifyDocument, {
    fetchPolicy: 'no-cache',
    errorPolicy: 'all',
  });
  const verification = data?.message?.verify;
  const { topic, partition, offset } = message.logPosition;
  return (
    <article className="card">
      <header className="row">
        <b>{message.receiver.id}</b>
        <small>
          {message.time.slice(11, 23)}
          {message.rangeKm != null && ` · ${amount(message.rangeKm, ' km')}`}
        </small>
      </header>
      <code>{message.raw}</code>
      {supplied.length > 0 && <small>Supplied: {supplied.join(', ')}</small>}
      <footer className="row">
        <small>
          {topic}, partition {partition}, offset {offset}
        </small>
        <span role="status">
          {verification && (
            <span className={`tag ${TONES[verification.outcome] ?? ''}`}>{words(verification.outcome)}</span>
          )}
        </span>
        <button disabled={loading} onClick={() => verify({ variables: { message: message.id } })}>
          Verify
        </button>
      </footer>
      {verification?.differences.map((difference) => (
        <code key={difference}>{difference}</code>
      ))}
      {error && <Problem error={error} />}
    </article>
  );
}
