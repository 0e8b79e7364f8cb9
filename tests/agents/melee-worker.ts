import { serve } from 'shoal-engine';
import game from './melee.ts';

serve(game);
