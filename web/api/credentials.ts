const KEY = 'contrail-token';

// The server prints a link that ends in #token=..., which must not stay in the address bar or the history.
const linked = new URLSearchParams(location.hash.slice(1)).get('token');
if (linked) {
  keep(linked);
  history.replaceState(null, '', location.pathname);
}

// Opening such a link in a tab that already shows the page does not load it anew.
addEventListener('hashchange', () => location.hash.startsWith('#token=') && location.reload());

const token = sessionStorage.getItem(KEY);

/** The same object serves as HTTP headers and as a socket's connection parameters. */
export const credentials: Record<string, string> = token ? { authorization: `Bearer ${token}` } : {};

export function signIn(newToken: string): void {
  keep(newToken);
  location.reload();
}

export function signOut(): void {
  sessionStorage.removeItem(KEY);
  location.reload();
}

/** A header cannot hold what a careless copy brings along, such as "…". The server then says that the token is wrong. */
function keep(text: string): void {
  sessionStorage.setItem(KEY, text.trim().replace(/[^!-~]/g, '?'));
}
