import { serve } from 'shoal-engine';
import game from './game.ts';

serve(game);
