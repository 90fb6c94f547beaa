import type { ReactNode } from 'react';

export function Figures({ values }: { values: Record<string, string> }): ReactNode {
  return (
    <dl className="figures">
      {Object.entries(values).map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
