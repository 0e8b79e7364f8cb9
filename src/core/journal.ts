/** Hears of all that reaches a world from outside, to record it or to replay it. */
export interface Journal {
  readonly ticksLeft: number;
  beforeTick(): void;
  afterTick(): void;
  beforeReset(params: unknown): void;
  afterLoad(bytes: Uint8Array | ArrayBuffer, dropUnknown: boolean): void;
  afterRestart(): void;
  recording(): Uint8Array<ArrayBuffer> | undefined;
}
