/** What a handler may return for a request whose result is `T`. */
type Answer<T> = [T] extends [null] ? unknown : T | Promise<T>;
