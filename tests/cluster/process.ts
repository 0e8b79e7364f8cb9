// One server process of the cluster. It takes its own port and that of Redis, and tells its parent when it listens.
import { gameRoom } from 'shoal-engine/colyseus';
import arena from '../net/fixtures/arena.ts';
import { loadColyseus, serveRooms } from './colyseus.ts';

const [port, redisPort] = process.argv.slice(2).map(Number);
const packages = await loadColyseus();
const { Room, RedisDriver, RedisPresence } = packages;
const redis = { host: '127.0.0.1', port: redisPort };

class Arena extends gameRoom(Room, arena, { capacity: 256, maxClients: 3, idleSeconds: 60, graceSeconds: 5 }) {
  async onCreate(options) {
    await super.onCreate(options);
    this.onMessage('where', (client) => client.send('where', port));
  }
}

await serveRooms(packages, { arena: Arena }, port, {
  presence: new RedisPresence(redis),
  driver: new RedisDriver(redis),
  publicAddress: `127.0.0.1:${port}`,
});
process.on('disconnect', () => process.exit());
process.send('listening');
