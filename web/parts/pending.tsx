import type { ErrorLike } from '@apollo/client';
import type { ReactNode } from 'react';
import { Problem } from './problem';

/** What stands in for data that has not come. */
export function Pending({ error }: { error?: ErrorLike }): ReactNode {
  return error ? (
    <Problem error={error} />
  ) : (
    <p className="notice" role="status">
      Loading…
    </p>
  );
}
