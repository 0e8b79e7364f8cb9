// A scene's bounds depend on its size, so the worker's URL says which game to serve.
import { defineGame, serve } from 'shoal-engine';
import { scenes, type SceneName } from './index.ts';

const { searchParams } = new URL(import.meta.url);
serve(defineGame(scenes[searchParams.get('scene') as SceneName].build(Number(searchParams.get('entities'))).game));
