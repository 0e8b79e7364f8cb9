import { serve } from 'shoal-engine';
import game from './plugins.ts';

serve(game);
