// Moves the token from the address bar to this tab's session storage, where it outlives a reload.

/** The token, or the empty string. Encoding it lets even a mistyped one travel in a header. */
export function takeToken() {
  const given = encodeURIComponent(location.hash.slice(1));
  history.replaceState(null, '', location.pathname);
  try {
    if (given) sessionStorage.setItem('token', given);
    return sessionStorage.getItem('token') ?? '';
  } catch {
    // A browser that blocks site data has no storage. The token then lasts until a reload.
    return given;
  }
}
