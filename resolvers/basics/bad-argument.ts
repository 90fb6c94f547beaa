import { ContrailError } from '../../src/model/contrail-error.js';

/** `name` is the path to the value, such as `filter.area.box.north`; `problem` completes the sentence. */
export function badArgument(name: string, problem: string): ContrailError {
  return new ContrailError('BAD_USER_INPUT', `Argument "${name}" ${problem}.`);
}
