// A laptop sleeps when nobody touches it, and in a refereed game nobody does.

let lock = null; // a promise of one, or of null where the browser gives none
let wanted = false;

export function stayAwake(now) {
  wanted = now;
  if (wanted && !document.hidden) {
    lock ??= navigator.wakeLock?.request("screen").catch(() => null);
  } else {
    lock?.then((held) => held?.release());
    lock = null;
  }
}

// The browser takes the lock back whenever the page is hidden.
document.addEventListener("visibilitychange", () => stayAwake(wanted));
