// Bullets that turn, speed up, slow down and coast, over and over: once as a script, and once written by hand.
import { defineComponent, defineGame, defineScript, defineSystem, intField, scripts, type Game } from 'shoal-engine';

export const Shot = defineComponent('Shot', { heading: 0, speed: 100 });

export const Curving = defineScript({
  name: 'Curving',
  writes: { shot: Shot },
  steps: ({ repeat, tween, wait }) => [
    repeat(Infinity, [
      tween({ seconds: 1, by: { shot: { heading: 1.5 } }, ease: 'inOutQuad' }),
      tween({ seconds: 0.5, to: { shot: { speed: 400 } }, ease: 'outQuad' }),
      tween({ seconds: 0.4, to: { shot: { speed: 100 } }, by: { shot: { heading: -0.5 } } }),
      wait(0.1),
    ]),
  ],
});

export const CYCLE_TICKS = 120;

export const Waiting = defineScript({ name: 'Waiting', writes: { shot: Shot }, steps: ({ wait }) => [wait(1e6)] });

export const ByHand = defineComponent('ByHand', { age: intField(), heading: 0, speed: 0 });

const curve = defineSystem({
  name: 'curve',
  writes: { shot: Shot, state: ByHand },
  run(rows, { shot: { heading, speed }, state: { age, heading: firstHeading, speed: firstSpeed } }) {
    for (let i = 0; i < rows.length; i++) {
      const row = rows[i];
      const ticks = age[row] + 1;
      age[row] = ticks === CYCLE_TICKS ? 0 : ticks;
      if (ticks === 1 || ticks === 61 || ticks === 91) {
        firstHeading[row] = heading[row];
        firstSpeed[row] = speed[row];
      }
      if (ticks <= 60) {
        const t = ticks / 60;
        heading[row] = firstHeading[row] + 1.5 * (t < 0.5 ? 2 * t * t : 1 - 2 * (1 - t) * (1 - t));
      } else if (ticks <= 90) {
        const t = (ticks - 60) / 30;
        speed[row] = firstSpeed[row] + (400 - firstSpeed[row]) * t * (2 - t);
      } else if (ticks <= 114) {
        const t = (ticks - 90) / 24;
        speed[row] = firstSpeed[row] + (100 - firstSpeed[row]) * t;
        heading[row] = firstHeading[row] - 0.5 * t;
      }
    }
  },
});

export const bullets: Game = defineGame({ plugins: [scripts(Curving, Waiting)], systems: [curve] });
