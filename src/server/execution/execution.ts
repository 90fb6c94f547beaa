import type { ResponsePath } from 'graphql';
import type { Context } from '../../../resolvers/context.js';
import type { AircraftState } from '../../model/report.js';
import { LIMITS } from '../limits.js';
import { FieldErrors } from './field-errors.js';
import { leafText } from './leaf-text.js';
import { Pacer, type Scheduler } from './pacing.js';
import type { ObjectShape, PlannedField, Shape } from './plan.js';
import type { SharedTexts, Shelf } from './shared-texts.js';
import { isPromise, type ObjectText, type Settled, settledText, type Text } from './text.js';

/** What an error counts for against the limit on an answer's size: it costs far more than its text. */
const ERROR_CHARACTERS = 1000;
/** An item's text is a tree of small strings, which the collector would copy over and over. So many are joined into one. */
const JOINED_ITEMS = 64;

/**
 * One run of a plan. It follows the specification's "Executing Selection Sets" step for step with graphql-js, but
 * writes JSON text where that builds objects, so that text already written for another caller can take its place.
 */
export class Execution {
  readonly errors = new FieldErrors();
  readonly pacer: Pacer;
  #characters = 0;

  constructor(
    private readonly context: Context,
    private readonly shared: SharedTexts,
    scheduler: Scheduler,
  ) {
    this.pacer = new Pacer(scheduler, () => this.#characters);
  }

  /** Too large, or stopped by the scheduler. From then on no resolver is called, and the text is of no use. */
  get isStopped(): boolean {
    const size = this.#characters + this.errors.raisedCount * ERROR_CHARACTERS;
    return size > LIMITS.answerCharacters || this.pacer.failure !== undefined;
  }

  fields(fields: readonly PlannedField[], source: unknown, path: ResponsePath | undefined): ObjectText {
    if (fields.length === 0 || this.isStopped) return '{}';
    let text = '';
    let earlier: Text[] | undefined;
    try {
      for (const field of fields) {
        const value = this.#field(field, source, path);
        this.#characters += field.prefix.length;
        text += field.prefix;
        if (typeof value === 'string') text += value;
        else {
          (earlier ??= []).push(text, value);
          text = '';
        }
      }
    } catch (error) {
      if (!earlier) throw error;
      return joined(earlier, text).finally(() => {
        throw error;
      });
    }
    return earlier ? joined(earlier, text) : `${text}}`;
  }

  /** A mutation's fields, each after the one before has ended. */
  fieldsInTurn(fields: readonly PlannedField[]): ObjectText {
    let text: ObjectText = fields.length === 0 ? '{}' : '';
    for (const field of fields) {
      const end = field === fields.at(-1) ? '}' : '';
      const add = (sofar: string): ObjectText => {
        const value = this.#field(field, undefined, undefined);
        const append = (settled: Settled): string => sofar + field.prefix + settledText(settled) + end;
        return typeof value === 'string' ? append(value) : value.then(append);
      };
      text = typeof text === 'string' ? add(text) : text.then(add);
    }
    return text;
  }

  #field(field: PlannedField, source: unknown, path: ResponsePath | undefined): Text {
    if (this.isStopped) return 'null';
    // A root field can search the whole live state, so each one polls the scheduler.
    if (!path && this.pacer.poll(Infinity)) return this.pacer.defer(() => this.#field(field, source, path));
    let value: unknown;
    try {
      value = field.argumentError ?? field.resolve(source, field.args, this.context, field.info);
    } catch (error) {
      return this.errors.take(error, field, below(path, field.key), field.shape.nullable);
    }
    return this.#place(field, field.shape, value, path, field.key);
  }

  /** A field's value or a list's item: where an error stops, if null is allowed. */
  #place(field: PlannedField, shape: Shape, value: unknown, parent: ResponsePath | undefined, key: Key): Text {
    const path = below(parent, key);
    try {
      const text: Text = isPromise(value)
        ? value.then((resolved) => this.#value(field, shape, resolved, path))
        : this.#value(field, shape, value, path);
      if (typeof text === 'string') return text;
      this.pacer.promiseCount++;
      return text.then(undefined, (error) => this.errors.take(error, field, path, shape.nullable));
    } catch (error) {
      return this.errors.take(error, field, path, shape.nullable);
    }
  }

  #value(field: PlannedField, shape: Shape, value: unknown, path: ResponsePath): Text {
    if (value == null) {
      if (shape.nullable) return this.#counted('null');
      throw new Error(`Cannot return null for non-nullable field ${field.info.parentType}.${field.info.fieldName}.`);
    }
    if (typeof value === 'object' && value instanceof Error) throw value;
    if (shape.kind === 'leaf') return this.#counted(leafText(shape.type, value));
    if (shape.kind === 'list') {
      const values = [...(value as Iterable<unknown>)];
      this.pacer.poll(values.length);
      return this.#list(field, shape.item, values, path);
    }
    if (this.pacer.poll(shape.fields.length)) {
      return this.pacer.defer(() => this.#value(field, shape, value, path));
    }
    const shelf = this.#shelfOf(shape);
    return shelf ? this.#share(shelf, shape, value as AircraftState, path) : this.fields(shape.fields, value, path);
  }

  #list(field: PlannedField, item: Shape, values: readonly unknown[], path: ResponsePath): Text {
    const texts = this.#items(field, item, values, 0, path);
    return isPromise(texts) ? texts : settledText(texts);
  }

  /** The texts of the items from `startIndex` on. One text can hold several consecutive items. */
  #items(
    field: PlannedField,
    item: Shape,
    values: readonly unknown[],
    startIndex: number,
    path: ResponsePath,
  ): readonly Settled[] | Promise<readonly Settled[]> {
    const texts: Text[] = [];
    let looseCount = 0;
    const shelved = this.#shelfOf(item)?.getEach(values as readonly AircraftState[]);
    let waits = false;
    try {
      for (let index = startIndex; index < values.length; index++) {
        const value = values[index];
        if (this.isStopped && !isPromise(value)) continue;
        if (this.pacer.isPaused) {
          // A value that rejects before its turn must not count as unhandled.
          if (startIndex === 0) void Promise.allSettled(values.filter(isPromise));
          const rest = this.pacer.defer(() => this.#items(field, item, values, index, path));
          return Promise.all([Promise.all(texts), rest]).then(([head, tail]) => [...head, ...tail]);
        }
        let text = this.#place(field, item, value, path, index);
        waits ||= typeof text !== 'string';
        if (shelved && !waits) {
          let run = '';
          while (index + 1 < values.length && shelved[index + 1]) run += shelved[++index];
          text += this.#counted(run);
        }
        texts.push(text);
        if (!shelved && !waits && ++looseCount === JOINED_ITEMS) {
          texts.push(texts.splice(-looseCount).join());
          looseCount = 0;
        }
      }
    } catch (error) {
      // Nobody awaits the other items now, and an unhandled rejection would end the process.
      void Promise.allSettled([...texts, ...values]);
      throw error;
    }
    return waits ? Promise.all(texts) : (texts as string[]);
  }

  /** Text with an error in it is never shared: each caller's errors have their own paths and locations. */
  #share(shelf: Shelf, shape: ObjectShape, source: AircraftState, path: ResponsePath): Text {
    const found = shelf.get(source);
    if (found) return this.#counted(found.slice(1));

    const raisedBefore = this.errors.raisedCount;
    const keep = (text: string): void => {
      if (this.errors.raisedCount === raisedBefore && !this.isStopped) this.shared.keep(shelf, source, text);
    };
    const text = this.fields(shape.fields, source, path);
    if (typeof text === 'string') keep(text);
    else text.then(keep, () => {});
    return text;
  }

  #shelfOf(shape: Shape): Shelf | null {
    return shape.kind === 'object' && shape.sharingKey !== null ? this.shared.shelf(shape.sharingKey) : null;
  }

  #counted(text: string): string {
    this.#characters += text.length;
    return this.isStopped ? 'null' : text;
  }
}

type Key = ResponsePath['key'];

function below(prev: ResponsePath | undefined, key: Key): ResponsePath {
  return { prev, key, typename: undefined };
}

function joined(earlier: readonly Text[], rest: string): Promise<string> {
  return Promise.all(earlier).then((parts) =>
    parts.length > JOINED_ITEMS
      ? [...parts.map(settledText), rest, '}'].join('')
      : `${parts.reduce<string>((text, part) => text + settledText(part), '')}${rest}}`,
  );
}
