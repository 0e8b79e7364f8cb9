// What the types of scripts allow and forbid. The type checker is the test: this file is never run.
import { defineComponent, defineScript, defineSerialScript, intField, scripts, Transform } from 'shoal-engine';
import type { Entity, Row, World } from 'shoal-engine';
import { expectTypeOf } from 'vitest';

const Health = defineComponent('Health', { points: 100, hits: intField() });

const Guard = defineScript({
  name: 'Guard',
  reads: { at: Transform },
  writes: { health: Health },
  steps: ({ goTo, repeat, run, tween }) => ({
    patrol: [
      run('look', (row, { at, health }, _tick, round) => {
        expectTypeOf([row, round] as const).toEqualTypeOf<readonly [Row, number]>();
        health.points[row] = at.x[row];
        // @ts-expect-error It only reads this.
        at.x[row] = 0;
      }),
      tween({ seconds: 1, to: { health: { points: 0 } }, ease: 'inOutSine' }),
      // @ts-expect-error An integer cannot be tweened.
      tween({ seconds: 1, to: { health: { hits: 0 } } }),
      // @ts-expect-error It does not write this.
      tween({ seconds: 1, to: { at: { x: 0 } } }),
      // @ts-expect-error There is no such easing.
      tween({ seconds: 1, to: { health: { points: 0 } }, ease: 'wobble' }),
    ],
    chase: [repeat(2, [goTo('patrol')])],
  }),
});

Guard({ step: 'chase' });
// @ts-expect-error There is no such label.
Guard({ step: 'flee' });

// @ts-expect-error There is no such label.
defineScript({ name: 'Lost', steps: ({ goTo, repeat }) => ({ here: [repeat(2, [goTo('there')])] }) });
// @ts-expect-error A plain list has no labels.
defineScript({ name: 'Lost', steps: ({ goTo }) => [goTo('there')] });

const Director = defineSerialScript({
  name: 'Director',
  steps: ({ run }) => [
    run('act', (entity, world) => expectTypeOf([entity, world] as const).toEqualTypeOf<readonly [Entity, World]>()),
  ],
});

scripts(Guard, Director);
