// A networked game for release 0.1.0, with no solids. It uses all that travels: poses, sprites, links, components,
// resources, events both ways, and a predicted player.
import { Animation, arrayField, bitsField, childOf, circle, collision, Confine, defineComponent } from 'shoal-engine';
import { defineEvent, defineGame, defineResource, defineSerialSystem, defineSystem, entityField } from 'shoal-engine';
import { intField, Joined, Left, Owner, Player, PlayerInput, Replicated, senderField, Sprite } from 'shoal-engine';
import { Static, Transform, Velocity, type World } from 'shoal-engine';

const Duck = defineComponent('Duck', { crumbs: intField(), badges: bitsField(), last: entityField(), wet: 0.5 });
const Crumb = defineComponent('Crumb');
export const Quack = defineEvent('Quack', { from: senderField(), pitch: 0, about: entityField() });
export const Splash = defineEvent('Splash', { client: intField(), pitch: 0, duck: entityField() });
export const Pond = defineResource('Pond', {
  eaten: intField(),
  left: intField(),
  ripples: arrayField(Uint8Array, 40),
});

function dropCrumb(world: World): void {
  world.spawn(
    Transform({ x: world.random() * 200, y: world.random() * 200 }),
    Velocity({ x: world.random() * 80 - 40, y: world.random() * 80 - 40, spin: 1 }),
    Sprite({ frame: 'crumb' }),
    Animation({ fps: 4 }),
    circle({ radius: 6, layer: 2, mask: 1 }),
    Confine.wrap(),
    Crumb(),
    Replicated(),
  );
}

const admit = defineSerialSystem({
  name: 'admit',
  whilePaused: true,
  run(world) {
    world.resource(Pond).left += world.events(Left).count;
    for (const client of world.events(Joined).client) {
      const duck = world.spawn(
        Transform({ x: 60 * client, y: 100 }),
        Sprite({ width: 20, height: 20, tint: 0x102030 * client }),
        circle({ radius: 25, mask: 2, events: true }),
        Player({ speed: 120 }),
        Confine.clamp(),
        Owner({ client }),
        Duck(),
        Replicated(),
      );
      world.spawn(Transform({ x: 12, scaleY: 0.5 }), Velocity({ spin: 2 }), Sprite({ round: true }), childOf(duck));
    }
  },
});

const dash = defineSystem({
  name: 'dash',
  predicted: true,
  reads: { input: PlayerInput },
  writes: { transform: Transform },
  run(rows, { input, transform }, tick) {
    for (const row of rows) if (input.pressed[row] & tick.button('dash')) transform.x[row] += 15;
  },
});

const feed = defineSerialSystem({
  name: 'feed',
  after: [collision],
  run(world) {
    const [pond, quacks, { began }] = [world.resource(Pond), world.events(Quack), world];
    for (let i = 0; i < quacks.count; i++) {
      world.emit(Splash({ client: quacks.from[i], pitch: quacks.pitch[i], duck: quacks.about[i] }));
      // No client foresees this, so its prediction is corrected.
      if (world.has(quacks.about[i], Duck)) world.teleport(quacks.about[i], { x: 100, y: 40 });
    }
    for (let i = 0; i < began.count; i++) {
      const pair = [began.entityA[i], began.entityB[i]];
      const [duck, crumb] = world.has(pair[0], Duck) ? pair : pair.reverse();
      if (!world.isAlive(crumb) || !world.isAlive(duck)) continue;
      const { crumbs, badges } = world.get(duck, Duck);
      world.set(duck, Duck, { crumbs: crumbs + 1, badges: (badges ^ 0x80000001) >>> 0, last: duck });
      pond.ripples[pond.eaten++ % 40] = world.tick;
      world.destroy(crumb);
      dropCrumb(world);
    }
  },
});

export const pond = defineGame({
  bounds: { minX: 0, minY: 0, maxX: 200, maxY: 200 },
  frames: { crumb: { width: 4, height: 4, count: 3 } },
  buttons: ['dash'],
  systems: [admit, dash, feed],
  replicate: { components: [Duck, Crumb], resources: [Pond], events: [Splash], clientEvents: [Quack] },
  setup(world) {
    world.spawn(Transform({ x: 20, y: 20 }), Sprite({ width: 9, zIndex: -1 }), Static(), Replicated());
    for (let i = 0; i < 6; i++) dropCrumb(world);
  },
});
