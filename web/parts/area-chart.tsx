import type { ReactNode } from 'react';
import { amount, timeOfDay } from './format';

interface Props {
  label: string;
  unit: string;
  points: { time: string; value: number }[];
  markedTime?: string;
}

/** Values over time. The drawing is 100 by 100, and stretches to its box. */
export function AreaChart({ label, unit, points, markedTime }: Props): ReactNode {
  if (points.length < 2) return null;
  const [first, last] = [points[0].time, points[points.length - 1].time];
  const top = points.reduce((most, { value }) => Math.max(most, value), 0);
  const x = (time: string): number =>
    (100 * (Date.parse(time) - Date.parse(first))) / (Date.parse(last) - Date.parse(first) || 1);
  const line = points
    .map(({ time, value }) => `${x(time).toFixed(2)},${(100 - (96 * value) / (top || 1)).toFixed(1)}`)
    .join(' ');
  return (
    <figure className="chart">
      <svg viewBox="0 0 100 100" preserveAspectRatio="none" role="img" aria-label={label}>
        <polygon points={`0,100 ${line} 100,100`} />
        <polyline points={line} />
        {markedTime && <line x1={x(markedTime)} x2={x(markedTime)} y1={0} y2={100} />}
      </svg>
      <figcaption>
        <span>{timeOfDay(first)}</span>
        <span>
          {label}, up to {amount(top, unit)}
        </span>
        <span>{timeOfDay(last)}</span>
      </figcaption>
    </figure>
  );
}
