// A plugin's own messages, wrapped to travel among a frame's resources.
import type { PluginParts, Replicator } from '../../../core/plugins/plugin.ts';
import type { Simulation } from '../../../core/simulation.ts';
import { Writer } from '../../wire/bytes.ts';

export class PluginMirror {
  private readonly sender: ReturnType<Replicator<never>['sender']>;
  private readonly out = new Writer();

  constructor(
    simulation: Simulation,
    plugin: PluginParts,
    private readonly index: number,
  ) {
    this.sender = plugin.replicated!.sender(simulation.get(plugin) as never);
  }

  update(): Uint8Array | undefined {
    this.sender.changes(this.out);
    return this.wrap();
  }

  whole(): Uint8Array | undefined {
    this.sender.whole(this.out);
    return this.wrap();
  }

  private wrap(): Uint8Array | undefined {
    const message = this.out.take();
    return message.length > 0 ? this.out.varint(this.index).varint(message.length).raw(message).take() : undefined;
  }
}
