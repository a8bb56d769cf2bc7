// Waiting in the worker.

/** @param {number} ms @returns {Promise<void>} */
export function sleep(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** What `work` gives, or nothing if it takes longer. @template T @param {number} ms @param {Promise<T>} work */
export function within(ms, work) {
  return Promise.race([work, sleep(ms).then(() => undefined)]);
}
