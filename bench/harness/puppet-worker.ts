// Puppets on a thread of their own, which report in every tick as real clients do. Each message asks for the bytes so far.
import { parentPort, workerData } from 'node:worker_threads';
import { connectPuppets, type Puppet } from './puppet.ts';

const { ports, hello, clients } = workerData as { ports: number[]; hello: Uint8Array; clients: number };
const puppets: Puppet[] = [];
setInterval(() => puppets.forEach((puppet) => puppet.report(1)), 1000 / 60);
for (const port of ports) puppets.push(...(await connectPuppets(port, hello, clients)));
parentPort!.on('message', () => parentPort!.postMessage(puppets.reduce((sum, { bytes }) => sum + bytes, 0)));
