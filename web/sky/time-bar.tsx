import { type ReactNode, useEffect, useState } from 'react';
import { HOUR_MS, iso } from '../parts/format';

/** The slider covers this much of the stored time. The date field moves it elsewhere. */
const SPAN_MS = 6 * HOUR_MS;
/** Twenty times as fast as it happened. */
const STEP_MS = 5000;
const FRAME_MS = 250;

interface Props {
  stored: { from: string; to: string };
  at: string | null;
  /** Playing waits for each sky before it asks for the next. */
  isLoading: boolean;
  onChange: (at: string | null) => void;
}

export function TimeBar({ stored, at, isLoading, onChange }: Props): ReactNode {
  const [isPlaying, setPlaying] = useState(false);
  const [chosenMs, setChosenMs] = useState(Infinity);
  const [firstMs, lastMs] = [Date.parse(stored.from), Date.parse(stored.to)];
  const endMs = Math.min(lastMs, Math.max(firstMs, chosenMs) + SPAN_MS / 2);
  const startMs = Math.max(firstMs, endMs - SPAN_MS);
  const atMs = at === null ? lastMs : Date.parse(at);
  const isRunning = isPlaying && atMs < endMs;

  useEffect(() => {
    if (!isRunning || isLoading) return;
    const timer = setTimeout(() => onChange(iso(Math.min(atMs + STEP_MS, endMs))), FRAME_MS);
    return () => clearTimeout(timer);
  }, [isRunning, isLoading, atMs, endMs, onChange]);

  function playOrPause(): void {
    if (atMs >= endMs) onChange(iso(startMs));
    setPlaying(!isRunning);
  }

  function jumpTo(timeMs: number): void {
    if (Number.isNaN(timeMs)) return;
    setChosenMs(timeMs);
    onChange(iso(timeMs));
  }

  function goLive(): void {
    setPlaying(false);
    setChosenMs(Infinity);
    onChange(null);
  }

  return (
    <div className="time-bar row">
      <button onClick={playOrPause}>{isRunning ? 'Pause' : 'Replay'}</button>
      <input
        type="range"
        aria-label="Time"
        aria-valuetext={at ?? 'Now'}
        min={startMs}
        max={endMs}
        step={STEP_MS}
        value={atMs}
        onChange={(event) => onChange(iso(event.target.valueAsNumber))}
      />
      {at !== null && (
        <label className="row">
          <input
            type="datetime-local"
            step={1}
            value={at.slice(0, 19)}
            onChange={(event) => jumpTo(event.target.valueAsNumber)}
          />
          UTC
        </label>
      )}
      <button aria-pressed={at === null} onClick={goLive}>
        Live
      </button>
    </div>
  );
}
