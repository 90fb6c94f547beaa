import { Field, ID, ObjectType } from 'type-graphql';

/** The root is the id alone, so any resolver can link to a receiver. Loaders fetch the rest. */
@ObjectType('Receiver', { description: 'A ground station that sends what it hears.' })
export class ReceiverType {
  @Field(() => ID, { description: 'Its `ClientID` header; `unknown` if it sent none.' })
  id!: string;
}
