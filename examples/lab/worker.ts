// A scene's bounds depend on its size, so the worker's name says which game to serve.
import { serve } from 'shoal-engine';
import type { SceneName } from '../scenes/index.ts';
import { labGame } from './game.ts';

const [scene, entities] = self.name.split(' ');
serve(labGame(scene as SceneName, Number(entities)).game);
