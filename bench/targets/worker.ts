import { serve } from 'shoal-engine';
import { scoutingGame, targetingGame, type Formation, type Scouting } from './games.ts';

const given = JSON.parse(new URL(import.meta.url).searchParams.get('game')!) as Scouting | [Formation, number];
serve(Array.isArray(given) ? targetingGame(...given) : scoutingGame(given));
