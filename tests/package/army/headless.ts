// Runs the battle on two threads, and again from a save in mid-fight on one. Prints what happened as JSON.
import { createWorld, Worker } from 'shoal-engine';
import game, { fog, Health } from './game.ts';

const worker = () => new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
const world = await createWorld(game, { worker, threads: 2, capacity: 4000 });
const report = () => ({ alive: world.query({ all: [Health] }).length, gateSeen: fog.explored(world, 0, 1032, 512) });
world.step(30);
const marching = report();
world.step(150);
const bytes = world.save();
world.step(120);

const loaded = await createWorld(game, { threads: 1, capacity: 4000 });
loaded.load(bytes);
loaded.step(120);
const { threads } = world.stats();
console.log(JSON.stringify({ threads, marching, fighting: report(), sameAfterLoad: loaded.hash() === world.hash() }));
