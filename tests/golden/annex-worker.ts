import { serve } from 'shoal-engine';
import game from './annex.ts';

serve(game);
