import type { ErrorLike } from '@apollo/client';
import type { ReactNode } from 'react';
import { credentials, signIn, signOut } from '../api/credentials';
import { firstError } from '../api/first-error';

/** An error as the server words it, with a way to sign in if that would help. */
export function Problem({ error }: { error: ErrorLike }): ReactNode {
  const first = firstError(error);
  const lacksAccess = ['UNAUTHENTICATED', 'FORBIDDEN'].includes(String(first?.code));
  return (
    <div className="notice problem" role="alert">
      <strong>{lacksAccess ? 'No access' : 'This could not be loaded'}</strong>
      <p>{first ? withCode(first.message) : 'The server does not answer.'}</p>
      {lacksAccess && (
        <form
          className="row"
          onSubmit={(event) => {
            event.preventDefault();
            signIn(String(new FormData(event.currentTarget).get('token')));
          }}
        >
          <input name="token" type="password" placeholder="Token" aria-label="Token" required />
          <button>Sign in</button>
          {credentials.authorization && (
            <button type="button" onClick={signOut}>
              Sign out
            </button>
          )}
        </form>
      )}
    </div>
  );
}

/** The server puts commands and names in backticks. */
function withCode(message: string): ReactNode {
  return message.split('`').map((part, at) => (at % 2 ? <code key={at}>{part}</code> : part));
}
