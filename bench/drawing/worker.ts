import { serve } from 'shoal-engine';
import { dots } from './game.ts';

serve(dots(Number(self.name)));
