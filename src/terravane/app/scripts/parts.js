/** The engine's parts, which lie at the end of the page. */

/**
 * Hands over each part as soon as the browser has read it, so that the engine starts meanwhile.
 * @param {(name: string, base64: string) => void} take
 * @returns {Promise<void>} resolved when the page has no more
 */
export function readParts(take) {
  let taken = 0;
  const takeNew = () => {
    /** @type {NodeListOf<HTMLScriptElement>} */
    const parts = document.querySelectorAll("script[data-engine]");
    // A part is whole once something follows it.
    for (; parts[taken]?.nextSibling; taken++) {
      take(parts[taken].dataset.engine ?? "", parts[taken].text);
    }
  };
  return new Promise((resolve) => {
    const observer = new MutationObserver(takeNew);
    const finish = () => {
      observer.disconnect();
      takeNew();
      resolve();
    };
    if (document.readyState !== "loading") return finish();
    observer.observe(document.body, { childList: true });
    document.addEventListener("DOMContentLoaded", finish);
    takeNew();
  });
}
