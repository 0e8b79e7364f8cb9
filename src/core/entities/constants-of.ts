// Lets V8 compile a system's columns into its code. A loop over typed arrays that the compiler knows has their addresses
// and lengths built in, and takes half the time of one over arrays that arrive as arguments.
// V8 knows a property's value if the object has a shape of its own, and the property is a getter that it can inline.

/** V8 inlines only a function that has run for a while, and a system is often compiled before its getters have. */
const WARM_UP_CALLS = 500;

function returning<T>(value: T): () => T {
  const get = (): T => value;
  for (let call = 0; call < WARM_UP_CALLS; call++) get();
  return get;
}

/** A frozen object with the same keys and values. */
export function constantsOf<T extends object>(values: T): Readonly<T> {
  const constants = Object.create({}) as T;
  for (const [key, value] of Object.entries(values)) {
    Object.defineProperty(constants, key, { enumerable: true, get: returning(value) });
  }
  return Object.freeze(constants);
}
