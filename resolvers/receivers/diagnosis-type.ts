import { Field, ObjectType } from 'type-graphql';
import type { Diagnosis, DiagnosisCode } from '../../src/model/receivers/diagnoses/diagnose.js';
import { defineEnum } from '../basics/define-enum.js';

const DiagnosisCodeEnum = defineEnum<DiagnosisCode>('DiagnosisCode', "A fault in a receiver's set-up.", {
  CLOCK_OFF: "Its clock is over 2 s from other receivers', or from the server's.",
  NO_LOCATION: 'It declares no location, or 0,0.',
  WRONG_LOCATION: 'What it hears is out of earshot of the location that it declares.',
  SHARED_ID: 'Two sites send under its id.',
  PLACEHOLDER_ID: 'Its id is a default or an unfilled template.',
  MANY_REJECTS: 'Over 5% of its lines are rejected.',
});

@ObjectType('Diagnosis', { description: 'Something that is wrong with a receiver.' })
export class DiagnosisType implements Diagnosis {
  @Field(() => DiagnosisCodeEnum, { description: 'The kind of fault.' })
  code!: DiagnosisCode;

  @Field(() => String, { description: 'What was seen, and what its operator should do.' })
  detail!: string;
}
