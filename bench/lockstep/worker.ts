import { serve } from 'shoal-engine';
import type { SceneName } from '../../examples/scenes/index.ts';
import { lockstepGame } from './game.ts';

const { searchParams } = new URL(import.meta.url);
serve(lockstepGame(searchParams.get('scene') as SceneName, Number(searchParams.get('entities'))));
