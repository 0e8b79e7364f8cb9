import { serve } from 'shoal-engine';
import { gameOf } from './games.ts';

serve(gameOf(JSON.parse(self.name)));
