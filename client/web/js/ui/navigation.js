// Moves between screens without a page load. A screen is named by the query string alone, so the
// page works under any path that a proxy gives it.

/** @param {string} address such as "?room=K7QF2M" @param {{replace?: boolean}} [how] */
export function go(address, { replace = false } = {}) {
  if (replace) history.replaceState(null, "", address);
  else history.pushState(null, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
}

/** @param {string} code */
export const roomAddress = (code) => `?room=${encodeURIComponent(code)}`;

/** Whether this page is one that people open to follow others, such as their own bot. */
export function pageOnlyLooks() {
  const query = new URLSearchParams(location.search);
  return ["standings", "leaderboard", "watch"].some((page) => query.has(page));
}

/** Makes plain clicks on the page's own links call `go`. */
export function followLinks() {
  document.addEventListener("click", (event) => {
    const link = event.target instanceof Element && event.target.closest("a");
    const plain = !(event.button || event.ctrlKey || event.metaKey || event.shiftKey);
    if (!link || !plain || link.origin !== location.origin) return;
    event.preventDefault();
    go(link.href);
  });
}

/** @param {string} [subject] */
export function setTitle(subject) {
  document.title = subject ? `${subject} · Tic-Tac-Two` : "Tic-Tac-Two";
}
