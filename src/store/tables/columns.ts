import { type FieldType, MESSAGE_FIELDS } from '../../model/message-fields.js';
import type { Message } from '../../model/message.js';
import type { Condition, Dimension, Input, Metric, Table } from './table.js';

export const TIME_COLUMN = '__time';

export interface Column {
  name: string;
  type: FieldType;
  /** The fields of a message that decide its value. `MESSAGE_FIELDS` leads from each on to the raw record. */
  fields: (keyof Message)[];
}

export function columnsOf(table: Table): Column[] {
  const time: Dimension = { name: TIME_COLUMN, input: 'timeMs' };
  return [time, ...table.dimensions, ...table.metrics].map((column) => {
    const input = 'input' in column ? column.input : null;
    const conditions = [table.only, 'only' in column ? column.only : null];
    const inputs = input === null ? [] : typeof input === 'string' ? [input] : input.fields;
    const fields = [...inputs, ...conditions.flatMap((condition) => condition?.field ?? [])];
    return { name: column.name, type: input === null ? 'long' : typeOf(input), fields: [...new Set(fields)] };
  });
}

export function typeOf(input: Input): FieldType {
  return typeof input === 'string' ? MESSAGE_FIELDS[input].type : input.type;
}

/** The column of the message table that holds a field. */
export function columnName(field: keyof Message): string {
  return field === 'timeMs' ? TIME_COLUMN : MESSAGE_FIELDS[field].name;
}

/** Fields as dimensions, under the names that they have in the message table. */
export function dimensions(...fields: (keyof Message)[]): Dimension[] {
  return fields.map((field) => ({ name: columnName(field), input: field }));
}

export function bounds(minName: string, maxName: string, input: Input, only?: Condition): Metric[] {
  return [
    { name: minName, aggregate: 'min', input, only },
    { name: maxName, aggregate: 'max', input, only },
  ];
}
