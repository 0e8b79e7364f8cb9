// Joins a page's devices to its app: they look through the app's camera, and write to a board that the lead reads.
import { ControlBoard } from '../../features/gameplay/input/control-board.ts';
import type { App } from '../app.ts';
import type { PlayerBindings } from './bindings.ts';
import { Devices } from './devices.ts';

export function attachControls(app: App, bindings: readonly PlayerBindings[]): void {
  if (bindings.length === 0) return;
  const { canvas, ticker } = app.pixi;
  const board = ControlBoard.create(bindings.length);
  const devices = new Devices(board, bindings, { canvas, screenToWorld: (point) => app.picture.screenToWorld(point) });
  const update = (): void => devices.update();
  ticker?.add(update);
  app.link.tell((lead) => lead.useControls(board.buffer));
  app.cleanUps.push(() => {
    app.pixi.ticker?.remove(update);
    devices.dispose();
  });
}
