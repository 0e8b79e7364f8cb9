// The page's end of a world: it makes the memory, starts the lead and the helpers, calls the lead and hears from it.
// On a page that is not isolated the lead is an object on this thread, and the rest of the page cannot tell.
import { canShareMemory } from '#platform';
import type { LeadMessage } from '../../workers/lead-messages.ts';
import { Lead } from '../../workers/lead.ts';
import type { ServedApi } from '../../workers/serve.ts';
import { errorOf, ShoalError, type ErrorCode } from '../core/errors.ts';
import { Heap, type Attachment } from '../core/memory/heap.ts';
import type { WorkerFactory } from '../core/platform/types.ts';
import { WorkerGroup } from '../core/threads/worker-group.ts';
import { LeadStatus } from '../../workers/lead-status.ts';
import { Signals } from '../core/threads/signals.ts';
import { startHelpers } from '../world/helper-threads.ts';
import { createAttachment } from '../core/plan.ts';
import { checkSameGame, fingerprintOf } from '../world/fingerprint.ts';
import type { Schema } from '../core/schema.ts';
import type { Settings } from '../core/settings.ts';
import { createContext } from '../world/assemble.ts';
import { Watchdog } from './watchdog.ts';

/** The longest that a lead is given to say goodbye to its server before its worker is ended. */
const GOODBYE_MS = 1000;

type Topic = LeadMessage['topic'];

/** Comlink keeps only an error's name, message and stack. */
function restored(thrown: unknown): unknown {
  if (thrown instanceof ShoalError || !(thrown instanceof Error) || thrown.name !== 'ShoalError') return thrown;
  const [code] = thrown.message.split(':', 1);
  return errorOf({ code: code as ErrorCode, detail: thrown.message.slice(code.length + 2), stack: thrown.stack ?? '' });
}

export class Link {
  /** Hears why the world stopped, unless it was disposed of. */
  onFailure: (error: ShoalError) => void = () => {};
  readonly status: LeadStatus;
  /** Why the world has stopped. */
  ended: ShoalError | undefined;
  /** The run up to the failure that stopped it, if it was being recorded. */
  lastRecording: Uint8Array<ArrayBuffer> | undefined;
  /** The world as a system's error left it, if the lead was told to `saveOnFailure`. */
  lastSnapshot: Uint8Array<ArrayBuffer> | undefined;
  /** Only a world that follows a server has this. It is called when the lead has had time to say goodbye. */
  afterLeaving: (() => void) | undefined;
  private lead!: Lead;
  private readonly workers = new WorkerGroup();
  private readonly signals: Signals;
  private readonly watchdog: Watchdog;
  private readonly listeners = new Map<Topic, (message: never) => void>();
  /** The reasons for which the clock stands still. */
  private readonly holds = new Set<string>(['starting']);
  private pendingCalls = 0;

  private constructor(
    readonly heap: Heap,
    readonly schema: Schema,
    readonly settings: Settings,
  ) {
    this.status = new LeadStatus(heap);
    this.signals = new Signals(heap);
    this.watchdog = new Watchdog(this.status, schema, settings.timeoutMs, (error) => this.fail(error));
    this.workers.onFailure = (error) => this.fail(error);
    this.listen('failure', ({ report, recording, snapshot }) => {
      this.lastRecording = recording;
      this.lastSnapshot = snapshot;
      this.fail(errorOf(report));
    });
  }

  /** The world is still empty, and its clock is held for `'starting'`. */
  static async open(schema: Schema, given: Settings, worker: WorkerFactory): Promise<Link> {
    const settings = { ...given, pageUrl: document.baseURI };
    const attachment = await createAttachment(schema, settings, true);
    const link = new Link(await Heap.attach(attachment, 0), schema, settings);
    try {
      if (canShareMemory()) await link.startWorkers(worker, attachment);
      else
        link.lead = new Lead(await createContext(link.heap, schema, settings), (message) => link.receiveLater(message));
    } catch (thrown) {
      await link.dispose();
      throw restored(thrown);
    }
    return link;
  }

  private async startWorkers(factory: WorkerFactory, attachment: Attachment): Promise<void> {
    const { workers, schema, settings } = this;
    const startLead = async (): Promise<void> => {
      const { api, worker } = await workers.start<ServedApi>(factory);
      (worker as Worker).addEventListener('message', ({ data }) => this.receive(data));
      checkSameGame(fingerprintOf(schema), (await workers.guard(api.fingerprint())) ?? []);
      await workers.guard(api.becomeLead(attachment, settings));
      this.lead = api.lead as unknown as Lead;
    };
    await Promise.all([startLead(), startHelpers(workers, factory, schema, settings, attachment)]);
  }

  /** `ask` must call one method of the lead, or of one of its members, and return the result. */
  async call<T>(ask: (lead: Lead) => T): Promise<Awaited<T>> {
    if (this.ended) throw this.ended;
    this.pendingCalls++;
    this.updateWatchdog();
    try {
      return await this.workers.guard(Promise.resolve(ask(this.lead)));
    } catch (thrown) {
      throw this.ended ?? restored(thrown);
    } finally {
      this.pendingCalls--;
      this.updateWatchdog();
    }
  }

  /** A call that nobody waits for. If it fails, the world stops. */
  tell(ask: (lead: Lead) => unknown): void {
    this.call(ask).catch((error: ShoalError) => this.fail(error));
  }

  listen<T extends Topic>(topic: T, listener: (message: Extract<LeadMessage, { topic: T }>) => void): void {
    this.listeners.set(topic, listener);
  }

  /** The next message on a topic that has no other listener. The watchdog does not wait for it, so it can take long. */
  next<T extends Topic>(topic: T): Promise<Extract<LeadMessage, { topic: T }>> {
    const message = new Promise<Extract<LeadMessage, { topic: T }>>((resolve) => this.listen(topic, resolve));
    return this.workers.guard(message).catch((error) => Promise.reject(this.ended ?? error));
  }

  private receive(message: LeadMessage): void {
    if (!this.ended) this.listeners.get(message?.topic)?.(message as never);
  }

  /** Keeps the page's handlers out of the middle of a tick. */
  private receiveLater(message: LeadMessage): void {
    queueMicrotask(() => this.receive(message));
  }

  /** The clock runs while no reason holds it. */
  hold(reason: string, held: boolean): Promise<void> {
    this.holds[held ? 'add' : 'delete'](reason);
    return this.call((lead) => lead.setRunning(this.holds.size === 0));
  }

  isHeld(reason: string): boolean {
    return this.holds.has(reason);
  }

  private updateWatchdog(): void {
    this.watchdog.watch(canShareMemory() && !this.ended && (this.holds.size === 0 || this.pendingCalls > 0));
  }

  fail(error: ShoalError): void {
    if (this.ended) return;
    const cause = this.signals.failure() ?? error;
    void this.end(cause);
    this.onFailure(cause);
  }

  dispose(): Promise<void> {
    return this.end(new ShoalError('DISPOSED', 'this app has been disposed of.'));
  }

  private async end(reason: ShoalError): Promise<void> {
    // Without a goodbye, the server would keep the seat.
    const leaving: unknown = this.afterLeaving && !this.ended ? this.lead.dispose() : undefined;
    this.ended ??= reason;
    this.updateWatchdog();
    this.signals.stop();
    if (!canShareMemory()) this.lead?.dispose();
    if (leaving) await Promise.race([leaving, new Promise((resolve) => setTimeout(resolve, GOODBYE_MS))]);
    this.afterLeaving?.();
    return this.workers.dispose();
  }
}
